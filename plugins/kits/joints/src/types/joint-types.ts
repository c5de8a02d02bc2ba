import {
  defineKit,
  fields,
  JOINT_TYPES,
  JointAxis,
  type JointEnds,
  JointFlag,
  type JointTerms,
  type JointTypes,
  type JointWriter,
  type Kit,
  LIMITS,
  parse,
  pathTo,
  quat,
  STATE,
  type State,
  suggest,
  TABLES,
  type TableOf,
  type Tables,
  TrunnionError,
  type Vec3,
  vec3,
} from "@trunnion/core";
import { JointCoordinates } from "../coordinates.js";
import { Describer, JOINT_KINDS } from "./describe.js";
import { type Frames, framesOf, movedFrames, shiftAxes, toWorld } from "./frames.js";
import { GeneralForm } from "./general-form.js";
import { JOINT_TYPE_NAMES, type JointType, parseTerms, termsOf } from "./schema.js";
import { trackTwists } from "./track.js";

/** The terms that are in world space. A joint keeps them as its frames. */
const PLACES = ["anchor", "anchorA", "anchorB", "target", "axis"];

const point = fields.boundedVector(LIMITS.distance);

type Effort = ReturnType<JointTypes["effort"]>;

class StandardJoints implements JointTypes {
  private readonly kinds: TableOf<typeof JOINT_KINDS>;
  private readonly describer: Describer;
  private readonly coordinates: JointCoordinates;

  constructor(
    private readonly state: State,
    tables: Tables,
  ) {
    this.kinds = tables.create(JOINT_KINDS);
    this.describer = new Describer(state, this.kinds);
    this.coordinates = new JointCoordinates(state);
  }

  prepare(given: JointTerms, ends: JointEnds, path: string): JointWriter {
    const { state } = this;
    const terms = parseTerms(given, path);
    const geared = terms.type === "gear" ? this.checkGeared(ends, path) : undefined;
    const ratio = terms.type === "gear" ? terms.ratio : 0;
    const frames: Frames = geared
      ? { frameA: this.describer.frames(geared[0]).frameB, frameB: this.describer.frames(geared[1]).frameB }
      : framesOf(state, terms, ends, path);
    const [a, b] = [toWorld(state, ends.bodyA, frames.frameA), toWorld(state, ends.bodyB, frames.frameB)];
    const form = new GeneralForm(terms, {
      length: vec3.length(vec3.sub(b.position, a.position)),
      mass: state.bodies.columns.mass[ends.bodyB],
      phase: geared ? this.position(geared[1]) - ratio * this.position(geared[0]) : 0,
    });
    return (joint) => {
      if (this.kinds.count <= joint) this.kinds.resize(joint + 1);
      const kinds = this.kinds.columns;
      kinds.type[joint] = JOINT_TYPE_NAMES.indexOf(terms.type);
      kinds.shift[joint] = form.shift;
      kinds.main[joint] = form.main;
      kinds.ranged[joint] = Number(form.ranged);
      kinds.given.set(form.given, 4 * joint);
      form.write(state, joint);
      const columns = state.joints.columns;
      for (const side of ["frameA", "frameB"] as const) {
        const { position, rotation } = shiftAxes(frames[side], form.shift);
        columns[side].set([...position, ...rotation], 7 * joint);
      }
      columns.gearRatio[joint] = ratio;
      if (geared) columns.gearAxes.set([kinds.main[geared[0]], kinds.main[geared[1]]], 2 * joint);
      columns.flags[joint] = (columns.flags[joint] & ~JointFlag.tracked) | (form.tracked ? JointFlag.tracked : 0);
      columns.twist[joint] = form.tracked && "angle" in terms ? (terms.angle ?? 0) : 0;
      if (form.tracked) trackTwists(this.state, Int32Array.of(joint), 1, 0);
    };
  }

