import { LINEAR_SLOP, type ShapeLibrary, type State } from "@trunnion/core";
import { type Geometry, type Surface, Triangle } from "@trunnion/shapes";
import { Part, PartKind } from "../convex/part.js";
import { Frame } from "../frame.js";
import { comesFirst, isSurface } from "../shape-collider.js";
import { Facet } from "../surfaces/facet.js";
import { pointBehind } from "../surfaces/surface-on-surface.js";
import { TriangleList } from "../surfaces/triangle-list.js";
import { Vector } from "../vector.js";
import { Advancement } from "./advancement.js";
import type { Path } from "./path.js";

/** Half a shape's inner radius, but for a thin one more than the depth at which it rests. */
function allowanceOf(shape: Geometry, path: Path): number {
  if (!path.moving || shape.type === "plane") return Infinity;
  const resting = 1.5 * LINEAR_SLOP;
  return Math.max(0.5 * shape.innerRadius, shape.concave ? resting : Math.min(0.9 * shape.innerRadius, resting));
}

/** The time of impact of any two colliders, part by part. */
export class TimeOfImpact {
  private readonly pair = new Advancement();
  private readonly facetA = new Facet();
  private readonly facetB = new Facet();
  private readonly listB = new TriangleList();
  private readonly listA = new TriangleList();
  private readonly core = new Triangle();
  /** Part b as seen from a, at the start and the end of the step. */
  private readonly ends = [new Part(), new Part()];
  private readonly frame = new Frame();
  private readonly box = new Float64Array(6);
  private readonly origin = new Float64Array(3);
  private readonly direction = new Float64Array(3);
  private readonly extent = new Float64Array(3);
  private readonly u = new Vector();
  private readonly v = new Vector();
  private a!: Geometry;
  private b!: Geometry;
  private limit = 1;
  private earliest = Infinity;
  /** How far any point of b may be from its chord, as seen from a (m). */
  private bow = 0;

  constructor(
    private readonly state: State,
    private readonly library: ShapeLibrary,
  ) {}

  find(colliderA: number, colliderB: number, target: number, limit: number): number {
    const { state, pair, ends } = this;
    const { pathA, pathB } = pair;
    const shapeA = this.library.rows[state.colliders.columns.shape[colliderA]] as Geometry;
    const shapeB = this.library.rows[state.colliders.columns.shape[colliderB]] as Geometry;
    const swapped = comesFirst(shapeB, shapeA);
    const a = swapped ? shapeB : shapeA;
    const b = swapped ? shapeA : shapeB;
    pathA.load(state, swapped ? colliderB : colliderA);
    pathB.load(state, swapped ? colliderA : colliderB);
    if ((!pathA.moving && !pathB.moving) || (a.type === "plane" && b.type === "plane")) return Infinity;
    pathA.start.difference(pathA.start, pathB.start);
    pathB.start.set(0, 0, 0);
    if (a.type === "plane") this.boundPlaneLever(pathA, pathB, colliderA, colliderB);
    if (b.type === "plane") this.boundPlaneLever(pathB, pathA, colliderA, colliderB);
    pair.target = target;
    pair.allowance = Math.min(allowanceOf(a, pathA), allowanceOf(b, pathB));
    if (pair.allowance === Infinity) pair.allowance = LINEAR_SLOP;
    if (!isSurface(b)) pair.partB.setShape(b);
    if (!isSurface(a)) {
      pair.partA.setShape(a);
      return pair.impact(limit);
    }

    this.a = a;
    this.b = b;
    this.limit = limit;
    this.earliest = Infinity;
    for (let t = 0; t < 2; t++) {
      ends[t].frame.relative(pathB.place(t, ends[t].frame), pathA.place(t, this.frame));
      if (!isSurface(b)) ends[t].setShape(b);
    }
    const spin = pathA.spin.length();
    const speed = this.u.difference(pathA.travel, pathB.travel).length() + pathB.lever * pathB.spin.length();
    // Seen from a turning frame, a point that ends within reach feels centrifugal and Coriolis accelerations.
    this.bow = pathB.bow + pathA.bow + (spin * spin * speed) / 6 + (spin * speed) / 4;
    const travel = speed + pathA.lever * spin + target;
    if (isSurface(b)) this.sweepSurface(a, b, travel);
    else if (b.type !== "plane") this.sweepPart(a);
    else {
      const { indices, count } = this.listA.nearPart(a, ends[0], travel);
      for (let i = 0; i < count; i++) this.visit(indices[i]);
    }
    return this.earliest;
  }

