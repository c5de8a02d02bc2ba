import { type Hit, NONE } from "@trunnion/core";
import type { Geometry, Surface } from "@trunnion/shapes";
import { Axis } from "./convex/axis.js";
import { Gjk } from "./convex/gjk.js";
import { Part, PartKind } from "./convex/part.js";
import { Frame } from "./frame.js";
import { comesFirst, isSurface } from "./shape-collider.js";
import { Facet } from "./surfaces/facet.js";
import { TriangleList } from "./surfaces/triangle-list.js";
import { Vector } from "./vector.js";

/** Shapes this near are touching (m). */
const TOUCHING = 1e-9;

/** A sweep whose direction meets a surface at a sine under this runs along it. */
const GRAZING = 1e-9;

const MAX_ADVANCES = 64;

/**
 * Exact overlaps and sweeps of any two shapes. It works in the frame of the one that {@link comesFirst}, called a,
 * while b moves.
 */
export class PairSearch {
  /** How the two parts that were last found meet, in the frame of a. */
  private readonly found = new Axis();
  private readonly gjk = new Gjk();
  private readonly axis = new Axis();
  private readonly frame = new Frame();
  private readonly inverse = new Frame();
  private readonly partA = new Part();
  private readonly partB = new Part();
  private readonly facet = new Facet();
  private readonly listA = new TriangleList();
  private readonly listB = new TriangleList();
  private swapped = false;
  private a!: Geometry;
  private b!: Geometry;

  private readonly direction = new Vector();
  private readonly start = new Vector();
  private readonly u = new Vector();
  private readonly box = new Float64Array(6);
  private readonly rayOrigin = new Float64Array(3);
  private readonly rayDirection = new Float64Array(3);
  private readonly extent = new Float64Array(3);
  /** The distance of the best hit so far, or the greatest that is wanted. */
  private distance = 0;
  private met = false;
  /** The triangle of b that is being swept, and that of the searched shape in the best hit. */
  private triangleB = NONE;
  private triangle = NONE;

  private place(shape: Geometry, poses: Float64Array, at: number, other: Geometry, pose: Float64Array, from: number) {
    const { frame, partA, partB } = this;
    const swapped = comesFirst(other, shape);
    const a = swapped ? other : shape;
    const b = swapped ? shape : other;
    (swapped ? partB.frame : frame).read(poses, at);
    (swapped ? frame : partB.frame).read(pose, from);
    partB.frame.relative(partB.frame, frame);
    if (!isSurface(a)) partA.setShape(a);
    if (!isSurface(b)) partB.setShape(b);
    this.a = a;
    this.b = b;
    this.swapped = swapped;
  }

  /** Whether two shapes touch, or one is inside a watertight mesh. If so, `describe` tells where. */
  overlap(
    shape: Geometry,
    poses: Float64Array,
    at: number,
    other: Geometry,
    pose: Float64Array,
    from: number,
  ): boolean {
    this.place(shape, poses, at, other, pose, from);
    const { a, b, partA, partB, facet, u } = this;
    if (!isSurface(a)) return this.measure(TOUCHING, this.found);
    if (!isSurface(b)) return this.touchesTriangles(a) || (b.type !== "plane" && this.encloses(a, partB.center(u)));
    const inverse = this.inverse.relative(partA.frame, partB.frame);
    const { indices, count } = this.listB.nearSurface(b, a, inverse, TOUCHING);
    for (let i = 0; i < count; i++) {
      partB.setTriangle(facet.load(b, indices[i]).triangle);
      if (this.touchesTriangles(a)) return true;
    }
    return count > 0 && this.encloses(a, partB.center(u));
  }

  /** After an overlap, writes a point and the normal from the first shape to the second. Returns the separation. */
  describe(point: Float64Array, normal: Float64Array): number {
    const { found, frame, u } = this;
    frame.pointOut(u.along(found.point, found.normal, found.separation / 2), u).write(point, 0);
    frame.directionOut(u.scaled(found.normal, this.swapped ? -1 : 1), u).write(normal, 0);
    return found.separation;
  }

  /** Compares the two parts, of which either or both may be a half-space. */
  private measure(margin: number, axis: Axis): boolean {
    const { partA, partB } = this;
    if (partB.kind !== PartKind.plane) return this.gjk.find(partA, partB, margin, axis);
    if (partA.kind !== PartKind.plane) {
      const near = this.gjk.find(partB, partA, margin, axis);
      axis.point.along(axis.point, axis.normal, axis.separation);
      axis.normal.scaled(axis.normal, -1);
      return near;
    }
    // Two half-spaces miss each other only back to back.
    const { origin, y: up } = partB.frame;
    axis.normal.set(0, 1, 0);
    axis.point.set(origin.x, 0, origin.z);
    axis.separation = up.y < 0 && Math.abs(up.x) + Math.abs(up.z) < GRAZING ? origin.y : -1;
    return axis.separation <= margin;
  }

  private touchesTriangles(surface: Surface): boolean {
    const { indices, count } = this.listA.nearPart(surface, this.partB, TOUCHING);
    for (let i = 0; i < count; i++) {
      this.partA.setTriangle(this.facet.load(surface, indices[i]).triangle);
      if (this.measure(TOUCHING, this.found)) return true;
    }
    return false;
  }

