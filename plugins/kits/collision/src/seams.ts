import {
  ColliderFlag,
  ContactFlag,
  defineKit,
  inject,
  injectable,
  LINEAR_SLOP,
  MANIFOLD_POINTS,
  MANIFOLD_STRIDE,
  NONE,
  SEAMS,
  type Seams,
  SHAPE_LIBRARY,
  type ShapeLibrary,
  SPECULATIVE_DISTANCE,
  STATE,
  type State,
} from "@trunnion/core";
import type { Geometry, Surface } from "@trunnion/shapes";
import { Part } from "./convex/part.js";
import { isSurface } from "./shape-collider.js";
import { Facet } from "./surfaces/facet.js";
import { TriangleList } from "./surfaces/triangle-list.js";
import { Vector, vectors } from "./vector.js";

/** Static surfaces that are level to within this are flush (m). */
const FLUSH = 1e-3;

/** Normals that differ by a sine under this are the same. */
const SAME = 1e-4;

/** Normals that differ by a sine under this may be those of one face of a body that lies a little askew. */
const ASKEW = 0.05;

/** A face that leans from a direction by less than this faces it (rad). */
const FACING = 0.01;

/** A manifold against a static collider. */
class Footing {
  contact = NONE;
  manifold = NONE;
  collider = NONE;
  buried = false;
  /** Out of the static collider. */
  readonly normal = new Vector();
  /** On the static surface, in the world. */
  readonly points = vectors(MANIFOLD_POINTS);
  count = 0;
  separation = 0;
}

/**
 * Hides the contacts that a moving collider has with the buried edges of static ones: those that lie wholly on or
 * under the plane of another static contact on which it rests.
 */
@injectable()
class SeamMender implements Seams {
  /** For each moving collider, one more than the place in `touching` of its last static contact. Zero between calls. */
  private heads = new Int32Array(0);
  /** Three numbers for each static contact with points: its row, its moving collider, and that one's head before it. */
  private touching = new Int32Array(0);
  private readonly footings: Footing[] = [];
  private footingCount = 0;
  private readonly part = new Part();
  private readonly facet = new Facet();
  private readonly list = new TriangleList();
  private readonly box = new Float64Array(6);
  private readonly point = new Vector();
  private readonly normal = new Vector();
  private readonly up = new Vector();
  private readonly u = new Vector();

  constructor(
    @inject(STATE) private readonly state: State,
    @inject(SHAPE_LIBRARY) private readonly library: ShapeLibrary,
  ) {}

  mend(): void {
    const end = this.listTouching();
    const { heads, touching } = this;
    for (let at = end - 3; at >= 0; at -= 3) {
      const mover = touching[at + 1];
      if (heads[mover] !== 0 && touching[at + 2] !== 0) this.mendCollider(mover, at);
      heads[mover] = 0;
    }
  }

  /** Fills `touching` and `heads`, and returns where the former ends. */
  private listTouching(): number {
    const { activeContacts, contacts, colliders } = this.state;
    const { count } = activeContacts;
    if (this.heads.length < colliders.count) this.heads = new Int32Array(2 * colliders.count);
    if (this.touching.length < 3 * count) this.touching = new Int32Array(6 * count);
    const { heads, touching } = this;
    const { row } = activeContacts.columns;
    const { flags, separation, colliderA, colliderB } = contacts.columns;
    const colliderFlags = colliders.columns.flags;
    const { fixed, hidden, trigger } = ContactFlag;
    let end = 0;
    for (let i = 0; i < count; i++) {
      const contact = row[i];
      const bits = flags[contact];
      if ((bits & (fixed | hidden)) === 0) continue;
      flags[contact] = bits & ~hidden;
      if ((bits & (fixed | trigger)) !== fixed || separation[contact] === Infinity) continue;
      const mover = colliderFlags[colliderA[contact]] & ColliderFlag.fixed ? colliderB[contact] : colliderA[contact];
      touching[end] = contact;
      touching[end + 1] = mover;
      touching[end + 2] = heads[mover];
      heads[mover] = end + 1;
      end += 3;
    }
    return end;
  }

  private mendCollider(mover: number, last: number): void {
    const { touching, footings } = this;
    const { flags } = this.state.contacts.columns;
    const reach = this.state.bodies.columns.reach[this.state.colliders.columns.body[mover]];
    this.footingCount = 0;
    for (let at = last; at >= 0; at = touching[at + 2] - 1) this.addFootings(touching[at], mover);
    // The footings of one contact follow each other.
    for (let first = 0, next = 0; first < this.footingCount; first = next) {
      const { contact } = footings[first];
      let all = true;
      for (; next < this.footingCount && footings[next].contact === contact; next++) {
        footings[next].buried = this.isBuried(footings[next], reach);
        all &&= footings[next].buried;
      }
      if (all) flags[contact] |= ContactFlag.hidden;
      else for (let i = first; i < next; i++) if (footings[i].buried) this.empty(footings[i].manifold);
    }
  }

