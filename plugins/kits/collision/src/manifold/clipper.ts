import { LINEAR_SLOP, SPECULATIVE_DISTANCE } from "@trunnion/core";
import type { Axis } from "../convex/axis.js";
import { type Part, PartKind } from "../convex/part.js";
import { Vector } from "../vector.js";
import { Feature } from "./feature.js";
import { Outline } from "./outline.js";
import { type PointSet, pairId } from "./points.js";

/** An axis this near to the normal of a face is that normal, less the error of iterating (cosine). */
const SAME_DIRECTION = 1 - 1e-9;

/** Lines that cross at a sine under this lie along each other. */
const PARALLEL = 0.1;

/** The name of a point that comes straight from the axis. */
const WITNESS = 0x3fffffff;

/**
 * Turns an axis into contact points. The features that two parts turn to each other are clipped as seen along the
 * axis, and the gap at each corner is measured along it too, so faces, edges and lines all go one way.
 */
export class Clipper {
  private readonly featureA = new Feature();
  /** What b turned to a in the last call, unless either was a sphere. */
  readonly featureB = new Feature();
  private readonly outline = new Outline();
  /** Lengths under this make no difference to the contact at hand (m). */
  private tolerance = 0;
  /** The arguments of `joinAt` that would otherwise be boxed. */
  private alongA = 0;
  private alongB = 0;
  private readonly u = new Vector();
  private readonly v = new Vector();
  private readonly w = new Vector();
  private readonly onA = new Vector();
  private readonly onB = new Vector();

  /** Fills `out` with the points within the speculative distance. None is deeper than the axis says. */
  build(a: Part, b: Part, axis: Axis, out: PointSet): void {
    const normal = out.clear().normal.copy(axis.normal);
    this.tolerance = Math.min(0.1 * LINEAR_SLOP, 2e-3 * a.innerRadius, 2e-3 * b.innerRadius);
    if (a.kind !== PartKind.sphere && b.kind !== PartKind.sphere) {
      const featureA = this.featureA.find(a, normal, 1);
      const featureB = this.featureB.find(b, normal, -1);
      if (featureA.flat && featureA.normal.dot(normal) > SAME_DIRECTION) normal.copy(featureA.normal);
      else if (featureB.flat && featureB.normal.dot(normal) < -SAME_DIRECTION) normal.scaled(featureB.normal, -1);
      if (!featureA.flat && !featureB.flat) this.joinLines(a, b, axis, out);
      else if (this.isWindow(a, b)) this.clip(featureB, featureA, 1, b, axis, out);
      else this.clip(featureA, featureB, -1, a, axis, out);
    }
    if (!axis.witnessed || (out.count > 0 && out.deepestPoint().separation <= axis.separation + this.tolerance)) return;
    out.ordered = false;
    const point = out.push();
    point.position.along(axis.point, normal, axis.separation / 2);
    point.separation = axis.separation;
    point.id = WITNESS;
  }

  /** Whether a's feature clips b's. A cap that clips is a true circle, so the larger of two features should. */
  private isWindow(a: Part, b: Part): boolean {
    const { featureA, featureB } = this;
    if (!featureA.flat || !featureB.flat) return featureA.flat;
    if (featureB.radius > 0) return featureB.radius <= (featureA.radius > 0 ? featureA.radius : a.outerRadius);
    return featureA.radius === 0 || featureA.radius > b.outerRadius;
  }

  private clip(subject: Feature, window: Feature, sign: number, { rounding }: Part, axis: Axis, out: PointSet): void {
    const { outline } = this;
    const direction = this.u.scaled(out.normal, sign);
    outline.tolerance = this.tolerance;
    outline.clip(subject, window, direction);
    out.ordered = window.radius === 0;
    const secant = 1 / direction.dot(window.normal);
    for (let i = 0; i < outline.count; i++) {
      const { position, id } = outline.corners[i];
      const gap = secant * position.above(window.center, window.normal) - rounding;
      if (gap > SPECULATIVE_DISTANCE) continue;
      const point = out.push();
      point.separation = Math.max(gap, axis.separation);
      point.position.along(position, direction, -rounding - point.separation / 2);
      point.id = sign > 0 ? id : id ^ 0x20000000;
    }
  }

  /** Two lines touch at both ends of the stretch that they share, or else where they cross. */
  private joinLines(a: Part, b: Part, axis: Axis, out: PointSet): void {
    const { featureA, featureB, tolerance } = this;
    const { normal } = out;
    const startA = featureA.corners[0];
    const startB = featureB.corners[0];
    // The shadows of the lines, and of the step from one to the other.
    const u = flatten(this.u.difference(featureA.corners[1], startA), normal);
    const v = flatten(this.v.difference(featureB.corners[1], startB), normal);
    const w = flatten(this.w.difference(startB, startA), normal);
    const uu = u.dot(u);
    const uv = u.dot(v);
    const vv = v.dot(v);
    if (Math.min(uu, vv) <= tolerance * tolerance) return;
    const uw = u.dot(w);
    const vw = v.dot(w);
    const determinant = uu * vv - uv * uv;
    const parallel = determinant < PARALLEL * PARALLEL * uu * vv;
    if (!parallel && axis.witnessed) return;
    const first = parallel ? Math.max(0, Math.min(uw, uw + uv) / uu) : (uw * vv - vw * uv) / determinant;
    const last = parallel ? Math.min(1, Math.max(uw, uw + uv) / uu) : first;
    if (first > last || first < 0 || last > 1) return;
    const ends = (last - first) * Math.sqrt(uu) > tolerance ? 2 : 1;
    for (let end = 0; end < ends; end++) {
      const s = end === 0 ? first : last;
      this.alongA = s;
      this.alongB = (s * uv - vw) / vv;
      this.joinAt(a, b, end, axis, out);
    }
  }

  /** Adds the point between two lines at the shares `alongA` and `alongB` of their lengths. */
  private joinAt(a: Part, b: Part, end: number, axis: Axis, out: PointSet): void {
    const { featureA, featureB, onA, onB, tolerance } = this;
    const { normal } = out;
    onA.between(featureA.corners[0], featureA.corners[1], this.alongA);
    onB.between(featureB.corners[0], featureB.corners[1], Math.min(Math.max(this.alongB, 0), 1));
    const { x, y, z } = this.w.difference(onB, onA);
    const height = x * normal.x + y * normal.y + z * normal.z;
    const aside = x * x + y * y + z * z - height * height;
    const curvature = girth(a) + girth(b);
    // Where the lines have drifted apart sideways, round surfaces have fallen away by the sagitta.
    const sagitta = aside <= tolerance * tolerance ? 0 : aside / (2 * curvature);
    const gap = height + sagitta - a.rounding - b.rounding;
    if (gap > SPECULATIVE_DISTANCE) return;
    const point = out.push();
    const share = curvature > 0 ? girth(a) / curvature : 0.5;
    point.separation = Math.max(gap, axis.separation);
    const rise = a.rounding + point.separation / 2 - share * height;
    point.position.x = onA.x + share * x + rise * normal.x;
    point.position.y = onA.y + share * y + rise * normal.y;
    point.position.z = onA.z + share * z + rise * normal.z;
    point.id = pairId(featureA.ids[end], featureB.ids[0]);
  }
}

const flatten = (vector: Vector, normal: Vector): Vector => vector.along(vector, normal, -vector.dot(normal));

/** The radius of the surface across a part's line: zero for an edge. */
const girth = (part: Part): number => (part.kind >= PartKind.box ? 0 : part.rounding + part.size.x);