  /** A point is inside a watertight mesh if a ray from it first meets the back of a triangle. */
  private encloses(surface: Surface, point: Vector): boolean {
    if (!surface.solid || surface.type !== "mesh") return false;
    // A direction that the edges of ordinary meshes do not line up with.
    this.direction.set(0.3713, 0.7919, 0.4847).normalize().write(this.rayDirection, 0);
    this.start.copy(point).write(this.rayOrigin, 0);
    this.extent.fill(0);
    this.distance = Infinity;
    this.met = false;
    surface.cast(this.rayOrigin, this.rayDirection, this.extent, Infinity, this.visitRay);
    this.found.normal.copy(this.direction);
    this.found.point.copy(point);
    this.found.separation = -this.b.innerRadius;
    return this.met;
  }

  private readonly visitRay = (index: number): number => {
    const { direction, start } = this;
    const facet = this.facet.load(this.a as Surface, index);
    const leaving = direction.dot(facet.normal) > 0;
    if (!leaving) facet.flip();
    const distance = -facet.height(start) / direction.dot(facet.normal);
    if (distance >= 0 && distance < this.distance && facet.holds(start, direction)) {
      this.distance = distance;
      this.met = leaving;
    }
    return this.distance;
  };

  /** Moves `other` along a unit vector until it meets `shape`. */
  sweep(
    shape: Geometry,
    poses: Float64Array,
    at: number,
    other: Geometry,
    pose: Float64Array,
    direction: Float64Array,
    maxDistance: number,
    hit: Hit,
  ): boolean {
    this.place(shape, poses, at, other, pose, 0);
    const { b, frame, found, u, swapped } = this;
    frame.directionIn(u.read(direction, 0).scaled(u, swapped ? -1 : 1), this.direction);
    this.distance = maxDistance;
    this.met = false;
    this.triangleB = NONE;
    if (isSurface(b)) this.sweepSurface(this.a as Surface, b);
    else this.sweepPart();
    if (!this.met) return false;
    hit.distance = this.distance;
    hit.triangle = this.triangle;
    // If it was the searched shape that moved here, the meeting is carried back to where that shape really is.
    u.copy(found.point);
    if (swapped) u.along(u, found.normal, found.separation).along(u, this.direction, -this.distance);
    frame.pointOut(u, u).write(hit.point, 0);
    frame.directionOut(u.scaled(found.normal, swapped ? -1 : 1), u).write(hit.normal, 0);
    return true;
  }

  private sweepSurface(a: Surface, b: Surface): void {
    const inverse = this.inverse.relative(this.partA.frame, this.partB.frame);
    const { indices, count } = this.listB.nearSurface(b, a, inverse, Math.min(this.distance + TOUCHING, 1e30));
    for (let i = 0; i < count; i++) {
      this.triangleB = indices[i];
      this.partB.setTriangle(this.facet.load(b, indices[i]).triangle);
      this.sweepPart();
    }
  }

  private sweepPart(): void {
    const { a, box, rayOrigin, extent, partB } = this;
    if (!isSurface(a)) {
      this.advance(NONE);
    } else if (partB.kind === PartKind.plane) {
      const { indices, count } = this.listA.nearPart(a, partB, this.distance + TOUCHING);
      for (let i = 0; i < count; i++) this.visitSweep(indices[i]);
    } else {
      partB.bound(TOUCHING, box);
      for (let i = 0; i < 3; i++) {
        rayOrigin[i] = (box[3 + i] + box[i]) / 2;
        extent[i] = (box[3 + i] - box[i]) / 2;
      }
      this.direction.write(this.rayDirection, 0);
      a.cast(rayOrigin, this.rayDirection, extent, this.distance, this.visitSweep);
    }
  }

  private readonly visitSweep = (index: number): number => {
    const facet = this.facet.load(this.a as Surface, index);
    if (this.partB.kind === PartKind.plane || this.crossesPlane(facet)) {
      this.partA.setTriangle(facet.triangle);
      this.advance(index);
    }
    return this.distance;
  };

  /** Whether part b gets into a triangle's plane. One that slides along it does not meet the edges that lie in it. */
  private crossesPlane(facet: Facet): boolean {
    if (facet.height(this.partB.center(this.u)) < 0) facet.flip();
    const gap = -this.partB.reach(facet.normal, -1) - facet.corners[0].dot(facet.normal);
    const closing = -this.direction.dot(facet.normal);
    return gap < -TOUCHING || (closing > GRAZING && gap - TOUCHING <= closing * (this.distance + TOUCHING));
  }

  /** Newton's method on the gap, which is convex in the distance moved, so that no step overshoots. */
  private advance(triangleA: number): void {
    const { axis, direction, start } = this;
    const origin = this.partB.frame.origin;
    start.copy(origin);
    let distance = 0;
    let met = false;
    for (let i = 1; !met && this.measure(this.distance - distance + 2 * TOUCHING, axis); i++) {
      const closing = -axis.normal.dot(direction);
      // One that only touches at the start is free to slide or to leave.
      if (closing <= GRAZING && i === 1 && axis.separation >= -TOUCHING) break;
      met = axis.separation <= TOUCHING || i === MAX_ADVANCES;
      if (met || closing <= GRAZING) break;
      distance += axis.separation / closing;
      if (distance > this.distance + TOUCHING) break;
      origin.along(start, direction, distance);
    }
    origin.copy(start);
    if (!met) return;
    // Where triangles tie, the one that is met most squarely has the true normal.
    const tied = this.met && distance > this.distance - TOUCHING;
    if (tied && (distance > 0 ? this.isAslant() : axis.separation >= this.found.separation)) return;
    this.met = true;
    this.distance = Math.min(distance, this.distance);
    this.triangle = this.swapped ? this.triangleB : triangleA;
    this.found.copy(axis);
  }

  private isAslant(): boolean {
    return Math.abs(this.axis.normal.dot(this.facet.normal)) < 1 - GRAZING;
  }
}
