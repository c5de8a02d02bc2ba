import { type Body, vec3, type World } from "@trunnion/core";
import { valueAt, varies } from "../keys.js";
import { animatedPose, type Home, lineOf, type Node, type Physics } from "../plan/nodes.js";
import type { Member, SimulationPlan } from "../plan/simulations.js";
import { between, isZero, type Pose, readPose } from "../pose.js";
import { buildWorld } from "./build.js";
import { fieldAt, placeField } from "./effectors.js";
import { type Frame, Recorder, State } from "./frame.js";
import { Hits } from "./hits.js";
import { applySettings, type Setting, settingsOf, tryKeys } from "./settings.js";
import { correct, type Goal, poseAfter, steer } from "./steering.js";

/** A frame of an earlier simulation. */
export type Upstream = (simulation: string, frame: number) => Frame;

/** One step, in frames: when it starts and ends, and the middle of it and of the step before, where settings are taken. */
interface Step {
  readonly from: number;
  readonly to: number;
  readonly middle: number;
  readonly lastMiddle: number;
}

/** Whether a member needs anything done for it in a step. */
function isDriven({ node, kind, moves }: Member): boolean {
  const { channels, settings, startsAtOnce } = node.definition;
  if (varies(channels.enabled)) return true;
  if (kind === "effector") return moves || Object.values(settings).some(varies);
  if (kind !== "dynamic") return kind === "kinematic";
  return !startsAtOnce || [...channels.positionStrength, ...channels.rotationStrength].some(({ value }) => value !== 0);
}

/**
 * Takes a simulation's world from one frame to the next. It keeps nothing between frames but the world, so a snapshot
 * of that and the last frame's states are all that it needs to go on from anywhere.
 */
export class Driver {
  readonly world: World;
  /** Frame 0, and the world at it. */
  readonly first: Frame;
  readonly start: Uint8Array;
  private readonly dt: number;
  /** Parents come before their children. */
  private readonly driven: readonly Member[];
  private readonly settings: readonly Setting[];
  private readonly recorder: Recorder;
  private readonly hits: Hits | undefined;

  constructor(
    private readonly plan: SimulationPlan,
    private readonly upstream: Upstream,
  ) {
    const built = buildWorld(plan);
    const { world } = built;
    this.world = world;
    this.dt = world.config.dt;
    this.driven = plan.members.filter(isDriven).sort((a, b) => a.node.depth - b.node.depth);
    this.recorder = new Recorder(built, plan);
    this.first = this.recorder.record(
      Uint8Array.from(plan.actives, ({ definition }) => (definition.startsAtOnce ? State.started : 0)),
      undefined,
    );
    this.start = this.snapshot();
    const settings = settingsOf(built, plan);
    try {
      tryKeys(settings);
    } catch (error) {
      world.dispose();
      throw error;
    }
    if (settings.length > 0) world.restore(this.start);
    this.settings = settings.filter(({ path }) => !path.includes(".keys.field."));
    if (plan.actives.some(({ definition }) => definition.given.start === "hit")) this.hits = new Hits(world);
    this.sparePassengers();
  }

  /** Only systems make geometry that a new world of the same plan would lack. */
  snapshot(): Uint8Array {
    return this.world.snapshot({ shapes: this.plan.systems.length > 0 });
  }

  /** Goes from the frame before, at which the world must be, to this one. */
  advance(frame: number, last: Frame): Frame {
    const { steps } = this.plan;
    const states = last.states.slice();
    const at = (step: number): number => Math.max(0, (frame - 1) * steps + step) / steps;
    const starters = new Set(this.driven.filter((member) => this.startsNow(member, frame - 1, states)));
    for (let step = 0; step < steps; step++) {
      this.step(
        { from: at(step), to: at(step + 1), middle: at(step + 0.5), lastMiddle: at(step - 0.5) },
        states,
        starters,
      );
      starters.clear();
    }
    return this.recorder.record(states, last);
  }

  private step(step: Step, states: Uint8Array, starters: ReadonlySet<Member>): void {
    const { world, dt, hits } = this;
    applySettings(this.settings, step.lastMiddle, step.middle);
    hits?.clear();
    const steered = new Map<Body, Goal>();
    for (const member of this.driven) {
      const { node, kind } = member;
      const body = kind === "effector" ? undefined : this.bodyOf(node);
      if (kind === "effector") this.placeEffector(node, step);
      else if (body && kind === "kinematic") this.carry(body, this.poseOf(node, step.to, dt));
      else if (body && kind === "dynamic") {
        if (starters.has(member)) this.launch(node, body, states, step);
        const goal = this.rule(node, body, step, states);
        if (goal) steered.set(body, goal);
      }
    }
    world.step();
    for (const [body, goal] of steered) if (!body.removed) correct(body, goal, dt);
    const hit = hits?.settle(dt);
    for (const { node, kind } of this.driven) {
      const body = kind === "effector" ? undefined : this.bodyOf(node);
      if (!body) continue;
      if (hit?.has(body)) this.launch(node, body, states, step);
      const isEnabled = this.isEnabled(node, step.to);
      if (isEnabled !== this.isEnabled(node, step.from)) body.enabled = isEnabled;
    }
  }

