import { quat, type Vec3, vec3 } from "@trunnion/core";
import type { BenchScene, JointKind, Shape } from "../scenes/build.js";
import { IDENTITY, type Pose, toLocal, turnBetween, X, Y, ZERO } from "../scenes/geometry.js";
import type { Engine, Simulation } from "./simulation.js";

// The defaults of the scene format, which every scene here leaves alone.
export const GRAVITY: Vec3 = [0, -9.81, 0];
export const DT = 1 / 60;
export const DENSITY = 1000;
export const FRICTION = 0.5;

export interface BodyPlan extends Pose {
  readonly moves: boolean;
  readonly velocity: Vec3;
  readonly angularVelocity: Vec3;
  /** A place in {@link Plan.shapes}. */
  readonly shape: number;
}

/** The X of each frame is the joint's axis, and its Y is `normal`. The two bodies do not collide. */
export type JointPlan = JointKind &
  Record<"a" | "b", number> &
  Record<"anchor" | "axis" | "normal", Vec3> &
  Record<"frameA" | "frameB", Pose>;

/** The one reading of a scene that every peer builds from. */
export interface Plan {
  readonly sleep: boolean;
  /** Bodies with equal shapes share one, as the peers' manuals advise. */
  readonly shapes: readonly Shape[];
  readonly bodies: readonly BodyPlan[];
  readonly joints: readonly JointPlan[];
}

export function planJoints({ bodies, joints }: BenchScene): JointPlan[] {
  const places = new Map(bodies.map(({ name }, index) => [name, index]));
  return joints.map((joint) => {
    const axis = vec3.unit(joint.axis ?? X);
    const turn = turnBetween(X, axis);
    const [a, b] = [joint.a, joint.b].map((name) => places.get(name) as number);
    const [frameA, frameB] = [bodies[a], bodies[b]].map(({ position, rotation = IDENTITY }) => ({
      position: toLocal({ position, rotation }, joint.anchor),
      rotation: quat.multiply(quat.inverse(rotation), turn),
    }));
    return { ...joint, a, b, axis, normal: quat.rotate(turn, Y), frameA, frameB };
  });
}

function planOf(scene: BenchScene): Plan {
  const shapes: Shape[] = [];
  const places = new Map<string, number>();
  const bodies = scene.bodies.map((body): BodyPlan => {
    const { type, position, rotation = IDENTITY, velocity = ZERO, angularVelocity = ZERO, colliders } = body;
    const key = JSON.stringify(colliders[0].shape);
    const shape = places.get(key) ?? shapes.push(colliders[0].shape) - 1;
    places.set(key, shape);
    return { moves: type !== "static", position, rotation, velocity, angularVelocity, shape };
  });
  return { sleep: scene.sleep, shapes, bodies, joints: planJoints(scene) };
}

/** An engine that builds from a plan. Making the plan is no part of its loading time. */
export function peer(load: (plan: Plan) => Simulation): Engine {
  return {
    prepare(scene) {
      const plan = planOf(scene);
      return () => load(plan);
    },
  };
}

/** The range of each angular axis, for an engine with no cone. `undefined` is free, and `[0, 0]` locked. */
export function angularRanges(joint: JointPlan): ([number, number] | undefined)[] {
  if (joint.type === "spherical") return [undefined, undefined, undefined];
  const swing: [number, number] = joint.type === "revolute" ? [0, 0] : [-joint.swing, joint.swing];
  return [joint.type === "revolute" ? joint.limits : joint.twist, swing, swing];
}