  /** A half-space reaches without end, but turns against its partner only where that is. */
  private boundPlaneLever(plane: Path, other: Path, colliderA: number, colliderB: number): void {
    if (!plane.moving) return;
    const { body } = this.state.colliders.columns;
    const { reach } = this.state.bodies.columns;
    const apart = this.u.difference(plane.start, other.start).length() + plane.travel.length() + other.travel.length();
    plane.lever = apart + Math.min(reach[body[colliderA]], reach[body[colliderB]]);
    plane.bow = (plane.lever * plane.spin.dot(plane.spin)) / 6;
  }

  private sweepSurface(a: Surface, b: Surface, travel: number): void {
    const { pair, ends, frame } = this;
    frame.relative(pair.pathA.place(0, frame), pair.pathB.place(0, pair.partB.frame));
    const { indices, count } = this.listB.nearSurface(b, a, frame, travel);
    for (let i = 0; i < count; i++) {
      const { triangle } = this.facetB.load(b, indices[i]);
      ends[0].setTriangle(triangle);
      ends[1].setTriangle(triangle);
      this.sweepPart(a);
    }
  }

  /** Visits the triangles that the box of part b meets on its way. */
  private sweepPart(surface: Surface): void {
    const { box, origin, direction, extent, ends, u } = this;
    const padding = this.bow + 2 * this.pair.target;
    ends[0].bound(padding, box);
    for (let i = 0; i < 3; i++) {
      origin[i] = (box[3 + i] + box[i]) / 2;
      extent[i] = (box[3 + i] - box[i]) / 2;
    }
    ends[1].bound(padding, box);
    for (let i = 0; i < 3; i++) {
      direction[i] = (box[3 + i] + box[i]) / 2 - origin[i];
      extent[i] = Math.max(extent[i], (box[3 + i] - box[i]) / 2);
    }
    const distance = u.read(direction, 0).length();
    (distance > 0 ? u.normalize() : u.set(1, 0, 0)).write(direction, 0);
    const { indices, count } = this.listA.alongRay(surface, origin, direction, extent, distance);
    for (let i = 0; i < count; i++) this.visit(indices[i]);
  }

  private visit(index: number): void {
    const { pair, b } = this;
    const a = this.a as Surface;
    const facet = this.facetA.load(a, index);
    if (this.staysClear(facet, a.solid && !b.concave)) return;
    pair.partA.setTriangle(facet.triangle);
    if (isSurface(b)) pair.partB.setTriangle(this.facetB.triangle);
    const limit = Math.min(this.limit, this.earliest);
    let time = pair.impact(limit);
    if (time === Infinity && pair.firstTouch > 0 && pair.firstTouch <= limit) {
      // A small triangle never gets deep into anything thin, so ask whether the body behind it would follow.
      const flying = isSurface(b) && pair.pathB.moving;
      const follows = flying
        ? this.bodyFollows(b, this.facetB, pair.partB)
        : pair.pathA.moving && this.bodyFollows(a, facet, pair.partA);
      if (follows) time = pair.firstTouch;
    }
    this.earliest = Math.min(this.earliest, time);
  }

  /** Whether part b keeps to one side of the triangle's plane, or starts behind one that has only a front. */
  private staysClear(facet: Facet, oneSided: boolean): boolean {
    const start = this.ends[0];
    if (start.kind === PartKind.plane) return false;
    if (facet.height(start.center(this.u)) < 0) {
      if (oneSided) return true;
      facet.flip();
    }
    const level = facet.corners[0].dot(facet.normal);
    const first = -start.reach(facet.normal, -1) - level;
    const last = -this.ends[1].reach(facet.normal, -1) - level;
    return Math.min(first, last) - this.bow > -Math.min(LINEAR_SLOP, this.pair.allowance);
  }

  private bodyFollows(surface: Surface, facet: Facet, part: Part): boolean {
    const point = pointBehind(surface, part, this.u.read(facet.triangle.normal, 0), this.v);
    for (let at = 0; at < 9; at += 3) point.write(this.core.corners, at);
    part.setTriangle(this.core);
    return this.pair.approaches(this.pair.allowance / 4);
  }
}