  /** A system may have removed it. */
  private bodyOf({ name }: Node): Body | undefined {
    return this.world.has(name) ? this.world.body(name) : undefined;
  }

  private isEarlier(home: Home | undefined): home is Home {
    return home !== undefined && home.order < this.plan.order;
  }

  private isEnabled({ home, definition }: Node, frame: number): boolean {
    if (!this.isEarlier(home)) return valueAt(definition.channels.enabled, frame);
    return !(this.upstream(home.name, Math.floor(frame)).states[home.place] & State.hidden);
  }

  /** What physics says at a frame that is `ahead` seconds past the world's present. Later simulations have no say. */
  private physics(frame: number, ahead: number): Physics {
    return (node) => {
      const { home } = node;
      if (!home || home.order >= this.plan.order) {
        const body = home?.order === this.plan.order ? this.bodyOf(node) : undefined;
        return body && poseAfter(body, ahead);
      }
      const poseAt = (whole: number): Pose => readPose(this.upstream(home.name, whole).poses, home.place);
      const whole = Math.floor(frame);
      return whole === frame ? poseAt(whole) : between(poseAt(whole), poseAt(whole + 1), frame - whole);
    };
  }

  /** Where something other than this simulation's physics puts a node. */
  private poseOf(node: Node, frame: number, ahead: number): Pose {
    const physics = this.physics(frame, ahead);
    return (this.isEarlier(node.home) && physics(node)) || animatedPose(node, frame, this.plan.fps, physics);
  }

  private placeEffector(node: Node, { middle }: Step): void {
    const field = fieldAt(node.definition, middle, this.poseOf(node, middle, this.dt / 2));
    placeField(this.world, node.name, this.isEnabled(node, middle) ? field : undefined);
  }

  /** Takes a kinematic body to a pose. One that is disabled does not move by itself. */
  private carry(body: Body, { position, rotation }: Pose): void {
    body.moveTo(position, rotation);
    if (!body.enabled) Object.assign(body, { position, rotation });
  }

  private startsNow({ node, kind, trigger }: Member, frame: number, states: Uint8Array): boolean {
    const { home, name, definition } = node;
    if (kind !== "dynamic" || !home || states[home.place] & State.started) return false;
    const { start } = definition.given;
    if (typeof start === "object" && "frame" in start) return frame >= start.frame;
    const body = this.bodyOf(node);
    return Boolean(
      body && trigger?.({ frame, name, position: body.position, rotation: body.rotation, world: this.world }),
    );
  }

  /** Hands a body to physics. Its own velocities are added to those that animation or a hit has given it. */
  private launch({ definition, home }: Node, body: Body, states: Uint8Array, { middle }: Step): void {
    const { given, settings } = definition;
    states[(home as Home).place] |= State.started;
    if (body.type === "kinematic") body.type = "dynamic";
    if (given.start === "hit") {
      body.gravityScale = settings.gravityScale
        ? valueAt<number>(settings.gravityScale, middle)
        : Number(definition.body.gravityScale ?? 1);
    }
    if (!isZero(given.velocity)) body.velocity = vec3.add(body.velocity, given.velocity);
    if (!isZero(given.angularVelocity)) body.angularVelocity = vec3.add(body.angularVelocity, given.angularVelocity);
  }

  /** Lets keyframes have their say on an active object. Gives its goal, if it must be corrected after the step. */
  private rule(node: Node, body: Body, step: Step, states: Uint8Array): Goal | undefined {
    const { channels, given } = node.definition;
    const waits = !(states[(node.home as Home).place] & State.started);
    const positionStrength = waits ? 1 : valueAt<number>(channels.positionStrength, step.middle);
    const rotationStrength = waits ? 1 : valueAt<number>(channels.rotationStrength, step.middle);
    const waitsForHit = waits && given.start === "hit" && body.enabled;
    if (positionStrength === 1 && rotationStrength === 1 && !waitsForHit) {
      body.type = "kinematic";
      this.carry(body, this.poseOf(node, step.to, this.dt));
      return undefined;
    }
    if (body.type === "kinematic") body.type = "dynamic";
    if (positionStrength + rotationStrength === 0) return undefined;
    const [from, to] = [this.poseOf(node, step.from, 0), this.poseOf(node, step.to, this.dt)];
    const goal = { from, to, positionStrength, rotationStrength };
    if (waitsForHit) {
      this.hits?.hold(body, goal, this.dt);
      return undefined;
    }
    steer(body, goal, this.dt);
    return goal;
  }

  /** A kinematic body that follows an active ancestor would push it, and so itself, ever further. */
  private sparePassengers(): void {
    const { members, order } = this.plan;
    const carriers = new Map<unknown, unknown[]>();
    for (const { node, kind } of members) {
      const ancestors = lineOf(node.parent).filter(({ home }) => home?.order === order);
      if (ancestors.length === 0 || kind === "part" || kind === "effector") continue;
      carriers.set(
        node.name,
        ancestors.map(({ name }) => name),
      );
    }
    if (carriers.size === 0) return;
    const rides = (body: Body, on: Body): boolean =>
      body.type === "kinematic" && carriers.get(body.name)?.includes(on.name) === true;
    this.world.modifyContacts((contact) => {
      if (rides(contact.a, contact.b) || rides(contact.b, contact.a)) contact.enabled = false;
    });
  }
}
