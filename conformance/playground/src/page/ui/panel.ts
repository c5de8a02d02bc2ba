import GUI, { type Controller } from "lil-gui";
import { LETTERS } from "../model/address.js";
import type { Playground } from "../playground.js";
import type { Shown } from "../stage/stage.js";
import { byId, element, tinted } from "./dom.js";
import { type Field, type Section, sectionsOf } from "./fields.js";

/** A range gets a slider unless it is this many times its value, which would leave the knob at one end. */
const WIDEST_SLIDER = 100;

function addControl(folder: GUI, values: Record<string, unknown>, field: Field): Controller {
  const { key, value, choices, min = -Infinity, max = Infinity, integer } = field;
  const control = (folder.add as (...given: unknown[]) => Controller)(values, key, choices);
  if (typeof value === "number" && !choices) {
    if (min > -Infinity) control.min(min);
    if (max - min <= WIDEST_SLIDER * (Math.abs(value) || 1)) control.max(max);
    if (integer) control.step(1);
  }
  Object.assign(control.domElement, { title: field.description ?? "" }).dataset.key = key;
  return control.name(field.label);
}

function showTabs(playground: Playground): void {
  const { session, selected } = playground;
  const tabs = session.runs.map((_, view) => {
    const properties = { ariaPressed: String(view === selected), onclick: () => playground.select(view) };
    return tinted(element("button", { className: "tab", ...properties }, LETTERS[view]), view);
  });
  byId("tabs").replaceChildren(...tabs);
  byId<HTMLButtonElement>("add-view").disabled = tabs.length === LETTERS.length;
  byId<HTMLButtonElement>("remove-view").disabled = tabs.length === 1;
  tinted(byId("panel"), selected);
}

function mountLayers(playground: Playground): void {
  const buttons = (Object.keys(playground.shown) as (keyof Shown)[]).map((layer) => {
    const button = element("button", {}, layer);
    button.dataset.layer = layer;
    button.onclick = () => {
      playground.shown[layer] = !playground.shown[layer];
      playground.announce("setup");
    };
    playground.on("setup", () => button.setAttribute("aria-pressed", String(playground.shown[layer])));
    return button;
  });
  byId("layers").append(...buttons);
}

/** The tabs of the views, the controls of the selected one, and the layers. */
export function mountPanel(playground: Playground): void {
  const values: Record<string, unknown> = {};
  let gui: GUI | undefined;
  let layout = "";
  const build = (sections: readonly Section[]): GUI => {
    const built = new GUI({ container: byId("controls"), injectStyles: false });
    for (const { title, fields } of sections) {
      const folder = built.addFolder(title);
      for (const field of fields) {
        const control = addControl(folder, values, field);
        // Half a typed number is not meant, so a number waits until it is finished.
        const event = typeof field.value === "number" && !field.choices ? "onFinishChange" : "onChange";
        control[event]((value: unknown) => playground.choose(field.key, value));
      }
    }
    return built;
  };
  playground.on("setup", () => {
    showTabs(playground);
    const sections = sectionsOf(playground.run.world, playground.catalog.all);
    const fields = sections.flatMap((section) => section.fields);
    for (const { key, value } of fields) values[key] = value;
    // The controls are made anew only when they are others, so that the one in use keeps the focus.
    const wanted = JSON.stringify(fields.map(({ value: _, ...field }) => field));
    if (wanted !== layout) {
      const focused = document.activeElement?.closest<HTMLElement>("[data-key]")?.dataset.key;
      gui?.destroy();
      [gui, layout] = [build(sections), wanted];
      const successor = gui.controllersRecursive().find(({ property }) => property === focused);
      successor?.domElement.querySelector<HTMLElement>("select, input")?.focus();
    }
    for (const control of gui?.controllersRecursive() ?? []) control.updateDisplay();
  });
  byId("add-view").onclick = () => playground.addView();
  byId("remove-view").onclick = () => playground.removeView(playground.selected);
  mountLayers(playground);
}