  prepareChange(joint: number, field: string, value: unknown): JointWriter {
    const type = this.typeOf(joint);
    const known = termsOf(type).filter((term) => term !== "type");
    if (!known.includes(field)) {
      throw new TrunnionError("unknown-key", field, `a ${type} joint has no such field${suggest(field, known)}`);
    }
    const { bodyA, bodyB, geared } = this.state.joints.columns;
    const ends: JointEnds = {
      bodyA: bodyA[joint],
      bodyB: bodyB[joint],
      geared: type === "gear" ? [geared[2 * joint], geared[2 * joint + 1]] : undefined,
    };
    const terms = this.describer.describe(joint);
    if (PLACES.includes(field)) {
      const place = parse(field === "axis" ? fields.direction : point, value, field);
      // A grab takes hold somewhere else, and keeps its target.
      const moved = type === "grab" && field === "anchor" ? "anchorB" : field;
      Object.assign(terms, movedFrames(this.state, this.describer.frames(joint), ends, moved, place));
    } else terms[field] = value ?? undefined;
    // The wheels mesh where they are now.
    if (field === "ratio") terms.phase = undefined;
    return this.prepare(terms, ends, "");
  }

  read(joint: number, field: string): unknown {
    if (!termsOf(this.typeOf(joint)).includes(field)) return undefined;
    if (field === "angle") return this.measure(joint, JointAxis.angular);
    if (!PLACES.includes(field)) {
      return this.describer.describe(joint)[field] ?? (field === "damping" || field === "friction" ? 0 : undefined);
    }
    const { bodyA, bodyB } = this.state.joints.columns;
    const { frameA, frameB } = this.describer.frames(joint);
    if (field === "anchor" || field === "anchorB") return toWorld(this.state, bodyB[joint], frameB).position;
    const { position, rotation } = toWorld(this.state, bodyA[joint], frameA);
    return field === "axis" ? quat.rotate(rotation, [1, 0, 0]) : position;
  }

  describe(joint: number): JointTerms {
    return this.describer.describe(joint);
  }

  /** A gear gives that of its second joint. */
  position(joint: number): number {
    const own = this.measured(joint);
    return this.measure(own, this.kinds.columns.main[own]);
  }

  velocity(joint: number): number {
    const { velocity } = this.state.bodies.columns;
    let rate = 0;
    for (const { body, force, torque } of this.effort(joint)) {
      rate += vec3.dot(force, vec3.read(velocity, 6 * body)) + vec3.dot(torque, vec3.read(velocity, 6 * body + 3));
    }
    return rate;
  }

  effort(joint: number): Effort {
    const { bodyA, bodyB } = this.state.joints.columns;
    const own = this.measured(joint);
    this.position(own);
    const part = (at: number): Vec3 => vec3.read(this.coordinates.gradient, at);
    return [bodyA[own], bodyB[own]].map((body, side) => ({ body, force: part(6 * side), torque: part(6 * side + 3) }));
  }

  track(joints: Int32Array, count: number, dt: number): void {
    trackTwists(this.state, joints, count, dt);
  }

  release(joint: number): void {
    if (joint < this.kinds.count) this.kinds.clear(joint);
  }

  private measure(joint: number, axis: number): number {
    this.coordinates.atBodies(joint);
    this.coordinates.measure(axis);
    return this.coordinates.value[0];
  }

  private measured(joint: number): number {
    return this.typeOf(joint) === "gear" ? this.state.joints.columns.geared[2 * joint + 1] : joint;
  }

  private typeOf(joint: number): JointType {
    return JOINT_TYPE_NAMES[this.kinds.columns.type[joint]];
  }

  private checkGeared({ geared }: JointEnds, path: string): readonly [number, number] {
    if (!geared) throw new TrunnionError("invalid-value", pathTo(path, "jointA"), "is required");
    for (const [side, joint] of geared.entries()) {
      const type = this.typeOf(joint);
      if (type === "revolute" || type === "prismatic") continue;
      const reason = `expected a revolute or a prismatic joint, got a ${type} one`;
      throw new TrunnionError("invalid-value", pathTo(path, side === 0 ? "jointA" : "jointB"), reason);
    }
    return geared;
  }
}

/** The types of joint: weld, spherical, revolute, prismatic, cone-twist, generic, distance, rope, grab and gear. */
export const jointKit: Kit<JointTypes> = defineKit({
  token: JOINT_TYPES,
  useFactory: (services) => new StandardJoints(services.resolve(STATE), services.resolve(TABLES)),
});
