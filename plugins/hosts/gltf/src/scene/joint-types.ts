import { type AxisDescription, type JointDescription, LIMITS, type MotorDescription } from "@trunnion/core";
import type { Warn } from "../warnings.js";
import { type Freedom, type Freedoms, free, isBounded, isFree, isLocked } from "./freedoms.js";

type WithoutBodies<Joint> = Joint extends { b: unknown } ? Omit<Joint, "b"> : never;

/** A joint of the scene, but for its bodies and frames. */
export interface JointPart {
  /** The axis of the nodes that becomes X of the frames. The other two follow in cyclic order. */
  readonly axis: number;
  readonly terms: WithoutBodies<JointDescription>;
}

/** JSON has no infinity, so this stands for no bound (m or rad). */
const FAR = LIMITS.largestSize;

const startingAt = <T>(list: readonly T[], axis: number): T[] => [...list.slice(axis), ...list.slice(0, axis)];

const rangeOf = ({ min, max }: Freedom): number[] => [Math.max(min, -FAR), Math.min(max, FAR)];

function termsOf(freedom: Freedom): { limits?: number[]; motor?: MotorDescription } {
  return { ...(isBounded(freedom) && { limits: rangeOf(freedom) }), ...(freedom.motor && { motor: freedom.motor }) };
}

function axisOf(freedom: Freedom): AxisDescription {
  return isLocked(freedom) ? "locked" : isFree(freedom) ? "free" : termsOf(freedom);
}

function looseAxes(freedoms: readonly Freedom[]): number[] {
  return [0, 1, 2].filter((axis) => !isLocked(freedoms[axis]));
}

/** The engine counts whole turns only about X, so that goes to the angle with the widest range. */
function twistAxis(angular: readonly Freedom[]): number {
  const ranges = angular.map(({ min, max }) => max - min);
  return ranges.indexOf(Math.max(...ranges));
}

/** The plainest type that holds six coordinates, if any is held. */
function axesParts(linear: readonly Freedom[], angular: readonly Freedom[]): JointPart[] {
  if ([...linear, ...angular].every(isFree)) return [];
  const [sliding, turning] = [looseAxes(linear), looseAxes(angular)];
  if (sliding.length + turning.length === 0) return [{ axis: 0, terms: { type: "weld" } }];
  if (sliding.length + turning.length === 1) {
    const [axis] = [...sliding, ...turning];
    const [type, freedom] =
      sliding.length > 0 ? (["prismatic", linear[axis]] as const) : (["revolute", angular[axis]] as const);
    return [{ axis, terms: { type, ...termsOf(freedom) } }];
  }
  if (sliding.length === 0 && angular.every(isFree)) return [{ axis: 0, terms: { type: "spherical" } }];
  const axis = twistAxis(angular);
  const describe = (freedoms: readonly Freedom[]): AxisDescription[] => startingAt(freedoms, axis).map(axisOf);
  return [{ axis, terms: { type: "generic", linear: describe(linear), angular: describe(angular) } }];
}

function distanceParts(distance: Freedom): JointPart[] {
  if (isFree(distance)) return [];
  const { min, max, motor } = distance;
  if (!motor && min === max) return [{ axis: 0, terms: { type: "distance", length: max } }];
  if (!motor && min === -Infinity) return [{ axis: 0, terms: { type: "rope", length: max } }];
  const limits = rangeOf({ min: Math.max(min, 0), max });
  return [{ axis: 0, terms: { type: "distance", ...termsOf(distance), limits } }];
}

function coneParts({ linear, angular, cone }: Freedoms, warn: Warn): JointPart[] {
  if (!cone) return axesParts(linear, angular);
  const { axis, angle } = cone;
  if (linear.every(isLocked)) {
    const terms = { type: "cone-twist", swing: angle, twist: rangeOf(angular[axis]) } as const;
    const rest = angular.map((freedom, k) => (k === axis ? { ...free(), motor: freedom.motor } : freedom));
    return [{ axis, terms }, ...axesParts([free(), free(), free()], rest)];
  }
  warn(`its joint also slides, so its cone is replaced by ±${angle} on each of two axes`);
  const within = (freedom: Freedom): Freedom => {
    const clamp = (value: number): number => Math.max(-angle, Math.min(angle, value));
    return { ...freedom, min: clamp(freedom.min), max: clamp(freedom.max) };
  };
  return axesParts(
    linear,
    angular.map((freedom, k) => (k === axis ? freedom : within(freedom))),
  );
}

/** The joints that together hold what `freedoms` says. One is enough for all the usual joints. */
export function jointPartsOf(freedoms: Freedoms, warn: Warn): JointPart[] {
  const [axes, span] = [coneParts(freedoms, warn), distanceParts(freedoms.distance)];
  // The first part gets the node's name, so it is one that limits something.
  const isOnlyDriven = !freedoms.cone && ![...freedoms.linear, ...freedoms.angular].some(isBounded);
  const parts = isOnlyDriven ? [...span, ...axes] : [...axes, ...span];
  // Even a joint that holds nothing keeps its bodies from colliding.
  const loose: AxisDescription[] = ["free", "free", "free"];
  return parts.length > 0 ? parts : [{ axis: 0, terms: { type: "generic", linear: loose, angular: loose } }];
}
