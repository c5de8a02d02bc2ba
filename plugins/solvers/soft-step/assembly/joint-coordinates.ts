// The coordinates of a joint and their gradients, at the solver's present poses. `JointAxis` defines them.

import { choose, max4, splat } from "@trunnion/simd/lanes";
import { temporary } from "@trunnion/simd/temporaries";
import { atan2, where, wrapAngle, zero4 } from "@trunnion/simd/wide-numbers";
import { Quat, Vec3 } from "@trunnion/simd/wide-vectors";
import { JointAxis, SPIN_AXIS } from "layout";
import { Joint, Row } from "./joint";
import { Use } from "./signature";

/** A length or a sine below this gives no direction. */
const DEGENERATE: f32 = 1e-9;

/** Keeps gradients finite at a swing of half a turn, where the twist and the swing's axis have no meaning. */
const NEAR_POLE: f32 = 1e-3;

const SWINGS: u32 = (6 << JointAxis.angular) | (1 << JointAxis.swing);

/** A turn by `angle` about (0, y, z). */
@unmanaged
class Swing {
  angle: v128;
  sine: v128;
  y: v128;
  z: v128;
}

/* @inline */ function setLinear(joint: Joint, row: Row, direction: Vec3): void {
  row.value = joint.offset.dot(direction);
  row.wrench.linear.copy(direction);
  row.wrench.angular.clear();
}

/* @inline */ function setAngular(row: Row, axis: Vec3): void {
  row.wrench.linear.clear();
  row.wrench.angular.copy(axis);
}

/** `x` is the X axis of frame b, in frame a. */
/* @inline */ function measureSwing(swing: Swing, x: Vec3): void {
  const sine = f32x4.sqrt(x.y * x.y + x.z * x.z);
  const swung = sine > splat(DEGENERATE);
  const inverse = splat(1) / sine;
  swing.sine = sine;
  swing.angle = atan2(sine, x.x);
  swing.y = choose(swung, -x.z * inverse, splat(1));
  swing.z = where(swung, x.y * inverse);
}

/** A part of the swing's rotation vector changes with the angle, and as the axis goes round. */
/* @inline */ function measureLean(row: Row, swing: Swing, x: Vec3, alongX: Vec3, alongY: Vec3, alongZ: Vec3): void {
  const isY = row.axis === JointAxis.angular + 1;
  const angle = swing.angle;
  const part = isY ? swing.y : swing.z;
  const stretch = choose(angle > splat(NEAR_POLE), angle / max4(swing.sine, splat(NEAR_POLE)), splat(1));
  const round = stretch * (isY ? -swing.z : swing.y);
  const axis = alongX * (round * swing.sine);
  axis.addScaled(alongY, part * swing.y - round * x.x * swing.z);
  axis.addScaled(alongZ, part * swing.z + round * x.x * swing.y);
  row.value = angle * part;
  setAngular(row, axis);
}

/** A part of the shortest turn from the target. */
/* @inline */ function spinFromTarget(joint: Joint, relative: Quat, k: i32): v128 {
  const turn = relative.compose(joint.target.conjugate());
  const sine = max4(turn.length(), splat(DEGENERATE));
  const half = atan2(sine, f32x4.abs(turn.w));
  return (choose(turn.w < zero4(), splat(-2), splat(2)) * half * (k === 0 ? turn.x : k === 1 ? turn.y : turn.z)) / sine;
}

/** Sets the `value`, `error` and `wrench` of each row. `frame` is the rotation of frame a, and `q` that of b in it. */
/* @inline */ export function measureRows(joint: Joint, frame: Quat, q: Quat): void {
  const alongX = frame.axisX();
  const alongY = frame.axisY();
  const alongZ = alongX.cross(alongY);
  const x = q.axisX();
  const swing = temporary<Swing>();
  swing.angle = swing.sine = swing.y = swing.z = zero4();
  if (joint.axes & SWINGS) measureSwing(swing, x);
  for (let row = joint.firstRow; joint.owns(row); row = row.next) {
    const axis = row.axis;
    if (axis === JointAxis.angular) {
      const angle = atan2(q.x, q.w);
      row.value = row.value + wrapAngle(angle + angle - row.origin - row.value);
      setAngular(row, alongX + (alongY * x.y + alongZ * x.z) * (splat(1) / max4(splat(1) + x.x, splat(NEAR_POLE))));
    } else if (axis === JointAxis.swing) {
      row.value = swing.angle;
      setAngular(row, alongY * swing.y + alongZ * swing.z);
    } else if ((1 << axis) & SWINGS) {
      measureLean(row, swing, x, alongX, alongY, alongZ);
    } else if (axis === JointAxis.distance) {
      const length = joint.offset.length();
      const direction = joint.offset * (splat(1) / length);
      direction.copyWhere(v128.not(length > splat(DEGENERATE)), alongX);
      setLinear(joint, row, direction);
    } else {
      const k = axis < SPIN_AXIS ? axis - JointAxis.linear : axis - SPIN_AXIS;
      const direction = temporary<Vec3>();
      direction.copy(alongX);
      if (k === 1) direction.copy(alongY);
      if (k === 2) direction.copy(alongZ);
      if (axis < SPIN_AXIS) setLinear(joint, row, direction);
      else setAngular(row, direction);
      if (axis >= SPIN_AXIS && row.uses & Use.driven) row.value = spinFromTarget(joint, q, k);
    }
    row.error = row.value - row.lower;
  }
}
