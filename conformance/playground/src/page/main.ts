import type { SiteSetup } from "../site.js";
import { Editor } from "./editor.js";
import { readAddress, writeAddress } from "./model/address.js";
import { loadCatalog, sourceOfFile } from "./model/catalog.js";
import { messageOf } from "./model/run.js";
import { StageSession } from "./model/stage-session.js";
import { Playground } from "./playground.js";
import { Stage } from "./stage/stage.js";
import { byId, notify } from "./ui/dom.js";
import { mountEditing } from "./ui/editing.js";
import { mountKeyboard } from "./ui/keyboard.js";
import { mountPanel } from "./ui/panel.js";
import { mountPanes } from "./ui/panes.js";
import { mountPlots } from "./ui/plots.js";
import { mountPointer } from "./ui/pointer.js";
import { mountScenes } from "./ui/scenes.js";
import { mountSheet } from "./ui/sheet.js";
import { mountSpeaker } from "./ui/speaker.js";
import { mountTransport } from "./ui/transport.js";

/** A longer wait between frames, as in a hidden tab, is not made up for (s). */
const LONGEST_FRAME = 0.1;

/** Draws when something has changed, and so not at all while the page is paused and left alone. */
function mountStage(playground: Playground): Stage {
  let isRequested = false;
  let isChanged = false;
  let lastFrame: number | undefined;
  const isBusy = (): boolean => playground.session instanceof StageSession && playground.session.isBusy;
  const frame = (now: number): void => {
    const { session, paused, speed, shown, selected } = playground;
    // A bake alone changes nothing in the picture.
    let needsDrawing = isChanged || !paused;
    if (!paused) {
      session.play(speed * Math.min((now - (lastFrame ?? now)) / 1000, LONGEST_FRAME));
      playground.announce("frame");
    } else if (isBusy()) {
      const { time } = session;
      (session as StageSession).work();
      needsDrawing ||= session.time !== time || !isBusy();
      playground.announce("frame");
    }
    lastFrame = paused ? undefined : now;
    isRequested = isChanged = false;
    if (needsDrawing) stage.draw(session, shown, !paused, selected);
    if (!paused || isBusy()) request();
  };
  const request = (): void => {
    if (!isRequested) requestAnimationFrame(frame);
    isRequested = true;
  };
  const redraw = (): void => {
    isChanged = true;
    request();
  };
  const stage = new Stage(byId("canvas"), byId("panes"), redraw);
  playground.on("scene", () => stage.camera.frame(playground.session.source, playground.session.runs[0]));
  playground.on("session", () => stage.open(playground.session));
  playground.on("frame", redraw);
  return stage;
}

async function main(): Promise<void> {
  const setup: SiteSetup = await (await fetch("setup.json")).json();
  const playground = new Playground(await loadCatalog(setup), notify);
  if (setup.file) playground.sources = [sourceOfFile(setup.scene ?? "", setup.file), ...playground.sources];
  const [editor, stage] = [new Editor(playground), mountStage(playground)];
  for (const mount of [mountScenes, mountPanes, mountPanel, mountTransport, mountPlots, mountSpeaker])
    mount(playground);
  mountSheet(playground, editor);
  for (const mount of [mountPointer, mountEditing, mountKeyboard]) mount(playground, editor, stage);

  const visit = (url: string): void => {
    const address = readAddress(new URL(url).hash);
    const isGiven = address.scene !== undefined;
    const views = isGiven ? address.views : address.views.map((choices) => ({ ...setup.choices, ...choices }));
    playground.visit({ ...address, scene: address.scene ?? setup.scene, views });
  };
  // Browsers refuse a page that rewrites its address many times a second, as a slider would.
  let timer: ReturnType<typeof setTimeout>;
  playground.on("setup", () => {
    clearTimeout(timer);
    timer = setTimeout(() => history.replaceState(null, "", writeAddress(playground.address)), 150);
  });
  // The timer may have put the old address back by the time that the event comes.
  addEventListener("hashchange", ({ newURL }) => visit(newURL));
  visit(location.href);
  // For the browser's console.
  Object.assign(globalThis, { playground, editor, stage });
}

main().catch((error: unknown) => {
  notify(`The playground cannot start: ${messageOf(error)}`, Infinity);
  throw error;
});
