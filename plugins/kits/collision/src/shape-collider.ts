import { Patch, SPECULATIVE_DISTANCE } from "@trunnion/core";
import type { Convex, Geometry, Plane, Surface } from "@trunnion/shapes";
import { Axis, type AxisFinder } from "./convex/axis.js";
import { Part } from "./convex/part.js";
import { Frame } from "./frame.js";
import { Clipper } from "./manifold/clipper.js";
import { PointSet } from "./manifold/points.js";
import { Clusters } from "./surfaces/clusters.js";
import { ConvexOnSurface } from "./surfaces/convex-on-surface.js";
import { SurfaceOnSurface } from "./surfaces/surface-on-surface.js";

export const isSurface = (shape: Geometry): shape is Surface => shape.concave;

/** Whether `b` should come first: a surface before anything else and the larger of two, then a half-space. */
export function comesFirst(b: Geometry, a: Geometry): boolean {
  if (isSurface(a)) return isSurface(b) && b.outerRadius > a.outerRadius;
  return isSurface(b) || b.type === "plane";
}

/** The contact patches of any two shapes, by a given method for convex parts. It remembers nothing between calls. */
export class ShapeCollider {
  /** The results of the last call, in world space. */
  readonly patches = [new Patch()];

  private readonly partA = new Part();
  private readonly partB = new Part();
  /** The frame in which the pair is worked out: that of a surface, or else the world's axes at one of the shapes. */
  private readonly surfaceFrame = new Frame();
  private readonly convexFrame = new Frame();
  private readonly axis = new Axis();
  private readonly found = new PointSet();
  private readonly clipper = new Clipper();
  private readonly clusters = new Clusters();
  private readonly convexOnSurface: ConvexOnSurface;
  private readonly surfaceOnSurface: SurfaceOnSurface;

  constructor(private readonly finder: AxisFinder) {
    this.convexOnSurface = new ConvexOnSurface(finder, this.clipper, this.clusters);
    this.surfaceOnSurface = new SurfaceOnSurface(finder, this.clipper, this.clusters);
  }

  /** Fills `patches` for shapes at the poses that start at `poses[atA]` and `poses[atB]`, and returns how many. */
  collide(a: Geometry, b: Geometry, poses: Float64Array, atA: number, atB: number): number {
    const swapped = comesFirst(b, a);
    const first = swapped ? b : a;
    const second = swapped ? a : b;
    const firstAt = swapped ? atB : atA;
    this.partB.frame.read(poses, swapped ? atA : atB);
    if (isSurface(first)) {
      this.surfaceFrame.read(poses, firstAt);
      return this.collideSurface(first, second, swapped);
    }
    this.partA.frame.read(poses, firstAt);
    return second.type === "plane" ? 0 : this.collideConvex(first, second as Convex, swapped);
  }

  private collideConvex(a: Convex | Plane, b: Convex, swapped: boolean): number {
    const { axis, found, convexFrame } = this;
    const partA = this.partA.setShape(a);
    const partB = this.partB.setShape(b);
    const originA = partA.frame.origin;
    const originB = partB.frame.origin;
    const origin = convexFrame.origin.copy(partA.outerRadius < partB.outerRadius ? originA : originB);
    originA.difference(originA, origin);
    originB.difference(originB, origin);
    if (!this.finder.find(partA, partB, SPECULATIVE_DISTANCE, axis)) return 0;
    this.clipper.build(partA, partB, axis, found);
    if (found.count === 0) return 0;
    found.emit(convexFrame, swapped, this.patches[0]);
    return 1;
  }

  private collideSurface(surface: Surface, other: Geometry, swapped: boolean): number {
    const { partB, surfaceFrame, clusters, patches } = this;
    partB.frame.relative(partB.frame, surfaceFrame);
    clusters.count = 0;
    if (isSurface(other)) this.surfaceOnSurface.collide(surface, other, partB.frame);
    else if (other.type === "plane") this.surfaceOnSurface.collidePlane(surface, partB.setShape(other));
    else this.convexOnSurface.collide(surface, partB.setShape(other));
    while (patches.length < clusters.count) patches.push(new Patch());
    for (let i = 0; i < clusters.count; i++) clusters.sets[i].emit(surfaceFrame, swapped, patches[i]);
    return clusters.count;
  }
}
