import { Vector } from "../vector.js";
import type { Feature } from "./feature.js";
import { pairId } from "./points.js";

class Corner {
  readonly position = new Vector();
  id = 0;
  /** The name of the edge to the next corner. */
  edge = 0;
}

/** The same from either of the faces that share an edge. */
const edgeId = (tail: number, head: number): number => pairId(Math.min(tail, head), Math.max(tail, head));

const RIM = 0x7fff;

/** What is left of one feature within the shadow of another. Each corner is named after the edges that make it. */
export class Outline {
  corners: Corner[] = [];
  count = 0;
  /** Corners that are outside by less than this stay as they are, so that flush faces keep their names (m). */
  tolerance = 0;

  private spare: Corner[] = [];
  private spareCount = 0;
  /** The tolerance times the length of `side`. */
  private slack = 0;
  private readonly side = new Vector();
  private readonly u = new Vector();
  private readonly v = new Vector();

  /** Keeps what of `subject` lies over the flat feature `window`, as seen along the unit vector `direction` out of it. */
  clip(subject: Feature, window: Feature, direction: Vector): void {
    const { corners, ids, count } = subject;
    for (let i = 0; i < count; i++) {
      this.push(ids[i], edgeId(ids[i], ids[i + 1 < count ? i + 1 : 0])).copy(corners[i]);
    }
    this.turn();
    if (window.radius > 0) {
      this.clipToDisc(subject, window, direction);
      return;
    }
    // Sutherland and Hodgman (1974).
    for (let i = 0; i < window.count && this.count > 0; i++) {
      const next = i + 1 < window.count ? i + 1 : 0;
      const tail = window.corners[i];
      const side = this.side.cross(this.side.difference(window.corners[next], tail), direction);
      const slack = this.tolerance * side.length();
      this.slack = slack;
      let cut = false;
      for (let k = 0; k < this.count && !cut; k++) cut = this.corners[k].position.above(tail, side) > slack;
      if (cut) this.cut(tail, side, edgeId(window.ids[i], window.ids[next]) ^ RIM);
    }
  }

  private cut(origin: Vector, side: Vector, edge: number): void {
    const { corners, count, slack } = this;
    for (let i = 0; i < count; i++) {
      const tail = corners[i];
      const head = corners[i + 1 < count ? i + 1 : 0];
      const from = tail.position.above(origin, side);
      const to = head.position.above(origin, side);
      if (from <= slack) this.push(tail.id, from >= -slack && to > slack ? edge : tail.edge).copy(tail.position);
      const leaves = from < -slack && to > slack;
      const enters = from > slack && to < -slack;
      // A segment has one edge, not two.
      if ((leaves || enters) && (count > 2 || i === 0)) {
        const crossing = this.push(pairId(tail.edge, edge), leaves && count > 2 ? edge : tail.edge);
        crossing.between(tail.position, head.position, from / (from - to));
      }
    }
    this.turn();
  }

  private clipToDisc(subject: Feature, disc: Feature, direction: Vector): void {
    const { corners, count, tolerance, u, v } = this;
    const limit = (disc.radius + tolerance) * (disc.radius + tolerance);
    let whole = true;
    for (let i = 0; i < count; i++) {
      const tail = corners[i];
      const head = corners[i + 1 < count ? i + 1 : 0];
      const tailInside = radial(tail.position, disc, direction, u).dot(u) <= limit;
      const headInside = radial(head.position, disc, direction, v).dot(v) <= limit;
      if (tailInside) this.push(tail.id, 0).copy(tail.position);
      if ((tailInside && headInside) || (count === 2 && i === 1)) continue;
      whole = false;
      const span = v.difference(v, u).dot(v);
      const middle = -u.dot(v) / span;
      const half = Math.sqrt(middle * middle - (u.dot(u) - disc.radius * disc.radius) / span);
      for (let end = 0; end < 2; end++) {
        const t = end === 0 ? middle - half : middle + half;
        if (!(t > 0 && t < 1) || (end === 0 ? tailInside : headInside)) continue;
        this.push(pairId(tail.edge, RIM + end), 0).between(tail.position, head.position, t);
      }
    }
    if (!whole && subject.flat) {
      for (let i = 0; i < disc.count; i++)
        this.addIfUnder(disc.corners[i], pairId(RIM, disc.ids[i]), subject, direction);
    }
    this.turn();
  }

  /** Adds the point of the flat `subject` that lies along `direction` from a point of the rim, if there is one. */
  private addIfUnder(point: Vector, id: number, subject: Feature, direction: Vector): void {
    const { corners, count, normal } = subject;
    for (let i = 0; i < count; i++) {
      const inward = this.side.cross(this.side.difference(corners[(i + 1) % count], corners[i]), direction);
      if (point.above(corners[i], inward) < 0) return;
    }
    this.push(id, 0).along(point, direction, subject.center.above(point, normal) / direction.dot(normal));
  }

  private push(id: number, edge: number): Vector {
    if (this.spareCount === this.spare.length) this.spare.push(new Corner());
    const corner = this.spare[this.spareCount++];
    corner.id = id;
    corner.edge = edge;
    return corner.position;
  }

  /** Makes the pushed corners the outline. */
  private turn(): void {
    const { corners } = this;
    this.corners = this.spare;
    this.count = this.spareCount;
    this.spare = corners;
    this.spareCount = 0;
  }
}

/** From the middle of a disc to where a point's shadow falls on its plane. */
function radial(point: Vector, { center, normal }: Feature, direction: Vector, out: Vector): Vector {
  out.difference(point, center);
  return out.along(out, direction, -out.dot(normal) / direction.dot(normal));
}
