import type { Quat, Vec3 } from "@trunnion/core";
import type { Pose } from "../file/placement.js";
import type { Budget } from "./budget.js";

/** A position and a rotation. */
const POSE = 7;

/** The poses of a node. Of a run of equal ones only the ends are kept, so a sleeping body costs nothing. */
export class PoseTrack {
  readonly frames: number[] = [];
  private values = new Float32Array(2 * POSE);

  constructor(private readonly budget: Budget) {}

  push(frame: number, { position, rotation }: Pose): void {
    const key = this.frames.length;
    const at = POSE * key;
    if (at === this.values.length) {
      const grown = new Float32Array(2 * at);
      grown.set(this.values);
      this.values = grown;
    }
    const { values } = this;
    // A rotation and its negative are one, but not every player takes the short way between two keys.
    let agreement = 0;
    for (let k = 0; key > 0 && k < 4; k++) agreement += rotation[k] * values[at - 4 + k];
    for (let k = 0; k < 3; k++) values[at + k] = position[k];
    for (let k = 0; k < 4; k++) values[at + 3 + k] = agreement < 0 ? -rotation[k] : rotation[k];
    if (key >= 2 && this.repeats(key) && this.repeats(key - 1)) this.frames[key - 1] = frame;
    else {
      this.budget.spend(4 * (POSE + 1));
      this.frames.push(frame);
    }
  }

  get moves(): boolean {
    return this.frames.length > 2 || (this.frames.length === 2 && !this.repeats(1));
  }

  get first(): Pose {
    return { position: [...this.values.subarray(0, 3)] as Vec3, rotation: [...this.values.subarray(3, POSE)] as Quat };
  }

  /** The positions or the rotations of all the keys. */
  column(path: "translation" | "rotation"): Float32Array {
    const [start, width] = path === "translation" ? [0, 3] : [3, 4];
    const column = new Float32Array(width * this.frames.length);
    for (let at = 0; at < column.length; at++)
      column[at] = this.values[POSE * Math.floor(at / width) + start + (at % width)];
    return column;
  }

  private repeats(key: number): boolean {
    for (let at = POSE * key; at < POSE * (key + 1); at++) if (this.values[at] !== this.values[at - POSE]) return false;
    return true;
  }
}

/** The frames in which something is there. */
export class Presence {
  /** The first frame of each stay, and the frame after its last. */
  readonly ends: number[] = [];

  mark(frame: number): void {
    const { ends } = this;
    if (ends.at(-1) === frame) ends[ends.length - 1] = frame + 1;
    else ends.push(frame, frame + 1);
  }

  isWhole(frames: number): boolean {
    return this.ends[0] === 0 && this.ends[1] === frames;
  }
}
