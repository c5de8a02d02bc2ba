import { Axis, type Caster, Frame, Gjk, Part, PartKind, Vector } from "@trunnion/collision";
import type { Candidates, ShapeLibrary, State, Visit } from "@trunnion/core";
import { Box, Layer } from "@trunnion/core";
import type { Convex, Geometry, Plane, Surface, SurfacePatch } from "@trunnion/shapes";
import { Facet } from "./facet.js";
import type { Build, Touch } from "./touch.js";

/**
 * The convex pieces near one character: triangles, and whole convex colliders. All is in the character's frame, whose
 * Y is up and whose origin is where the feet began the step. They are gathered once, and again only if it strays.
 */
export class Surroundings {
  /** The character's frame, in the world. */
  readonly frame = new Frame();
  /** Pieces are numbered from 0, triangles first. Their order does not depend on the query plugin. */
  count = 0;
  /** The rows of the colliders whose boxes are near. */
  readonly colliders: number[] = [];
  colliderCount = 0;
  /** The character's own. */
  patch: SurfacePatch | undefined;

  private readonly facets: Facet[] = [];
  private facetCount = 0;
  private readonly parts: Part[] = [];
  private readonly partColliders: number[] = [];
  /** The character's shape, and the place of its origin above the feet. */
  private readonly self = new Part();
  private readonly lift = new Vector();
  /** The box of the feet's positions for which the pieces are complete. */
  private readonly low = new Vector();
  private readonly high = new Vector();
  private readonly box = new Float64Array(6);
  private readonly gjk = new Gjk();
  private readonly axis = new Axis();
  private readonly triangle = new Part();
  private readonly placed = new Frame();
  private readonly inverse = new Frame();
  private readonly unit = new Frame();
  private readonly middle = new Vector();
  private readonly half = new Vector();
  private readonly u = new Vector();
  private surface: Surface | undefined;
  private surfaceCollider = 0;

  constructor(
    private readonly state: State,
    private readonly candidates: Candidates,
    private readonly library: ShapeLibrary,
    private readonly filter: Caster,
    private readonly build: Build,
  ) {}

  /** Starts on a character at the pose at `poses[at]`, whose shape's origin is at `lifts[liftAt]` from its feet. */
  begin(poses: Float64Array, at: number, shape: Convex, lifts: ArrayLike<number>, liftAt: number): void {
    this.frame.read(poses, at);
    this.self.setShape(shape);
    this.lift.read(lifts, liftAt);
    this.low.x = Infinity;
  }

  /** Makes sure of the pieces that matter on the way from `from` by `shift`. It may number them anew. */
  cover(from: Vector, shift: Vector): void {
    const { low, high } = this;
    const to = this.u.along(from, shift, 1);
    if (Math.min(from.x, to.x) >= low.x && Math.max(from.x, to.x) <= high.x) {
      const level = Math.min(from.y, to.y) >= low.y && Math.max(from.y, to.y) <= high.y;
      if (level && Math.min(from.z, to.z) >= low.z && Math.max(from.z, to.z) <= high.z) return;
    }
    this.gather(from, shift);
  }

  /** Gathers for that way, with room to slide, to step up and to step down. */
  gather(from: Vector, shift: Vector): void {
    const { low, high, middle, half, build, colliders } = this;
    const room = 2 * build.offset + Math.min(0.5 * shift.length(), build.radius);
    middle.along(from, shift, 0.5);
    half.set(Math.abs(shift.x) / 2 + room, Math.abs(shift.y) / 2 + 3 * room, Math.abs(shift.z) / 2 + room);
    half.y += build.stepHeight;
    low.difference(middle, half);
    high.along(middle, half, 1);
    const wide = build.radius + 2 * build.offset;
    middle.y += build.height / 2;
    half.set(half.x + wide, half.y + build.height / 2 + 2 * build.offset, half.z + wide);
    this.bound(this.frame);
    this.colliderCount = 0;
    this.candidates.overlap(this.box, Layer.all, this.addCollider);

    const { pose, shape: shapeRow } = this.state.colliders.columns;
    let partCount = 0;
    let isFirst = true;
    this.facetCount = 0;
    for (let i = 0; i < this.colliderCount; i++) {
      const collider = colliders[i];
      const shape = this.library.rows[shapeRow[collider]] as Geometry;
      const placed = this.placed.relative(this.placed.read(pose, 7 * collider), this.frame);
      if (shape.concave) {
        this.surface = shape as Surface;
        this.surfaceCollider = collider;
        this.bound(this.inverse.relative(this.unit, placed));
        // Of several surfaces, the patch serves the first.
        if (isFirst) this.patch?.attach(this.surface);
        ((isFirst && this.patch) || this.surface).overlap(this.box, this.addFacet);
        isFirst = false;
      } else {
        if (partCount === this.parts.length) this.parts.push(new Part());
        this.parts[partCount].setShape(shape as Convex | Plane).frame.copy(placed);
        this.partColliders[partCount++] = collider;
      }
    }
    this.surface = undefined;
    this.count = this.facetCount + partCount;
  }

