// Joints are relaxed at the poses that the integrator has yet to turn the bodies to, so the solver turns its own copies.

import { temporary } from "@trunnion/simd/temporaries";
import { Records } from "@trunnion/simd/wide-records";
import { Quat, rotationBy, Vec3 } from "@trunnion/simd/wide-vectors";
import { marks } from "layout";
import { Body, bodyOf } from "./bodies";

/* @inline */ function jointedAt(index: i32): usize {
  return changetype<usize>(bodyOf(marks.listed(index)));
}

/** Turns each body with a joint by the rotation vector of this substep. */
export function turnJointed(begin: i32, end: i32): void {
  for (let i = begin; i < end; i += 4) {
    const lanes = temporary<Records>();
    lanes.first = jointedAt(i);
    lanes.second = jointedAt(min(i + 1, end - 1));
    lanes.third = jointedAt(min(i + 2, end - 1));
    lanes.fourth = jointedAt(min(i + 3, end - 1));
    const turn = temporary<Vec3>();
    const rotation = temporary<Quat>();
    lanes.gather(offsetof<Body>("turn"), turn);
    lanes.gatherFour(offsetof<Body>("rotation"), rotation);

    const turned = rotationBy(turn).compose(rotation);
    turned.normalise();
    lanes.scatterFour(offsetof<Body>("rotation"), turned);
  }
}
