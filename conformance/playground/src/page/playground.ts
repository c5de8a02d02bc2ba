import { quote, type Scene, suggest } from "@trunnion/core";
import { examples } from "@trunnion/scenes";
import { isStage, type StageDescription } from "@trunnion/stage";
import { type Choices, isFieldKey } from "../choices.js";
import type { Address } from "./model/address.js";
import { type Catalog, type Source, TEMPLATES } from "./model/catalog.js";
import { messageOf, type Run } from "./model/run.js";
import { Session } from "./model/session.js";
import type { StageRun } from "./model/stage-run.js";
import { StageSession } from "./model/stage-session.js";
import type { Shown } from "./stage/stage.js";

const FIRST_SCENE = "pyramid";
const USUALLY_SHOWN: Shown = {
  shapes: true,
  objects: true,
  joints: true,
  axes: true,
  paths: true,
  contacts: false,
  boxes: false,
  sleep: false,
};
/** In simulated seconds for each real one. */
export const SPEEDS = [0.05, 0.1, 0.25, 0.5, 1, 2, 4];

/**
 * `scene`: another scene is open. `session`: the worlds are new. `setup`: something that the address holds has changed.
 * `frame`: the picture has. Each is followed by all those after it.
 */
const CHANGES = ["scene", "session", "setup", "frame"] as const;
type Change = (typeof CHANGES)[number];

const layersOn = (shown: Shown): string[] => Object.keys(shown).filter((layer) => shown[layer as keyof Shown]);

/** The state of the page, and all that a user can do to it. The parts of the page listen to it. */
export class Playground {
  /** The files that have been opened, the last first, and then the examples and the templates. */
  sources: readonly Source[] = [...examples, ...TEMPLATES];
  session!: Session | StageSession;
  /** The view that the panel edits and the camera follows. */
  selected = 0;
  paused = false;
  speed = 1;
  readonly shown: Shown = { ...USUALLY_SHOWN };
  /** The keys that are held. */
  readonly keys = new Set<string>();
  private readonly events = new EventTarget();

  constructor(
    readonly catalog: Catalog,
    readonly notify: (message: string) => void,
  ) {}

  get address(): Address {
    const { session, shown, speed, paused } = this;
    const show = layersOn(shown).join() === layersOn(USUALLY_SHOWN).join() ? undefined : layersOn(shown);
    return { scene: session.source.name, views: this.views, show, speed, paused };
  }

  /** The selected view. */
  get run(): Run | StageRun {
    return this.session.runs[this.selected];
  }

  private get views(): Choices[] {
    return this.session.runs.map(({ choices }) => choices);
  }

  on(change: Change, listener: () => void): void {
    this.events.addEventListener(change, listener);
  }

  announce(change: Change): void {
    for (const type of CHANGES.slice(CHANGES.indexOf(change))) this.events.dispatchEvent(new Event(type));
  }

  /** Takes up a set-up, or as much of it as can be had. */
  visit({ scene = FIRST_SCENE, views, show = layersOn(USUALLY_SHOWN), speed = 1, paused = false }: Address): void {
    for (const layer of Object.keys(this.shown)) this.shown[layer as keyof Shown] = show.includes(layer);
    Object.assign(this, { paused, speed: SPEEDS.includes(speed) ? speed : 1 });
    const names = this.sources.map(({ name }) => name);
    if (!names.includes(scene)) this.notify(`No scene is called ${quote(scene)}${suggest(scene, names)}`);
    const source = this.sources[names.indexOf(names.includes(scene) ? scene : FIRST_SCENE)];
    const plainViews = views.map(() => ({}));
    if (!this.start(source, views) && !this.start(source, plainViews)) this.start(examples[0], [{}]);
  }

  /** Opens a scene under the present configs. If it is refused, the present one goes on. */
  open(source: Source): boolean {
    const configOnly = (choices: Choices): Choices =>
      Object.fromEntries(Object.entries(choices).filter(([key]) => !isFieldKey(key)));
    const sources = this.sources;
    if (!sources.includes(source)) this.sources = [source, ...sources.filter(({ name }) => name !== source.name)];
    if (this.start(source, this.views.map(configOnly))) return true;
    this.sources = sources;
    this.announce("setup");
    return false;
  }

  restart(): void {
    const { session } = this;
    if (session instanceof Session) return void this.start(session.source, this.views);
    session.goTo(0);
    this.announce("frame");
  }

  /** Starts again from an edited description of the open scene or stage. If that is refused, the present one stays. */
  revise(description: Scene | StageDescription): boolean {
    const { session } = this;
    const [old, source] = [session.source, { ...session.source, scene: () => description }];
    const take = (): void => {
      if (session instanceof StageSession) session.revise(source, description as StageDescription);
      else this.session = new Session(source, this.views, this.catalog.outside, this.keys);
    };
    if (!this.attempt(take)) return false;
    this.sources = this.sources.map((other) => (other === old ? source : other));
    this.announce("session");
    if (session !== this.session) session.dispose();
    return true;
  }

  /** Adds a copy of the selected view. All start again, so that they can be compared. */
  addView(): void {
    const { views } = this;
    if (this.start(this.session.source, [...views, views[this.selected]])) this.select(views.length);
  }

  removeView(index: number): void {
    this.session.removeView(index);
    this.selected = Math.min(this.selected, this.session.runs.length - 1);
    this.announce("session");
  }

  select(index: number): void {
    this.selected = index;
    this.announce("setup");
  }

  /** Changes the selected view as it runs. */
  choose(key: string, value: unknown): void {
    const { session, run } = this;
    this.attempt(() => run.choose(key, value));
    if (session instanceof StageSession) session.work();
    this.announce(session instanceof StageSession ? "session" : "setup");
  }

  pause(paused = true): void {
    if (paused === this.paused) return;
    this.paused = paused;
    this.announce("setup");
  }

  step(count = 1): void {
    this.pause();
    this.session.step(count);
    this.announce("frame");
  }

  /** Goes to the recorded moment or the frame nearest to a time, or to one `offset` from that. */
  seek(time: number, offset = 0): void {
    this.pause();
    this.attempt(() => this.session.goTo(time, offset));
    this.announce("frame");
  }

  /** Does something, and tells the user if it is refused. */
  attempt(action: () => void, subject = ""): boolean {
    try {
      action();
      return true;
    } catch (error) {
      this.notify(subject + messageOf(error));
      return false;
    }
  }

  private start(source: Source, views: readonly Choices[]): boolean {
    const last: Session | StageSession | undefined = this.session;
    const begin = (): void => {
      const [description, { outside }] = [source.scene(), this.catalog];
      this.session = isStage(description)
        ? new StageSession(source, description, views, outside)
        : new Session(source, views, outside, this.keys);
    };
    if (!this.attempt(begin, `${source.name}: `)) return false;
    this.selected = Math.min(this.selected, views.length - 1);
    this.announce(last?.source === source ? "session" : "scene");
    last?.dispose();
    return true;
  }
}