  colliderOf(piece: number): number {
    return piece < this.facetCount ? this.facets[piece].collider : this.partColliders[piece - this.facetCount];
  }

  /**
   * A share of `shift` within which the gap to a piece surely stays above `gap`. It is quick, from a triangle's plane
   * alone, and infinite if the whole way is clear.
   */
  clearFor(piece: number, feet: Vector, shift: Vector, gap: number): number {
    if (piece >= this.facetCount) return 0;
    const { normal, level } = this.facets[piece];
    const { size, rounding, kind } = this.self;
    const { radius, height } = this.build;
    const above = normal.dot(feet) + (normal.y * height) / 2 - level;
    const reach =
      kind <= PartKind.capsule
        ? rounding + size.y * Math.abs(normal.y)
        : radius * (Math.abs(normal.x) + Math.abs(normal.z)) + (height / 2) * Math.abs(normal.y);
    const room = Math.abs(above) - reach - gap;
    if (room <= 0) return 0;
    const closing = above > 0 ? -normal.dot(shift) : normal.dot(shift);
    return closing <= room ? Infinity : room / closing;
  }

  /** Writes how a piece meets the character with its feet at `feet`. May return false if the gap is over `margin`. */
  measure(piece: number, feet: Vector, margin: number, out: Touch): boolean {
    const { self, axis } = this;
    out.collider = this.colliderOf(piece);
    const origin = self.frame.origin.along(feet, this.lift, 1);
    const isFacet = piece < this.facetCount;
    if (isFacet && self.kind <= PartKind.capsule) {
      origin.y -= self.size.y;
      this.facets[piece].measure(origin, 2 * self.size.y, out);
      out.gap -= self.rounding;
      return out.gap <= margin;
    }
    const part = isFacet ? this.triangle.setTriangle(this.facets[piece].triangle) : this.parts[piece - this.facetCount];
    if (!this.gjk.find(part, self, margin, axis)) return false;
    out.gap = axis.separation;
    out.normal.copy(axis.normal);
    out.point.copy(axis.point);
    return true;
  }

  /** Bounds the gathered region, given the character's frame within another. */
  private bound(frame: Frame): void {
    const { box, half } = this;
    const { x, y, z } = frame;
    const middle = frame.pointOut(this.middle, this.u);
    const halfX = half.x * Math.abs(x.x) + half.y * Math.abs(y.x) + half.z * Math.abs(z.x);
    const halfY = half.x * Math.abs(x.y) + half.y * Math.abs(y.y) + half.z * Math.abs(z.y);
    const halfZ = half.x * Math.abs(x.z) + half.y * Math.abs(y.z) + half.z * Math.abs(z.z);
    box[0] = middle.x - halfX;
    box[1] = middle.y - halfY;
    box[2] = middle.z - halfZ;
    box[3] = middle.x + halfX;
    box[4] = middle.y + halfY;
    box[5] = middle.z + halfZ;
  }

  private readonly addCollider: Visit = (collider) => {
    if (!this.filter.sees(collider)) return 0;
    const { box, colliders } = this;
    const { box: fat, id } = this.state.colliders.columns;
    const at = Box.stride * collider;
    for (let k = 0; k < 3; k++) if (fat[at + Box.min + k] > box[3 + k] || fat[at + Box.max + k] < box[k]) return 0;
    let place = this.colliderCount++;
    for (; place > 0 && id[colliders[place - 1]] > id[collider]; place--) colliders[place] = colliders[place - 1];
    colliders[place] = collider;
    return 0;
  };

  private readonly addFacet = (triangle: number): void => {
    const surface = this.surface as Surface;
    if (this.facetCount === this.facets.length) this.facets.push(new Facet());
    const facet = this.facets[this.facetCount++];
    surface.triangle(triangle, facet.triangle);
    facet.place(this.placed);
    facet.collider = this.surfaceCollider;
    facet.solid = surface.solid;
  };
}
