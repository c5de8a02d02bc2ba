import { vec3 } from "@trunnion/core";
import { DISTANCES, POINT_LIMITS, type Ranges } from "@trunnion/points";
import type { Cloth } from "./description.js";
import { leadersOf } from "./sheet.js";

/** A thread that is past its strength. */
export interface Overload {
  readonly a: number;
  readonly b: number;
  readonly strain: number;
}

/**
 * The threads, among a cloth's first `threadCount` constraints, that are strained past `limit`. The worst is first.
 * With `byTension`, only the strain that a thread's tension accounts for counts, and not what the solver left over.
 */
export function findOverloads(
  distances: Ranges<typeof DISTANCES.columns>,
  row: number,
  threadCount: number,
  positions: Float64Array,
  limit: number,
  byTension: boolean,
): Overload[] {
  const { a, b, rest, source, tension, compliance } = distances.columns;
  const found: Overload[] = [];
  for (let bundle = distances.start(row), end = bundle + distances.count(row); bundle < end; bundle++) {
    for (let at = DISTANCES.stride.a * bundle, last = at + 4; at < last; at++) {
      if (source[at] >= threadCount || compliance[at] === Infinity) continue;
      let squared = 0;
      for (let axis = 0; axis < 3; axis++) {
        const offset = positions[3 * a[at] + axis] - positions[3 * b[at] + axis];
        squared += offset * offset;
      }
      const strain = (byTension ? tension[at] * compliance[at] : Math.sqrt(squared) - rest[at]) / rest[at];
      if (strain > limit) found.push({ a: a[at], b: b[at], strain });
    }
  }
  return found.sort((first, second) => second.strain - first.strain);
}

/** Splits points of a cloth across overloaded threads (Müller et al. 2007). No triangle is lost, and so no mass. */
export class Tears {
  /** Each point that split, and the vertices of which copies were added for it. */
  readonly splits: { point: number; copies: number[] }[] = [];
  private readonly indices: Float64Array;
  private readonly leaders: number[];
  /** For each vertex, the one that it was at the start. */
  private readonly origins: number[];
  /** For each point, its places in `indices`. */
  private readonly corners: number[][];
  /** The points next to a split, whose threads it may have relieved. */
  private readonly relieved = new Set<number>();

  constructor(private readonly cloth: Cloth) {
    this.indices = cloth.indices.slice();
    this.leaders = [...leadersOf(cloth, "")];
    this.origins = [...this.leaders.keys()];
    this.corners = this.origins.map(() => []);
    for (const [corner, vertex] of this.indices.entries()) this.corners[this.leaders[vertex]].push(corner);
  }

  tear({ a, b }: Overload): void {
    if (this.relieved.has(a) || this.relieved.has(b)) return;
    if (!this.split(a, b)) this.split(b, a);
  }

  /** The cloth with its new vertices. */
  result(): Cloth {
    const { cloth, origins } = this;
    const grown = (numbers: Float64Array, width: number): Float64Array =>
      new Float64Array(width * origins.length).map(
        (_, i) => numbers[width * origins[Math.floor(i / width)] + (i % width)],
      );
    const { positions, velocities, skin } = cloth;
    return {
      ...cloth,
      vertices: grown(cloth.vertices, 3),
      indices: this.indices,
      welds: Float64Array.from(this.leaders),
      positions: positions && grown(positions, 3),
      velocities: velocities && grown(velocities, 3),
      skin: skin && {
        joints: grown(skin.joints, 4),
        weights: grown(skin.weights, 4),
        maxDistances: grown(skin.maxDistances, 1),
      },
    };
  }

  /** Gives the triangles round `point` that lie towards `other` a point of their own, unless that is all of them. */
  private split(point: number, other: number): boolean {
    const { indices, leaders, origins } = this;
    const restOf = (vertex: number): number[] => vec3.read(this.cloth.vertices, 3 * origins[vertex]);
    const triangleOf = (corner: number): number[] => [0, 1, 2].map((k) => indices[corner - (corner % 3) + k]);
    const direction = vec3.sub(restOf(other), restOf(point));
    const ahead = (vertex: number): number => vec3.dot(vec3.sub(restOf(vertex), restOf(point)), direction);
    const all = this.corners[point];
    const leaving = all.filter((corner) => triangleOf(corner).reduce((sum, vertex) => sum + ahead(vertex), 0) > 0);
    if (leaving.length === 0 || leaving.length === all.length) return false;
    if (origins.length + leaving.length > POINT_LIMITS.points) return false;

    for (const vertex of all.flatMap(triangleOf)) this.relieved.add(leaders[vertex]);
    const copies = [...new Set(leaving.map((corner) => indices[corner]))];
    const first = origins.length;
    for (const corner of leaving) indices[corner] = first + copies.indexOf(indices[corner]);
    origins.push(...copies);
    leaders.push(...copies.map(() => first));
    this.splits.push({ point, copies });
    return true;
  }
}