  /** A mesh may be truly touched in one place and buried in another, and only whole contacts can be hidden. */
  private empty(manifold: number): void {
    const { pointCount, impulse } = this.state.manifolds.columns;
    const at = manifold * MANIFOLD_STRIDE;
    pointCount[at] = 0;
    impulse.fill(0, at, at + 3);
  }

  private addFootings(contact: number, mover: number): void {
    const { contacts, manifolds, colliders, bodies } = this.state;
    const { normal, pointCount, separation, armA, armB, next } = manifolds.columns;
    const moverIsA = contacts.columns.colliderA[contact] === mover;
    const center = this.point.read(bodies.columns.center, 3 * colliders.columns.body[mover]);
    for (let m = contacts.columns.manifold[contact]; m !== NONE; m = next[m * MANIFOLD_STRIDE]) {
      const at = m * MANIFOLD_STRIDE;
      if (pointCount[at] === 0) continue;
      if (this.footingCount === this.footings.length) this.footings.push(new Footing());
      const footing = this.footings[this.footingCount++];
      footing.contact = contact;
      footing.manifold = m;
      footing.buried = false;
      footing.collider = moverIsA ? contacts.columns.colliderB[contact] : contacts.columns.colliderA[contact];
      footing.normal.read(normal, at).scaled(footing.normal, moverIsA ? -1 : 1);
      footing.count = pointCount[at];
      footing.separation = Infinity;
      for (let k = 0; k < footing.count; k++) {
        const point = footing.points[k].read(moverIsA ? armA : armB, at + 3 * k);
        point.along(point, footing.normal, -separation[at + k] / 2).along(point, center, 1);
        footing.separation = Math.min(footing.separation, separation[at + k]);
      }
    }
  }

  private isBuried(footing: Footing, reach: number): boolean {
    for (let i = 0; i < this.footingCount; i++) {
      const floor = this.footings[i];
      if (floor.contact === footing.contact || floor.buried) continue;
      if (floor.separation > Math.max(footing.separation, 0) + LINEAR_SLOP) continue;
      if (!this.liesUnder(footing, floor, reach) || this.risesAbove(footing, floor)) continue;
      // Of two that bury each other, the deeper stays.
      const mutual = this.liesUnder(floor, footing, reach) && !this.risesAbove(floor, footing);
      if (!mutual || floor.separation <= footing.separation) return true;
    }
    return false;
  }

  private liesUnder(footing: Footing, floor: Footing, reach: number): boolean {
    const sine = this.u.cross(footing.normal, floor.normal).length();
    const cosine = footing.normal.dot(floor.normal);
    if (cosine > 0 && sine < SAME) return false;
    // A face that lies askew across a seam needs both sides to bear it, unless their points are all but the same.
    const radius = cosine > 0 && sine < ASKEW ? sine * reach + SPECULATIVE_DISTANCE : Infinity;
    for (let k = 0; k < footing.count; k++) {
      const point = footing.points[k];
      if (point.above(floor.points[0], floor.normal) > FLUSH) return false;
      let near = false;
      for (let i = 0; i < floor.count && !near; i++) near = point.squaredDistance(floor.points[i]) <= radius * radius;
      if (!near) return false;
    }
    return true;
  }

  /** Whether what is touched goes on above the floor, as a ramp or a wall does that is met at its very foot. */
  private risesAbove(footing: Footing, floor: Footing): boolean {
    const { part, u } = this;
    const { shape, pose } = this.state.colliders.columns;
    const geometry = this.library.rows[shape[footing.collider]] as Geometry;
    part.frame.read(pose, 7 * footing.collider);
    if (isSurface(geometry)) return this.surfaceRisesAbove(geometry, footing, floor);
    if (geometry.type === "plane") return true;
    const top = part.setShape(geometry).support(u.along(footing.normal, floor.normal, FACING), 1, this.point);
    return top.along(top, footing.normal, part.rounding).above(floor.points[0], floor.normal) > FLUSH;
  }

  private surfaceRisesAbove(surface: Surface, footing: Footing, floor: Footing): boolean {
    const { box, u } = this;
    const { frame } = this.part;
    const normal = frame.directionIn(footing.normal, this.normal);
    const up = frame.directionIn(floor.normal, this.up);
    const level = frame.pointIn(floor.points[0], u).dot(up) + FLUSH;
    const point = frame.pointIn(footing.points[0], this.point);
    u.set(point.x - FLUSH, point.y - FLUSH, point.z - FLUSH).write(box, 0);
    u.set(point.x + FLUSH, point.y + FLUSH, point.z + FLUSH).write(box, 3);
    const { indices, count } = this.list.inBox(surface, box);
    for (let i = 0; i < count; i++) {
      for (const corner of this.facet.load(surface, indices[i]).corners) {
        const rise = corner.dot(up) - level;
        if (rise > 0 && corner.above(point, normal) > -FACING * rise) return true;
      }
    }
    return false;
  }
}

/** Keeps bodies from catching on the seams between static colliders. */
export const seamsKit = defineKit({ token: SEAMS, useClass: SeamMender });
