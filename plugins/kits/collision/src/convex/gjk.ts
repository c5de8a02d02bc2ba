import { Vector } from "../vector.js";
import type { Axis, AxisFinder } from "./axis.js";
import { Epa } from "./epa.js";
import { type Part, PartKind } from "./part.js";
import { Simplex } from "./simplex.js";

const MAX_ITERATIONS = 64;

/** The error allowed in a distance, as a share of the smaller part's size. */
const ACCURACY = 1e-10;

/** What rounding leaves of a coordinate, with room to spare. */
const ROUNDING = 1e-14;

/**
 * The distance between two convex parts after Gilbert, Johnson and Keerthi (1988), and their depth by the expanding
 * polytope algorithm where their cores overlap. Any two parts may be given, if `b` is no half-space.
 */
export class Gjk implements AxisFinder {
  private readonly simplex = new Simplex();
  private epa: Epa | undefined;
  /** Cores further apart than this are of no interest. As an argument it would be boxed. */
  private limit = 0;
  private readonly u = new Vector();
  private readonly v = new Vector();

  find(a: Part, b: Part, margin: number, axis: Axis): boolean {
    axis.witnessed = true;
    if (a.kind === PartKind.plane) {
      const normal = axis.normal.copy(a.frame.y);
      const height = b.support(normal, -1, axis.point).above(a.frame.origin, normal);
      axis.point.along(axis.point, normal, -height);
      axis.separation = height - b.rounding;
      return axis.separation <= margin;
    }
    if (this.restsOnFace(a, b, 1, axis) || this.restsOnFace(b, a, -1, axis)) return axis.separation <= margin;
    const rounding = a.rounding + b.rounding;
    this.limit = margin + rounding;
    if (!this.compareCores(a, b, axis)) return false;
    // A sphere's centre is a better witness than any that iterating finds.
    if (a.kind === PartKind.sphere) axis.point.copy(a.frame.origin);
    else if (b.kind === PartKind.sphere) axis.point.along(b.frame.origin, axis.normal, -axis.separation);
    axis.separation -= rounding;
    axis.point.along(axis.point, axis.normal, a.rounding);
    return axis.separation <= margin;
  }

  private compareCores(a: Part, b: Part, axis: Axis): boolean {
    const { simplex, limit, u, v } = this;
    const { points, sources, nearest } = simplex;
    v.difference(a.center(v), b.center(u));
    // The products here are written out, since calls to `dot` would not all be inlined and would box their results.
    if (v.x * v.x + v.y * v.y + v.z * v.z === 0) v.y = -ROUNDING;
    let length = Math.sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
    const extent = a.outerRadius + b.outerRadius + Math.sqrt(u.x * u.x + u.y * u.y + u.z * u.z) + length;
    const tolerance = ACCURACY * Math.min(a.outerRadius, b.outerRadius) + ROUNDING * extent;
    let distance = Infinity;
    simplex.count = 0;
    for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
      const last = simplex.count;
      const point = points[last].difference(a.support(v, -1, sources[last]), b.support(v, 1, u));
      const least = (point.x * v.x + point.y * v.y + point.z * v.z) / length;
      if (least > limit) return false;
      if (distance - least <= tolerance) break;
      simplex.count++;
      simplex.solve();
      length = Math.sqrt(simplex.squared);
      // Rounding has the last word once a step brings no progress. The direction is then too poor to prove a gap only
      // if the cores all but touch.
      const stalled = simplex.count < 4 && length >= distance;
      if (simplex.count === 4 && least > 0) break;
      if (simplex.count === 4 || length <= 100 * tolerance || (stalled && least <= 0)) {
        this.epa ??= new Epa();
        this.epa.tolerance = tolerance;
        this.epa.expand(a, b, simplex, axis);
        return true;
      }
      if (stalled) break;
      distance = length;
      v.copy(nearest);
      simplex.witness(axis.point);
    }
    axis.normal.x = -v.x / distance;
    axis.normal.y = -v.y / distance;
    axis.normal.z = -v.z / distance;
    axis.separation = distance;
    return true;
  }

  /**
   * Iterating closes in on a curved rim only slowly, so a cylinder or a cone is first tried against the face of a
   * polyhedron that its centre is furthest above. That face's normal is the answer if the lowest point is over the
   * face or, having sunk in, is nearer to it than to any other.
   */
  private restsOnFace(flat: Part, round: Part, sign: number, axis: Axis): boolean {
    if (round.kind !== PartKind.cylinder && round.kind !== PartKind.cone) return false;
    if (flat.kind !== PartKind.box && flat.kind !== PartKind.hull) return false;
    const { u, v } = this;
    const { planes, frame } = flat;
    frame.pointIn(round.center(u), u);
    let face = 0;
    let greatest = -Infinity;
    for (let at = 0; at < planes.length; at += 4) {
      const height = v.read(planes, at).dot(u) - planes[at + 3];
      if (height > greatest) {
        greatest = height;
        face = at;
      }
    }
    const normal = frame.directionOut(v.read(planes, face), axis.normal);
    frame.pointIn(round.support(normal, -1, axis.point), u);
    const gap = v.dot(u) - planes[face + 3];
    if (gap > 0) u.along(u, v, -gap);
    for (let at = 0; at < planes.length; at += 4) {
      if (at !== face && v.read(planes, at).dot(u) - planes[at + 3] > Math.min(gap, 0)) return false;
    }
    if (sign > 0) axis.point.along(axis.point, normal, -gap);
    normal.scaled(normal, sign);
    axis.separation = gap;
    return true;
  }
}
