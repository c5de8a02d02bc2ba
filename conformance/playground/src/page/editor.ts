import type { Body, Scene, Vec3 } from "@trunnion/core";
import type { StageDescription } from "@trunnion/stage";
import { type Outset, type Subject, subjectInScene, subjectInStage } from "./model/edits.js";
import { StageRun } from "./model/stage-run.js";
import type { Playground } from "./playground.js";

/** What the handles change, by the labels of their buttons. */
export const TOOLS = { position: "Move", rotation: "Turn", velocity: "Velocity", angularVelocity: "Spin" } as const;

/** Which body is being edited, and how. Edits are made at the start, and each begins the run again. */
export class Editor {
  isOn = false;
  tool: keyof Outset = "position";
  /** The body that has been picked, while the views are at the start. */
  subject: Subject | undefined;
  /** What a drag has changed so far. */
  pending: Partial<Outset> = {};
  /** The picked body's place in its world, which is the same after each restart. */
  private place = -1;
  private past: (Scene | StageDescription)[] = [];

  constructor(private readonly playground: Playground) {
    playground.on("scene", () => {
      [this.place, this.past] = [-1, []];
    });
    playground.on("session", () => {
      this.subject = undefined;
    });
    playground.on("frame", () => {
      this.subject = this.isActive ? (this.subject ?? this.subjectAt(this.place)) : undefined;
    });
  }

  get isActive(): boolean {
    return this.isOn && this.playground.paused && this.playground.session.time === 0;
  }

  get canUndo(): boolean {
    return this.past.length > 0;
  }

  /** The picked body, in the selected view. */
  get body(): Body | undefined {
    return this.subject && this.playground.run.world.bodies[this.place];
  }

  /** Goes to the start to edit or, if it is editing there, stops. */
  toggle(): void {
    this.isOn = !this.isActive;
    if (this.isOn) this.playground.seek(0);
    this.playground.announce("setup");
  }

  use(tool: keyof Outset): void {
    this.tool = tool;
    this.playground.announce("frame");
  }

  /** Picks the nearest body along a ray, or none. */
  pick(origin: Vec3, direction: Vec3): void {
    const { world } = this.playground.run;
    const hit = world.raycast({ origin, direction, maxDistance: 1e5, triggers: true });
    this.place = hit ? world.bodies.indexOf(hit.body) : -1;
    this.subject = this.subjectAt(this.place);
    if (hit && !this.subject) this.playground.notify("That body is made as the scene runs, so it cannot be edited");
    this.playground.announce("frame");
  }

  /** Shows a change that is not yet made. */
  preview(changes: Partial<Outset>): void {
    const { position, rotation } = changes;
    this.pending = changes;
    for (const { world } of this.playground.session.runs) {
      Object.assign(world.bodies[this.place], position && { position }, rotation && { rotation });
    }
    this.playground.announce("frame");
  }

  /** Makes a change. If it is refused, the body goes back. */
  commit(changes = this.pending): void {
    const { playground, subject } = this;
    this.pending = {};
    if (!subject || Object.keys(changes).length === 0) return;
    const before = playground.session.source.scene();
    if (playground.revise(subject.edited(changes))) this.past.push(before);
    else playground.revise(before);
    playground.announce("frame");
  }

  undo(): void {
    const before = this.past.pop();
    if (before) this.playground.revise(before);
  }

  private subjectAt(place: number): Subject | undefined {
    const { run, session } = this.playground;
    const body = run.world.bodies[place];
    if (!body) return undefined;
    if (run instanceof StageRun) return body.name === undefined ? undefined : subjectInStage(run.stage, body.name);
    return subjectInScene(session.source.scene() as Scene, run.world, body);
  }
}
