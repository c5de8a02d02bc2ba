import { formatSceneFile } from "@trunnion/scenes";
import { Euler, MathUtils, Quaternion } from "three";
import { type Editor, TOOLS } from "../editor.js";
import type { Outset } from "../model/edits.js";
import type { Playground } from "../playground.js";
import type { Stage } from "../stage/stage.js";
import { byId, element } from "./dom.js";

const UNITS = { position: "m", rotation: "°", velocity: "m/s", angularVelocity: "rad/s" } as const;
/** A press that ends within so many pixels is a click, and not an orbit. */
const CLICK = 4;

type Tool = keyof Outset;

/** The three numbers that are shown for a field. Those of a rotation are Euler angles, X then Y then Z. */
function numbersOf(outset: Outset, tool: Tool): number[] {
  if (tool !== "rotation") return [...outset[tool]];
  const { x, y, z } = new Euler().setFromQuaternion(new Quaternion(...outset.rotation), "ZYX");
  return [x, y, z].map(MathUtils.radToDeg);
}

function changeOf(tool: Tool, numbers: readonly number[]): Partial<Outset> {
  if (tool !== "rotation") return { [tool]: numbers };
  const [pitch, yaw, roll] = numbers.map(MathUtils.degToRad);
  const { x, y, z, w } = new Quaternion().setFromEuler(new Euler(pitch, yaw, roll, "ZYX"));
  return { rotation: [x, y, z, w] };
}

/** A tool's button and its numbers. Gives what brings them up to date. */
function mountRow(editor: Editor, tool: Tool): (outset: Outset | undefined, inUse: Tool) => void {
  const button = element("button", { onclick: () => editor.use(tool) }, TOOLS[tool]);
  const inputs = ["x", "y", "z"].map((axis, at) => {
    const input = element("input", { type: "number", step: "any", ariaLabel: `${TOOLS[tool]} ${axis}` });
    input.onchange = () => {
      if (!editor.subject || Number.isNaN(input.valueAsNumber)) return editor.use(editor.tool);
      const numbers = numbersOf(editor.subject.outset, tool);
      numbers[at] = input.valueAsNumber;
      editor.commit(changeOf(tool, numbers));
    };
    return input;
  });
  byId("outset").append(button, ...inputs, element("span", { className: "unit" }, UNITS[tool]));
  return (outset, inUse) => {
    button.ariaPressed = String(outset !== undefined && inUse === tool);
    for (const control of [button, ...inputs]) control.disabled = !outset;
    for (const [at, input] of inputs.entries()) {
      input.value = outset ? String(Number(numbersOf(outset, tool)[at].toFixed(3))) : "";
    }
  };
}

function mountHandles(playground: Playground, editor: Editor, stage: Stage): void {
  const [panes, { handles }] = [byId("panes"), stage];
  const placeOf = (event: PointerEvent) => stage.placeAt(event, playground.selected);
  let pressed: PointerEvent | undefined;
  const press = (event: PointerEvent): void => {
    pressed = editor.isActive && event.button === 0 ? event : undefined;
    if (!pressed || stage.viewAt(event) !== playground.selected || !handles.press(placeOf(event))) return;
    pressed = undefined;
    panes.setPointerCapture(event.pointerId);
    // The camera's controls must not see it.
    event.stopPropagation();
  };
  panes.addEventListener("pointerdown", press, { capture: true });
  panes.addEventListener("pointermove", (event) => {
    if (handles.isDragged) playground.attempt(() => editor.preview(handles.drag(placeOf(event))));
    else if (editor.subject && handles.hover(placeOf(event))) playground.announce("frame");
  });
  panes.addEventListener("pointerup", (event) => {
    if (!pressed || Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) > CLICK) return;
    const { origin, direction } = stage.rayAt(event, playground.selected);
    editor.pick(origin.toArray(), direction.toArray());
  });
  panes.addEventListener("lostpointercapture", () => {
    if (!handles.isDragged) return;
    handles.release();
    editor.commit();
  });
}

function save({ session: { source } }: Playground): void {
  const href = URL.createObjectURL(new Blob([formatSceneFile(source.scene())], { type: "application/json" }));
  element("a", { href, download: `${source.name.replace(/\.(json[c5]?|gltf|glb)$/i, "")}.json` }).click();
  URL.revokeObjectURL(href);
}

/** The handles and the numbers that set how a body starts, undoing, and saving. */
export function mountEditing(playground: Playground, editor: Editor, stage: Stage): void {
  const rows = (Object.keys(TOOLS) as Tool[]).map((tool) => ({ tool, show: mountRow(editor, tool) }));
  mountHandles(playground, editor, stage);
  byId("edit").onclick = () => editor.toggle();
  byId("undo").onclick = () => editor.undo();
  byId("save").onclick = () => playground.attempt(() => save(playground));
  playground.on("frame", () => {
    const { subject, pending, isActive, canUndo } = editor;
    const outset = subject && { ...subject.outset, ...pending };
    const applies = (tool: Tool): boolean => subject?.moves || tool === "position" || tool === "rotation";
    const inUse = applies(editor.tool) ? editor.tool : "position";
    stage.handles.show(outset, inUse);
    byId("edit").ariaPressed = String(isActive);
    document.body.classList.toggle("editing", isActive);
    if (!isActive) return;
    byId("subject").textContent = subject?.label ?? "Click a body";
    byId<HTMLButtonElement>("undo").disabled = !canUndo;
    for (const { tool, show } of rows) show(applies(tool) ? outset : undefined, inUse);
  });
}
