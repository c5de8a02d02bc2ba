import type { Keyed, StageDescription } from "@trunnion/stage";
import type { Editor } from "../editor.js";
import { StageSession } from "../model/stage-session.js";
import type { Playground } from "../playground.js";
import { byId, element } from "./dom.js";

/** Keys that are nearer each other than one part in so many of the sheet share a mark. */
const MOST_MARKS = 200;
const MOST_LABELS = 12;

/** The frames at which some entries have keys, or start. */
function framesOf(entries: readonly (Keyed & { readonly start?: unknown })[]): number[] {
  return entries.flatMap(({ keys = {}, start }) => [
    ...Object.values(keys).flatMap((track) => track.map(({ frame }) => frame)),
    ...((start as { frame?: number } | undefined)?.frame ? [(start as { frame: number }).frame] : []),
  ]);
}

function entriesOf(description: StageDescription): Keyed[] {
  const { objects = [], simulations = [] } = description;
  return [
    description,
    ...objects,
    ...simulations.flatMap((one) => [one, ...(one.joints ?? []), ...(one.systems ?? [])]),
  ];
}

function placed(made: HTMLElement, share: number): HTMLElement {
  made.style.left = `${100 * share}%`;
  return made;
}

function rulerOf(last: number): HTMLElement[] {
  let step = 1;
  for (let turn = 0; last / step > MOST_LABELS; turn++) step *= turn % 3 === 1 ? 2.5 : 2;
  const frames = Array.from({ length: Math.ceil(last / step) }, (_, at) => at * step);
  return frames.map((frame) => placed(element("span", {}, String(frame)), frame / last));
}

function marksOf(frames: readonly number[], last: number): HTMLElement[] {
  const within = frames.filter((frame) => frame >= 0 && frame <= last);
  const marks = new Map(within.map((frame) => [Math.round((MOST_MARKS * frame) / last), frame]));
  return [...marks.values()].map((frame) => placed(element("i", { title: `Frame ${frame}` }), frame / last));
}

/** The timeline of a stage: its frames, its keys, and how far each simulation's cache reaches. */
export function mountSheet(playground: Playground, editor: Editor): void {
  const [names, tracks] = [byId("track-names"), byId("tracks")];
  const present = (): StageSession | undefined =>
    playground.session instanceof StageSession ? playground.session : undefined;
  let bars: HTMLElement[] = [];
  /** Whose keys are marked: an object's, or with no name all. */
  let owner: string | undefined;
  const build = ({ runs: [{ stage }], source }: StageSession): void => {
    const [description, last] = [source.scene() as StageDescription, Math.max(stage.frames, 1)];
    const entries = owner ? (description.objects ?? []).filter(({ name }) => name === owner) : entriesOf(description);
    const labels = ["frame", owner ? `keys of ${owner}` : "keys", ...stage.simulations.map(({ name }) => name)];
    bars = stage.simulations.map(() => element("b"));
    names.replaceChildren(...labels.map((label) => element("p", { title: label }, label)));
    tracks.replaceChildren(
      element("p", { className: "ruler" }, ...rulerOf(last)),
      element("p", { className: "keys" }, ...marksOf(framesOf(entries), last)),
      ...bars.map((bar) => element("p", { className: "cache" }, bar)),
    );
  };
  playground.on("session", () => {
    const session = present();
    document.body.classList.toggle("staged", session !== undefined);
    owner = undefined;
    if (session) build(session);
  });
  playground.on("frame", () => {
    const session = present();
    if (!session) return;
    const { stage } = session.runs[playground.selected];
    const picked = editor.body?.name && stage.object(editor.body.name).source;
    if (picked !== owner) {
      owner = picked;
      build(session);
    }
    const share = (frame: number): string => `${(100 * frame) / Math.max(stage.frames, 1)}%`;
    for (const [at, { cache }] of stage.simulations.entries()) {
      bars[at].style.width = share(cache.frames);
      bars[at].classList.toggle("baked", cache.baked);
    }
    tracks.style.setProperty("--now", share(session.frame));
    byId("bake").textContent = session.baking ? "Stop" : "Bake";
  });
  const scrub = ({ clientX }: PointerEvent): void => {
    const { left, width } = tracks.getBoundingClientRect();
    playground.seek((playground.session.end * (clientX - left)) / width);
  };
  tracks.onpointerdown = (event) => {
    tracks.setPointerCapture(event.pointerId);
    scrub(event);
  };
  tracks.onpointermove = (event) => tracks.hasPointerCapture(event.pointerId) && scrub(event);
  byId("bake").onclick = () => {
    const session = present();
    if (session) session.baking = !session.baking && session.runs.some(({ cached, stage }) => cached < stage.frames);
    playground.announce("frame");
  };
  byId("free").onclick = () => {
    playground.pause();
    present()?.free();
    playground.announce("frame");
  };
}
