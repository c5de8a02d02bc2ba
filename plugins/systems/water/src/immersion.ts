import { rotateInto, type Vec3 } from "@trunnion/core";
import type { Skin } from "./skins.js";

/** A plane of water. A point `p` is `level - normal · p` deep in it, and `normal` has 1 along the vertical. */
export interface Waterline {
  readonly normal: Vec3;
  readonly level: number;
}

/** Cuts one skin at a time by planes of water. Places are in world axes, from its body's centre of mass. */
export class Immersion {
  /** Of the part that was last found under water. */
  volume = 0;
  readonly center: Vec3 = [0, 0, 0];
  /** The triangles of that part of the skin, with nine numbers each. */
  wet = new Float64Array(0);
  wetCount = 0;
  /** The depth of the skin's highest vertex. Negative above the water. */
  cover = 0;
  private indices: Uint32Array = new Uint32Array(0);
  private vertexCount = 0;
  private points = new Float64Array(0);
  private depths = new Float64Array(0);

  place({ vertices, indices }: Skin, rotation: Float64Array, offset: Vec3): void {
    if (vertices.length > this.points.length) {
      this.points = new Float64Array(vertices.length);
      this.depths = new Float64Array(vertices.length / 3);
    }
    if (6 * indices.length > this.wet.length) this.wet = new Float64Array(6 * indices.length);
    const { points } = this;
    for (let at = 0; at < vertices.length; at += 3) {
      rotateInto(rotation, 0, vertices[at], vertices[at + 1], vertices[at + 2], points, at);
      for (let axis = 0; axis < 3; axis++) points[at + axis] += offset[axis];
    }
    this.vertexCount = vertices.length / 3;
    this.indices = indices;
  }

  cut({ normal, level }: Waterline): void {
    const { points, depths, indices, wet } = this;
    const [nx, ny, nz] = normal;
    let cover = Infinity;
    for (let vertex = 0; vertex < this.vertexCount; vertex++) {
      depths[vertex] = level - nx * points[3 * vertex] - ny * points[3 * vertex + 1] - nz * points[3 * vertex + 2];
      if (depths[vertex] < cover) cover = depths[vertex];
    }
    this.cover = cover;
    let end = 0;
    for (let at = 0; at < indices.length; at += 3) {
      const a = indices[at];
      const b = indices[at + 1];
      const c = indices[at + 2];
      if (!(depths[a] > 0 || depths[b] > 0 || depths[c] > 0)) continue;
      const start = end;
      end = this.follow(c, a, this.follow(b, c, this.follow(a, b, end)));
      if (end - start < 12) continue;
      // Of four corners, the first, the third and the fourth make a second triangle.
      for (let axis = 0; axis < 3; axis++) {
        wet[end + axis] = wet[start + axis];
        wet[end + 3 + axis] = wet[start + 6 + axis];
      }
      end += 6;
    }
    this.wetCount = end / 9;
    const scale = level / (nx * nx + ny * ny + nz * nz);
    this.measure(scale * nx, scale * ny, scale * nz);
  }

  /** Writes the wet corners along an edge, without its last, and returns the end of what is written. */
  private follow(from: number, to: number, at: number): number {
    const { points, depths, wet } = this;
    let end = at;
    if (depths[from] > 0) {
      wet[end++] = points[3 * from];
      wet[end++] = points[3 * from + 1];
      wet[end++] = points[3 * from + 2];
    }
    if (depths[from] > 0 === depths[to] > 0) return end;
    const share = depths[from] / (depths[from] - depths[to]);
    for (let axis = 0; axis < 3; axis++) {
      wet[end++] = points[3 * from + axis] + share * (points[3 * to + axis] - points[3 * from + axis]);
    }
    return end;
  }

  /** Sums tetrahedra from a point of the plane, so that the cut itself adds none. */
  private measure(ox: number, oy: number, oz: number): void {
    const { wet, center } = this;
    let sum = 0;
    let x = 0;
    let y = 0;
    let z = 0;
    for (let at = 0; at < 9 * this.wetCount; at += 9) {
      const ax = wet[at] - ox;
      const ay = wet[at + 1] - oy;
      const az = wet[at + 2] - oz;
      const bx = wet[at + 3] - ox;
      const by = wet[at + 4] - oy;
      const bz = wet[at + 5] - oz;
      const cx = wet[at + 6] - ox;
      const cy = wet[at + 7] - oy;
      const cz = wet[at + 8] - oz;
      const six = ax * (by * cz - bz * cy) + ay * (bz * cx - bx * cz) + az * (bx * cy - by * cx);
      sum += six;
      x += six * (ax + bx + cx);
      y += six * (ay + by + cy);
      z += six * (az + bz + cz);
    }
    this.volume = Math.max(0, sum / 6);
    const scale = sum > 0 ? 1 / (4 * sum) : 0;
    center[0] = ox + scale * x;
    center[1] = oy + scale * y;
    center[2] = oz + scale * z;
  }
}
