import { NONE, pathTo, TrunnionError, type Vec3, vec3 } from "@trunnion/core";
import { checkIndices, checkLength } from "@trunnion/points";
import { weld } from "@trunnion/shapes";
import type { Cloth } from "./description.js";

/** Vertices closer than this share of the mesh's size are one. Exporters round to 32 bits. */
const WELD_SHARE = 1e-6;

/** A triangle whose height is below this share of its longest side has no area to speak of. */
const SLIVER = 1e-5;

/** An edge from `a` to `b`, and the far corners of the first two triangles on it. `d` is `NONE` on a rim. */
export interface Edge {
  readonly a: number;
  readonly b: number;
  readonly c: number;
  d: number;
  /** Of all the triangles on it. */
  area: number;
}

/** A cloth's mesh at rest, with split vertices joined and without the triangles that have no area. */
export class Sheet {
  readonly rest: Float64Array;
  /** For each vertex, the one that stands for it. */
  readonly leaders: Int32Array;
  /** Three leaders for each triangle. */
  readonly triangles: number[] = [];
  /** For each triangle, which of its corners and edges no earlier one has, as in the table of triangles. */
  readonly owns: number[] = [];
  readonly triangleAreas: number[] = [];
  readonly edges: Edge[] = [];
  /** A third of the area of the triangles round each vertex. */
  readonly areas: Float64Array;

  constructor(cloth: Cloth, path: string) {
    const { vertices, indices } = cloth;
    const count = vertices.length / 3;
    checkIndices(indices, count, pathTo(path, "indices"));
    this.rest = vertices;
    this.leaders = leadersOf(cloth, pathTo(path, "welds"));
    this.areas = new Float64Array(count);
    const known = new Map<number, Edge>();
    for (let i = 0; i < indices.length; i += 3) {
      const corners = [0, 1, 2].map((k) => this.leaders[indices[i + k]]);
      const [ab, ac] = [this.offset(corners[0], corners[1]), this.offset(corners[0], corners[2])];
      const area = vec3.length(vec3.cross(ab, ac)) / 2;
      if (!(area > SLIVER * Math.max(vec3.dot(ab, ab), vec3.dot(ac, ac), 1e-12))) continue;
      let owns = 0;
      for (let k = 0; k < 3; k++) {
        const a = corners[k];
        const b = corners[(k + 1) % 3];
        const c = corners[(k + 2) % 3];
        const key = Math.min(a, b) * count + Math.max(a, b);
        const edge = known.get(key);
        owns |= (this.areas[a] === 0 ? 1 << k : 0) | (edge ? 0 : 8 << k);
        this.areas[a] += area / 3;
        if (edge) {
          edge.area += area;
          if (edge.d === NONE && c !== edge.c) edge.d = c;
        } else {
          this.edges.push({ a, b, c, d: NONE, area });
          known.set(key, this.edges[this.edges.length - 1]);
        }
      }
      this.triangles.push(...corners);
      this.owns.push(owns);
      this.triangleAreas.push(area);
    }
    if (this.owns.length === 0) {
      throw new TrunnionError("invalid-value", pathTo(path, "indices"), "a cloth needs a triangle that has area");
    }
  }

  offset(from: number, to: number): Vec3 {
    const { rest } = this;
    return [
      rest[3 * to] - rest[3 * from],
      rest[3 * to + 1] - rest[3 * from + 1],
      rest[3 * to + 2] - rest[3 * from + 2],
    ];
  }

  distance(from: number, to: number): number {
    return vec3.length(this.offset(from, to));
  }

  /** The cotangent of the angle at `corner`. */
  cotangent(corner: number, first: number, second: number): number {
    const u = this.offset(corner, first);
    const w = this.offset(corner, second);
    return vec3.dot(u, w) / vec3.length(vec3.cross(u, w));
  }
}

export function leadersOf({ vertices, welds }: Cloth, path: string): Int32Array {
  if (!welds) {
    const size = vertices.reduce((most, x, i) => Math.max(most, Math.abs(x - vertices[i % 3])), 1e-6);
    return weld(vertices, WELD_SHARE * size);
  }
  checkLength(welds, vertices.length / 3, path);
  checkIndices(welds, welds.length, path);
  const stray = welds.findIndex((leader) => welds[leader] !== leader);
  if (stray < 0) return Int32Array.from(welds);
  throw new TrunnionError("invalid-value", pathTo(path, stray), "must name a vertex that is joined to itself");
}
