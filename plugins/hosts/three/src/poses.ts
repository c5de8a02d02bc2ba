import type { Body, World } from "@trunnion/core";
import { type Matrix4, Quaternion, Vector3 } from "three";

/** Finds an id in an array of them. It indexes the array again only when an answer proves stale. */
export class IdIndex {
  private readonly places = new Map<number, number>();

  /** The place of `id` among the first `count` of `ids`, or -1. */
  find(ids: Uint32Array, count: number, id: number): number {
    const place = this.places.get(id);
    if (place !== undefined && place < count && ids[place] === id) return place;
    this.places.clear();
    for (let at = 0; at < count; at++) this.places.set(ids[at], at);
    return this.places.get(id) ?? -1;
  }
}

const position = new Vector3();
const rotation = new Quaternion();
const UNSCALED = new Vector3(1, 1, 1);

/** The matrix of the position and rotation that start at `poses[at]`. */
export function poseMatrix(poses: Float64Array, at: number, out: Matrix4, scale = UNSCALED): Matrix4 {
  return out.compose(position.fromArray(poses, at), rotation.fromArray(poses, at + 3), scale);
}

/** The interpolated poses of a world's bodies, read in one call. */
export class Poses {
  private numbers = new Float64Array(0);
  private ids = new Uint32Array(0);
  private count = 0;
  private readonly index = new IdIndex();

  constructor(private readonly world: World) {}

  read(alpha: number): void {
    this.count = this.world.bodies.length;
    if (this.ids.length < this.count) {
      this.ids = new Uint32Array(2 * this.count);
      this.numbers = new Float64Array(7 * this.ids.length);
    }
    this.world.readPoses(this.numbers, alpha, this.ids);
  }

  /** Of a body that was in the world at the last `read`. */
  matrix(body: Pick<Body, "id">, out: Matrix4, scale?: Vector3): Matrix4 {
    return poseMatrix(this.numbers, 7 * this.index.find(this.ids, this.count, body.id), out, scale);
  }
}
