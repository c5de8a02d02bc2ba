import { type Body, type JointDescription, type Quat, quat, type Vec3, vec3 } from "@trunnion/core";
import { worstOf } from "../../cases.js";
import { type Check, checksOf, demand, type Trial } from "../../check.js";
import { box, distance, run, sceneOf, ZERO } from "../../scenes.js";
import { angleOf } from "./mechanics.js";

const ANCHOR: Vec3 = [0, 0, 0];
const AXIS: Vec3 = vec3.unit([2, -1, 2]);
const PLACE = { a: "a", b: "b", anchor: ANCHOR, axis: AXIS };
const ENDS = { a: "a", b: "b", anchorA: [-0.3, 0, 0], anchorB: [0.3, 0, 0] };

/** How b has moved since the joint was made, as a sees it. It is worked out from the poses alone. */
interface Relative {
  readonly turn: Quat;
  /** Where the point of b that was at `point` is now. */
  carry(point: ArrayLike<number>): Vec3;
}

function follow(a: Body, b: Body): () => Relative {
  const [startA, startB] = [a, b].map(({ position, rotation }) => ({ position, back: quat.inverse(rotation) }));
  return () => {
    const undoA = quat.inverse(quat.multiply(a.rotation, startA.back));
    const turnB = quat.multiply(b.rotation, startB.back);
    return {
      turn: quat.multiply(undoA, turnB),
      carry(point) {
        const inWorld = vec3.add(b.position, quat.rotate(turnB, vec3.sub(point, startB.position)));
        return vec3.add(startA.position, quat.rotate(undoA, vec3.sub(inWorld, a.position)));
      },
    };
  };
}

const gap = ({ carry }: Relative): number => vec3.length(carry(ANCHOR));
const slide = ({ carry }: Relative): number => vec3.dot(carry(ANCHOR), AXIS);
const offAxis = ({ carry }: Relative): number => vec3.length(vec3.cross(carry(ANCHOR), AXIS));
const span = ({ carry }: Relative): number => distance(carry(ENDS.anchorB), ENDS.anchorA);
const turned = ({ turn }: Relative): number => angleOf(turn);
const swing = ({ turn }: Relative): number => Math.acos(Math.min(1, vec3.dot(quat.rotate(turn, AXIS), AXIS)));
const twist = ({ turn }: Relative): number => 2 * Math.atan(vec3.dot(turn, AXIS) / turn[3]);
const beyond = (value: number, least: number, greatest: number): number => Math.max(0, least - value, value - greatest);

interface Law {
  readonly joint: JointDescription;
  /** What the joint forbids (m or rad). */
  errors(relative: Relative): number[];
  /** What it allows. It must reach `FREEDOM`, or a solver could pass by locking everything. */
  freedom?(relative: Relative): number;
}

const FREEDOM = 0.1;

/** Two unlike bodies are knocked against their joint: one of them fixed under gravity, then both adrift. */
function strain(trial: Trial, { joint, errors, freedom }: Law): number {
  let freest = 0;
  const error = worstOf(trial, ["static", "dynamic"] as const, (type) => {
    const a = { name: "a", type, position: [-0.5, 0.1, 0], rotation: quat.unit([0.2, 0.5, -0.1, 1]), mass: 6 };
    const b = { name: "b", position: [0.5, 0, 0.1], rotation: quat.unit([-0.4, 0.1, 0.3, 1]), mass: 2 };
    const bodies = [
      { ...a, colliders: box([0.4, 0.3, 0.35]) },
      { ...b, velocity: [0.3, 0.4, -0.5], angularVelocity: [1, -0.5, 1], colliders: box([0.4, 0.25, 0.3]) },
    ];
    const world = trial.load(sceneOf(bodies, { joints: [joint], ...(type === "dynamic" ? { gravity: ZERO } : {}) }));
    const read = follow(world.body("a"), world.body("b"));
    return run(world, 1.25, () => {
      const relative = read();
      freest = Math.max(freest, Math.abs(freedom?.(relative) ?? FREEDOM));
      return Math.max(...errors(relative));
    });
  });
  demand(!(error <= trial.limit) || freest >= FREEDOM, "the joint does not move where it is free");
  return error;
}

function jointCheck(id: string, rule: string, limit: number, law: Law): Omit<Check, "kinds"> {
  return {
    id: `joint-${id}`,
    rule,
    measures: "greatest error (m, rad)",
    limit,
    measure: (trial) => strain(trial, law),
  };
}

/** A limit may be overshot by what one step carries into it. */
const [LOCKED, LIMITED] = [0.02, 0.06];

export const jointChecks = checksOf(
  "solver",
  ["solver"],
  [
    jointCheck("weld", "A weld allows nothing, whether one body is fixed or both are adrift.", LOCKED, {
      joint: { type: "weld", ...PLACE },
      errors: (r) => [gap(r), turned(r)],
    }),
    jointCheck("spherical", "A spherical joint keeps its anchors together, and turns.", LOCKED, {
      joint: { type: "spherical", ...PLACE },
      errors: (r) => [gap(r)],
      freedom: swing,
    }),
    jointCheck("revolute", "A revolute joint turns about its axis alone.", LOCKED, {
      joint: { type: "revolute", ...PLACE },
      errors: (r) => [gap(r), swing(r)],
      freedom: twist,
    }),
    jointCheck("prismatic", "A prismatic joint slides along its axis alone.", LOCKED, {
      joint: { type: "prismatic", ...PLACE },
      errors: (r) => [offAxis(r), turned(r)],
      freedom: slide,
    }),
    jointCheck("distance", "A distance joint keeps its length, and turns.", LOCKED, {
      joint: { type: "distance", ...ENDS },
      errors: (r) => [Math.abs(span(r) - 0.6)],
      freedom: turned,
    }),
    jointCheck("generic", "A generic joint that is free along and about one axis keeps to that axis.", LOCKED, {
      joint: { type: "generic", ...PLACE, linear: ["free", "locked", "locked"], angular: ["free", "locked", "locked"] },
      errors: (r) => [offAxis(r), swing(r)],
      freedom: (r) => Math.min(Math.abs(slide(r)), Math.abs(twist(r))),
    }),
    jointCheck("rope", "A rope is slack up to its length, and no longer than that.", LIMITED, {
      joint: { type: "rope", ...ENDS, length: 0.75 },
      errors: (r) => [beyond(span(r), 0, 0.75)],
      freedom: (r) => span(r) - 0.6,
    }),
    jointCheck("cone-twist", "A cone-twist joint keeps within its swing and its twist.", LIMITED, {
      joint: { type: "cone-twist", ...PLACE, swing: 0.25, twist: [-0.15, 0.15] },
      errors: (r) => [gap(r), beyond(swing(r), 0, 0.25), beyond(twist(r), -0.15, 0.15)],
      freedom: swing,
    }),
    jointCheck("angle-limits", "A revolute joint keeps within both of its limits.", LIMITED, {
      joint: { type: "revolute", ...PLACE, limits: [-0.2, 0.15] },
      errors: (r) => [gap(r), beyond(twist(r), -0.2, 0.15)],
      freedom: twist,
    }),
    jointCheck("offset-limits", "A prismatic joint keeps within both of its limits.", LIMITED, {
      joint: { type: "prismatic", ...PLACE, limits: [-0.12, 0.2] },
      errors: (r) => [offAxis(r), beyond(slide(r), -0.12, 0.2)],
      freedom: slide,
    }),
  ],
);
