import { LINEAR_SLOP, NONE, SPECULATIVE_DISTANCE } from "@trunnion/core";
import type { Surface } from "@trunnion/shapes";
import { Axis, type AxisFinder } from "../convex/axis.js";
import { Part, PartKind } from "../convex/part.js";
import type { Clipper } from "../manifold/clipper.js";
import { PointSet } from "../manifold/points.js";
import { Vector } from "../vector.js";
import type { Clusters } from "./clusters.js";
import { Facet } from "./facet.js";
import { TriangleList } from "./triangle-list.js";

/** The most planes that are kept to cover other triangles with. */
const MAX_COVERS = 16;

/** The cosine of the steepest slope that is taken for a crest although none of its edges is a ridge. */
const GENTLE = 0.95;

/** Faces that agree to this cosine, 5.7 degrees, are level with each other. */
const LEVEL = 0.995;

/** A contact that is turned to a face's normal may deepen this much and no more, or that face is not what is hit. */
export const mendedLimit = (separation: number): number => 1.5 * Math.min(separation, 0) - 2 * LINEAR_SLOP;

/**
 * The contact of a mesh or a heightfield (a) with a convex part (b), in the surface's frame.
 *
 * Each contact that is accepted gives a plane with the whole part on one side: a cover. A triangle under a cover
 * cannot be met before that plane is, so it takes the cover's normal. That mends inner edges, spares the ridge that a
 * body is about to roll over, and saves most triangles their test. Triangles are therefore taken deepest first.
 */
export class ConvexOnSurface {
  private readonly list = new TriangleList();
  private readonly triangle = new Part();
  private readonly found = new PointSet();
  /** The first `waiting` are near the part, but not plainly under it. */
  private readonly facets = [new Facet()];
  private waiting = 0;
  private readonly covers: Axis[] = [];
  private coverCount = 0;
  /** How far a triangle may rise above a cover (m). */
  private tolerance = 0;
  private readonly axis = new Axis();
  private readonly center = new Vector();
  private readonly up = new Vector().set(0, 1, 0);
  private readonly u = new Vector();

  constructor(
    private readonly finder: AxisFinder,
    private readonly clipper: Clipper,
    private readonly clusters: Clusters,
  ) {}

  collide(surface: Surface, part: Part): void {
    const { facets } = this;
    const { indices, count } = this.list.nearPart(surface, part, SPECULATIVE_DISTANCE);
    if (count === 0) return;
    const center = part.center(this.center);
    this.tolerance = Math.min(0.1 * LINEAR_SLOP, 2e-3 * part.innerRadius);
    this.waiting = 0;
    this.coverCount = 0;
    let roof = NONE;
    let roofHeight = -part.outerRadius;
    for (let i = 0; i < count; i++) {
      const facet = facets[this.waiting].load(surface, indices[i]);
      const height = facet.height(center);
      if (height < 0 && surface.solid) {
        if (height > roofHeight && facet.holds(center, surface.type === "heightfield" ? this.up : facet.normal)) {
          roof = indices[i];
          roofHeight = height;
        }
        continue;
      }
      if (height < 0) facet.flip();
      if (Math.abs(height) > part.outerRadius + SPECULATIVE_DISTANCE) continue;
      if (this.meetPlane(facet, part) > SPECULATIVE_DISTANCE) continue;
      if (this.isPlainlyOver(facet, part)) this.accept(facet, part);
      else if (++this.waiting === facets.length) facets.push(new Facet());
    }
    this.testWaiting(part);
    // A part whose centre has sunk into a solid is pushed back, unless it is only showing through a thin one.
    if (roof !== NONE && (this.coverCount === 0 || surface.type === "heightfield")) {
      const facet = facets[0].load(surface, roof);
      if (part.reach(facet.normal, 1) < facet.corners[0].dot(facet.normal)) return;
      this.meetPlane(facet, part);
      this.accept(facet, part);
    }
  }

  /** Gives a facet the axis of its whole plane, and returns the gap. */
  private meetPlane(facet: Facet, part: Part): number {
    const { axis, normal } = facet;
    const height = facet.height(part.support(normal, -1, axis.point));
    axis.normal.copy(normal);
    axis.point.along(axis.point, normal, -height);
    axis.separation = height - part.rounding;
    axis.witnessed = true;
    return axis.separation;
  }

  /** Whether the lowest point is over the face, and cannot have come there round a ridge or a rim by a shorter way. */
  private isPlainlyOver(facet: Facet, part: Part): boolean {
    const { point, separation } = facet.axis;
    if (separation < -part.innerRadius || !facet.holds(point, facet.normal)) return false;
    if (separation >= 0 || part.kind === PartKind.sphere || facet.sharpEdges() === 0) return true;
    return facet.nearestOnEdges(point, this.u).squaredDistance(point) >= separation * separation;
  }

  private testWaiting(part: Part): void {
    const { facets } = this;
    let near = 0;
    for (let i = 0; i < this.waiting; i++) {
      const facet = facets[i];
      if (this.isBeside(facet, part) || this.takeCover(facet, part)) continue;
      if (this.takeLevel(facet, part) || !this.findAxis(facet, part)) continue;
      facets[i] = facets[near];
      let place = near++;
      for (; place > 0 && facets[place - 1].axis.separation > facet.axis.separation; place--) {
        facets[place] = facets[place - 1];
      }
      facets[place] = facet;
    }
    for (let i = 0; i < near; i++) {
      const facet = facets[i];
      if (this.takeCover(facet, part)) continue;
      if (facet.admits(facet.axis.normal, 1) || this.isGentleCrest(facet)) this.accept(facet, part);
      else this.mend(facet, part);
    }
  }

