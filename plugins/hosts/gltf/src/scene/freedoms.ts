import type { Drive, Limit } from "../physics/model.js";
import type { Warn } from "../warnings.js";

/** A motor that pulls with `stiffness (target - x) + damping (velocity - v)`. */
export interface Spring {
  readonly target: number;
  readonly velocity: number;
  readonly stiffness: number;
  readonly damping: number;
  readonly maxForce?: number;
}

/** What holds one coordinate of a joint. The bounds may be infinite. */
export interface Freedom {
  min: number;
  max: number;
  motor?: Spring;
}

/** The limits and drives of a joint, merged for each coordinate. */
export interface Freedoms {
  readonly linear: Freedom[];
  readonly angular: Freedom[];
  /** Between the origins of the frames. */
  readonly distance: Freedom;
  /** The greatest angle between the frames' axes of one number. */
  cone?: { readonly axis: number; readonly angle: number };
}

/** The mass or the moment of inertia that a drive moves. */
export type EffectiveMass = (drive: Drive) => number;

export const isLocked = ({ min, max }: Freedom): boolean => min === 0 && max === 0;
export const isBounded = ({ min, max }: Freedom): boolean => min > -Infinity || max < Infinity;
export const isFree = (freedom: Freedom): boolean => !isBounded(freedom) && !freedom.motor;

export const free = (): Freedom => ({ min: -Infinity, max: Infinity });

/** Springs and dampers side by side are one, unless a force limit tells them apart. */
function addMotor(freedom: Freedom, motor: Spring, warn: Warn): void {
  const earlier = freedom.motor;
  freedom.motor = motor;
  if (!earlier) return;
  if (earlier.maxForce !== undefined || motor.maxForce !== undefined) {
    warn("an axis of its joint has several springs or drives, of which the last is used");
    return;
  }
  const [stiffness, damping] = [earlier.stiffness + motor.stiffness, earlier.damping + motor.damping];
  freedom.motor = {
    target: (earlier.stiffness * earlier.target + motor.stiffness * motor.target) / (stiffness || 1),
    velocity: (earlier.damping * earlier.velocity + motor.damping * motor.velocity) / (damping || 1),
    stiffness,
    damping,
  };
}

function bound(freedom: Freedom, limit: Limit, min: number, max: number, warn: Warn): void {
  const { stiffness, damping } = limit;
  if (stiffness < Infinity && min === max) {
    addMotor(freedom, { target: min, velocity: 0, stiffness, damping }, warn);
    return;
  }
  if (stiffness < Infinity) warn("a soft limit of its joint is made hard");
  if (Math.max(min, freedom.min) > Math.min(max, freedom.max)) {
    warn("a limit of its joint leaves no room, and is ignored");
    return;
  }
  freedom.min = Math.max(min, freedom.min);
  freedom.max = Math.min(max, freedom.max);
}

function addLimit(freedoms: Freedoms, limit: Limit, warn: Warn): void {
  const { type, axes, min, max } = limit;
  const boundEach = (least: number): void => {
    for (const axis of axes) bound(freedoms[type][axis], limit, least, max, warn);
  };
  if ((limit.stiffness === 0 && limit.damping === 0) || (min === -Infinity && max === Infinity)) return;
  if (axes.length === 1) boundEach(min);
  else if (max === 0 && min <= 0) boundEach(0);
  else if (min <= 0 && max >= (type === "angular" ? Math.PI : Infinity)) return;
  else if (max < 0) warn("a limit of its joint leaves no room, and is ignored");
  else if (type === "linear" && axes.length === 3) bound(freedoms.distance, limit, min, max, warn);
  else if (type === "angular" && axes.length === 2 && min <= 0 && max > 0 && !freedoms.cone) {
    if (limit.stiffness < Infinity) warn("a soft limit of its joint is made hard");
    freedoms.cone = { axis: 3 - axes[0] - axes[1], angle: max };
  } else {
    warn(`a limit of its joint on ${axes.length} ${type} axes together is replaced by ±${max} on each`);
    boundEach(-max);
  }
}

function addDrive(freedoms: Freedoms, drive: Drive, effectiveMass: EffectiveMass, warn: Warn): void {
  const { positionTarget: target, velocityTarget: velocity, stiffness, damping, maxForce } = drive;
  if ((stiffness === 0 && damping === 0) || maxForce === 0) return;
  const mass = drive.mode === "acceleration" ? effectiveMass(drive) : 1;
  const motor = { target, velocity, stiffness: mass * stiffness, damping: mass * damping };
  addMotor(freedoms[drive.type][drive.axis], { ...motor, ...(maxForce !== undefined && { maxForce }) }, warn);
}

/** Exporters split one joint into limits in different ways, so its type shows only once they are merged. */
export function mergeFreedoms(
  limits: readonly Limit[],
  drives: readonly Drive[],
  effectiveMass: EffectiveMass,
  warn: Warn,
): Freedoms {
  const freedoms: Freedoms = { linear: [free(), free(), free()], angular: [free(), free(), free()], distance: free() };
  for (const limit of limits) addLimit(freedoms, limit, warn);
  for (const drive of drives) addDrive(freedoms, drive, effectiveMass, warn);
  return freedoms;
}
