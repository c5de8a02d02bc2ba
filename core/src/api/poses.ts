import { TrunnionError } from "../errors.js";
import { isList } from "../input/numbers.js";
import { fields, parse } from "../input/schema.js";
import { quote } from "../input/suggest.js";
import type { Kernel } from "../kernel.js";
import { rotateInto } from "../math/vector.js";
import { BodyFlag } from "../state/bodies.js";
import { poseAt } from "../step/arrival.js";
import { seatOf } from "./entry.js";

/** An array that numbers can be written to. */
export interface NumberSink {
  readonly length: number;
  [index: number]: number;
}

const FRACTION = fields.between(0, 1);

function checkLength(array: unknown, length: number, path: string): void {
  if (isList(array) && array.length >= length) return;
  throw new TrunnionError("invalid-value", path, `expected room for ${length} numbers, got ${quote(array)}`);
}

export function readPoses(kernel: Kernel, out: NumberSink, alpha: number, ids: NumberSink | undefined): void {
  const { all } = kernel.bodies;
  checkLength(out, 7 * all.length, "out");
  if (ids !== undefined) checkLength(ids, all.length, "ids");
  const blends = parse(FRACTION, alpha, "alpha") < 1;
  const bodies = kernel.state.bodies.columns;
  const { position, rotation, localCenter, flags, id } = bodies;
  const pose = new Float64Array(10);
  for (let index = 0; index < all.length; index++) {
    const { row } = seatOf(all[index]);
    const at = 7 * index;
    if (ids) ids[index] = id[row];
    if (blends && flags[row] & BodyFlag.awake) {
      // The centre of mass moves in a line, and the origin swings round it.
      poseAt(bodies, row, alpha, pose, 0, pose, 3);
      rotateInto(pose, 3, localCenter[3 * row], localCenter[3 * row + 1], localCenter[3 * row + 2], pose, 7);
      for (let i = 0; i < 7; i++) out[at + i] = i < 3 ? pose[i] - pose[7 + i] : pose[i];
    } else {
      for (let i = 0; i < 3; i++) out[at + i] = position[3 * row + i];
      for (let i = 0; i < 4; i++) out[at + 3 + i] = rotation[4 * row + i];
    }
  }
}
