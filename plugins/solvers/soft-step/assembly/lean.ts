// Keeps tall stacks from buckling.
//
// A column that leans is pulled further over by its weight, and a few sweeps of Gauss-Seidel cannot carry the answering
// torque up from the floor fast enough: 20 cubes would fall. Box3D and Rapier stand because they recycle a contact's
// arms. This does the same under any narrow phase. Until a body has turned from its `stance` by more than a
// tolerance, the arms of its face contacts are turned back, so that such a slight lean makes no torque.
import { choose, splat } from "@trunnion/simd/lanes";
import { temporary } from "@trunnion/simd/temporaries";
import { where } from "@trunnion/simd/wide-numbers";
import { Records } from "@trunnion/simd/wide-records";
import { Quat } from "@trunnion/simd/wide-vectors";
import { marks, movers, stances } from "layout";
import { Body, bodyOf } from "./bodies";

/* @inline */ function attach(bodies: Records, rows: Records, lane: i32, place: i32): void {
  const mover = marks.listed(place);
  bodies.setAt(lane, changetype<usize>(bodyOf(mover)));
  rows.setAt(lane, stances.rotationAt(movers.body(mover)));
}

/** Sets the `lean` of some listed movers. One that is past the tolerance takes a new stance, and has none. */
export function measureLeans(begin: i32, end: i32, tolerance: f32): void {
  for (let place = begin; place < end; place += 4) {
    const bodies = temporary<Records>();
    const rows = temporary<Records>();
    attach(bodies, rows, 0, place);
    attach(bodies, rows, 1, min(place + 1, end - 1));
    attach(bodies, rows, 2, min(place + 2, end - 1));
    attach(bodies, rows, 3, min(place + 3, end - 1));
    const rotation = temporary<Quat>();
    const stance = temporary<Quat>();
    bodies.gatherFour(offsetof<Body>("rotation"), rotation);
    rows.gatherFour(0, stance);
    const turn = rotation.compose(stance.conjugate());
    // A row that was never written gives a quaternion of zeros, which fails this test too.
    const slight = turn.dot(turn) < turn.w * turn.w * splat(0.25 * tolerance * tolerance);
    bodies.scatter(offsetof<Body>("lean"), turn * where(slight, turn.w + turn.w));
    rotation.copyWhere(slight, stance);
    rotation.w = choose(slight, stance.w, rotation.w);
    rows.scatterFour(0, rotation);
  }
}
