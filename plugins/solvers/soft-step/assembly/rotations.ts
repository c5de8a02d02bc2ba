// Joints are relaxed at the poses that the integrator has yet to turn the bodies to, so the solver turns its own copies.

import { temporary } from "@trunnion/simd/temporaries";
import { Records } from "@trunnion/simd/wide-records";
import { Quat, rotationBy, Vec3 } from "@trunnion/simd/wide-vectors";
import { marks } from "layout";
import { Body, bodyOf } from "./bodies";
import { Step } from "./step";

/** Turns each body with a joint by the rotation vector of this substep. */
export function turnJointed(step: Step): void {
  for (let i = 0, end = step.jointedCount; i < end; i += 4) {
    step.reset();
    const lanes = temporary<Records>();
    for (let lane = 0; lane < 4; lane++)
      lanes.setAt(lane, changetype<usize>(bodyOf(marks.jointed(min(i + lane, end - 1)))));
    const turn = temporary<Vec3>();
    const rotation = temporary<Quat>();
    lanes.gather(offsetof<Body>("turn"), turn);
    lanes.gatherFour(offsetof<Body>("rotation"), rotation);

    const turned = rotationBy(turn).compose(rotation);
    turned.normalise();
    lanes.scatterFour(offsetof<Body>("rotation"), turned);
  }
}