  /** Whether the part is clear of one of the walls that stand on the triangle's edges. */
  private isBeside(facet: Facet, part: Part): boolean {
    if (part.kind === PartKind.sphere) return false;
    for (let k = 0; k < 3; k++) {
      const outward = facet.outward(k, facet.normal, this.u);
      if (this.center.above(facet.corners[k], outward) <= 0) continue;
      outward.normalize();
      if (-part.reach(outward, -1) - facet.corners[k].dot(outward) > SPECULATIVE_DISTANCE) return true;
    }
    return false;
  }

  private findAxis(facet: Facet, part: Part): boolean {
    const { axis } = facet;
    if (part.kind !== PartKind.sphere) {
      return this.finder.find(this.triangle.setTriangle(facet.triangle), part, SPECULATIVE_DISTANCE, axis);
    }
    const distance = axis.normal.difference(this.center, facet.nearestOnEdges(this.center, axis.point)).length();
    if (distance > 0) axis.normal.normalize();
    else axis.normal.copy(facet.normal);
    axis.separation = distance - part.rounding;
    return axis.separation <= SPECULATIVE_DISTANCE;
  }

  private accept(facet: Facet, part: Part): void {
    this.clip(facet, part, facet.axis);
    if (this.found.count === 0) return;
    this.keep(facet, part);
    this.addCover(facet.axis);
  }

  private addCover(axis: Axis): void {
    if (this.coverCount === MAX_COVERS) return;
    if (this.coverCount === this.covers.length) this.covers.push(new Axis());
    this.covers[this.coverCount++].copy(axis);
  }

  /** Deals with a triangle that is under a cover, and returns whether it is. */
  private takeCover(facet: Facet, part: Part): boolean {
    for (let i = 0; i < this.coverCount; i++) {
      const { normal, point, separation } = this.covers[i];
      const rise = facet.reach(normal) - point.dot(normal);
      if (rise > this.tolerance) continue;
      if (part.kind === PartKind.sphere || separation - rise > SPECULATIVE_DISTANCE) return true;
      const { axis } = this;
      axis.normal.copy(normal);
      axis.separation = separation - rise;
      axis.witnessed = false;
      this.clip(facet, part, axis);
      this.keep(facet, part);
      return true;
    }
    return false;
  }

  /**
   * Deals with a triangle that is all but level with a cover, as on rolling ground, and returns whether it did. Its own
   * face then serves as the axis. Only a round side could meet a ridge of it without reaching over it.
   */
  private takeLevel(facet: Facet, part: Part): boolean {
    if (part.kind === PartKind.sphere || (part.kind < PartKind.box && facet.sharpEdges() !== 0)) return false;
    let level = false;
    for (let i = 0; i < this.coverCount && !level; i++) level = this.covers[i].normal.dot(facet.normal) > LEVEL;
    // A box that lies flat on a crest has no corner down to give a cover.
    if (!level && part.kind === PartKind.box) {
      const { x, y, z } = part.frame.directionIn(facet.normal, this.u);
      level = Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) > LEVEL;
    }
    if (!level) return false;
    facet.axis.witnessed = false;
    this.clip(facet, part, facet.axis);
    const { found } = this;
    if (found.count === 0) return true;
    const deepest = found.deepestPoint();
    if (deepest.separation < mendedLimit(0)) return false;
    if (part.kind >= PartKind.box && 3 * deepest.id >= part.vertices.length) {
      // The deepest point is no corner of the part, so it is the ground that presses on the part's own face.
      const face = this.clipper.featureB;
      if (face.flat && -face.normal.dot(facet.normal) > LEVEL) found.normal.scaled(face.normal, -1);
      else if (facet.sharpEdges() !== 0) return false;
    }
    this.keep(facet, part);
    if (this.coverCount > 0) return true;
    const { axis } = facet;
    axis.normal.copy(found.normal);
    axis.point.along(deepest.position, found.normal, -deepest.separation / 2);
    axis.separation = -part.reach(found.normal, -1) - axis.point.dot(found.normal);
    if (axis.separation > deepest.separation - this.tolerance) this.addCover(axis);
    return true;
  }

  /** Edges that each pass for flat may still make a crest, on which nothing else holds the part up. */
  private isGentleCrest({ axis, normal }: Facet): boolean {
    for (let i = 0; i < this.coverCount; i++) if (this.covers[i].normal.dot(axis.normal) > GENTLE) return false;
    return axis.normal.dot(normal) > GENTLE;
  }

  /** Turns a contact with an inner edge into one with the face, for what of the part is over that face. */
  private mend(facet: Facet, part: Part): void {
    // A sphere that is nearest to such an edge is over the triangle beyond it.
    if (part.kind === PartKind.sphere) return;
    const limit = mendedLimit(facet.axis.separation);
    this.meetPlane(facet, part);
    facet.axis.witnessed = false;
    this.clip(facet, part, facet.axis);
    if (this.found.leastSeparation() >= limit) this.keep(facet, part);
  }

  private clip(facet: Facet, part: Part, axis: Axis): void {
    this.clipper.build(this.triangle.setTriangle(facet.triangle), part, axis, this.found);
  }

  private keep(facet: Facet, part: Part): void {
    this.clusters.add(this.found, facet.triangle.material, NONE, part.kind === PartKind.sphere);
  }
}
