import { NONE, SPECULATIVE_DISTANCE } from "@trunnion/core";
import type { Surface } from "@trunnion/shapes";
import { Axis, type AxisFinder } from "../convex/axis.js";
import { Part } from "../convex/part.js";
import { Frame } from "../frame.js";
import type { Clipper } from "../manifold/clipper.js";
import { PointSet } from "../manifold/points.js";
import { Vector } from "../vector.js";
import type { Clusters } from "./clusters.js";
import { mendedLimit } from "./convex-on-surface.js";
import { Facet } from "./facet.js";
import { TriangleList } from "./triangle-list.js";

/**
 * Writes a point that stands for the body behind a triangle, in the surface's frame: one thickness into a solid, and
 * towards the centroid.
 */
export function pointBehind(surface: Surface, triangle: Part, normal: Vector, out: Vector): Vector {
  out.read(surface.centroid, 0).difference(out, triangle.centroid);
  const depth = surface.solid ? surface.innerRadius : Math.max(surface.innerRadius, 0.25 * surface.outerRadius);
  const share = depth / Math.max(out.length(), depth);
  if (!surface.solid) return out.along(triangle.centroid, out, share);
  out.along(out, normal, -out.dot(normal));
  return out.along(triangle.centroid, out, share).along(out, normal, -depth);
}

/** The contact of a mesh or a heightfield (a) with another or with a half-space (b), in the frame of a. */
export class SurfaceOnSurface {
  private readonly listA = new TriangleList();
  private readonly listB = new TriangleList();
  private readonly facetA = new Facet();
  private readonly facetB = new Facet();
  private readonly partA = new Part();
  private readonly partB = new Part();
  private readonly identity = new Frame();
  private readonly inverse = new Frame();
  private readonly axis = new Axis();
  private readonly found = new PointSet();
  private readonly rival = new PointSet();
  private readonly behind = new Vector();

  constructor(
    private readonly finder: AxisFinder,
    private readonly clipper: Clipper,
    private readonly clusters: Clusters,
  ) {}

  collidePlane(surface: Surface, plane: Part): void {
    const { facetA, found } = this;
    const { origin, y: up } = plane.frame;
    const { indices, count } = this.listA.nearPart(surface, plane, SPECULATIVE_DISTANCE);
    found.normal.scaled(up, -1);
    for (let i = 0; i < count; i++) {
      const { corners, triangle } = facetA.load(surface, indices[i]);
      found.clear();
      for (let k = 0; k < 3; k++) {
        const gap = corners[k].above(origin, up);
        if (gap > SPECULATIVE_DISTANCE) continue;
        const point = found.push();
        point.position.along(corners[k], up, -gap / 2);
        point.separation = gap;
        point.id = triangle.vertices[k];
      }
      this.clusters.add(found, triangle.material, NONE, false);
    }
  }

  /** `b`, at `frame`, should be the smaller: its body decides which side of an open `a` is touched. */
  collide(a: Surface, b: Surface, frame: Frame): void {
    const { facetA, facetB, partB, behind, listA } = this;
    const listB = this.listB.nearSurface(b, a, this.inverse.relative(this.identity, frame), SPECULATIVE_DISTANCE);
    partB.frame.copy(frame);
    for (let j = 0; j < listB.count; j++) {
      partB.setTriangle(facetB.load(b, listB.indices[j]).triangle);
      if (listA.nearPart(a, partB, SPECULATIVE_DISTANCE).count === 0) continue;
      frame.pointOut(pointBehind(b, partB, facetB.normal, behind), behind);
      facetB.place(frame);
      for (let i = 0; i < listA.count; i++) {
        facetA.load(a, listA.indices[i]);
        if (!a.solid && facetA.height(behind) < 0) facetA.flip();
        if (!b.solid && facetB.normal.dot(facetA.normal) > 0) facetB.flip();
        this.collideFacets(b.solid);
      }
    }
  }

  private collideFacets(solidB: boolean): void {
    const { facetA, facetB, partA, partB, axis, found, rival } = this;
    const gapA = gapAbove(facetA, facetB);
    const gapB = gapAbove(facetB, facetA);
    if (gapA > SPECULATIVE_DISTANCE || (solidB && gapB > SPECULATIVE_DISTANCE)) return;
    if (!this.finder.find(partA.setTriangle(facetA.triangle), partB, SPECULATIVE_DISTANCE, axis)) return;
    let best = found;
    if (facetA.admits(axis.normal, 1) && facetB.admits(axis.normal, -1)) {
      this.clipper.build(partA, partB, axis, found);
    } else {
      // Triangles have no inside to part them by, so take the shallower of the two faces.
      const limit = mendedLimit(axis.separation);
      this.clipAlong(facetA, facetB, 1, gapA, limit, found);
      this.clipAlong(facetB, facetA, -1, gapB, limit, rival);
      if (rival.count > 0 && (found.count === 0 || gapB > gapA)) best = rival;
    }
    this.clusters.add(best, facetA.triangle.material, facetB.triangle.material, false);
  }

  private clipAlong(face: Facet, other: Facet, sign: number, gap: number, limit: number, out: PointSet): void {
    const { axis } = this;
    out.clear();
    if (!other.admits(face.normal, -1)) return;
    axis.normal.scaled(face.normal, sign);
    axis.separation = gap;
    axis.witnessed = false;
    this.clipper.build(this.partA, this.partB, axis, out);
    if (out.leastSeparation() < limit) out.clear();
  }
}

/** The height of the lowest corner of `other` above the plane of `face`. */
const gapAbove = (face: Facet, { corners }: Facet): number =>
  Math.min(face.height(corners[0]), face.height(corners[1]), face.height(corners[2]));
