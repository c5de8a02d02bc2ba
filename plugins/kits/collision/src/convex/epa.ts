import { Vector, vectors } from "../vector.js";
import type { Axis } from "./axis.js";
import type { Part } from "./part.js";
import type { Simplex } from "./simplex.js";

const MAX_VERTICES = 128;
/** Euler's formula, for triangles. */
const MAX_FACES = 2 * MAX_VERTICES - 4;

class Facet {
  i = 0;
  j = 0;
  k = 0;
  readonly normal = new Vector();
  /** Of its plane from the origin: negative if the origin is outside. */
  distance = 0;
}

/**
 * The expanding polytope algorithm (van den Bergen 2001): grows a polytope inside the difference `a - b` of two cores
 * until its facet nearest to the origin lies on the boundary.
 */
export class Epa {
  /** The error that the next `expand` may leave in a distance (m). */
  tolerance = 0;

  private readonly points = vectors(4);
  private readonly sources = vectors(4);
  private count = 0;
  private readonly facets: Facet[] = [];
  private facetCount = 0;
  /** The tail and head of each edge round the facets that a new point sees. */
  private readonly horizon = new Int32Array(6 * MAX_FACES);
  private horizonEnd = 0;
  /** That of the last witness: negative if it is outside its facet. */
  private leastWeight = 0;
  private readonly u = new Vector();
  private readonly v = new Vector();
  private readonly w = new Vector();
  private readonly other = new Vector();

  /** Fills `axis` for the cores, from a simplex that holds the origin or all but touches it. */
  expand(a: Part, b: Part, simplex: Simplex, axis: Axis): void {
    const { points, sources, facets, tolerance } = this;
    this.count = simplex.count;
    for (let i = 0; i < simplex.count; i++) {
      points[i].copy(simplex.points[i]);
      sources[i].copy(simplex.sources[i]);
    }
    if (!this.inflate(a, b, axis.normal)) {
      // The difference is flat, so the cores part with no movement at all along its normal.
      axis.separation = 0;
      simplex.witness(axis.point);
      return;
    }
    this.facetCount = 0;
    const { u, v, w } = this;
    w.cross(u.difference(points[1], points[0]), v.difference(points[2], points[0]));
    const j = points[3].above(points[0], w) > 0 ? 2 : 1;
    const k = 3 - j;
    this.addFacet(0, j, k);
    this.addFacet(0, 3, j);
    this.addFacet(j, 3, k);
    this.addFacet(k, 3, 0);

    // Each direction tried bounds the depth from above, so the best so far is a sound answer whenever the loop ends.
    let depth = Infinity;
    for (;;) {
      let nearest = facets[0];
      for (let f = 1; f < this.facetCount; f++) if (facets[f].distance < nearest.distance) nearest = facets[f];
      const reach = this.probe(a, b, nearest.normal, 1).dot(nearest.normal);
      const converged = reach - nearest.distance <= 10 * tolerance;
      if (reach < depth || (converged && reach < depth + 10 * tolerance)) {
        depth = reach;
        axis.normal.copy(nearest.normal);
        if (!converged) this.witness(nearest, axis.point);
      }
      if (converged) this.witnessAmongEquals(nearest, axis.point);
      if (converged || this.count === MAX_VERTICES || !this.addVertex()) break;
    }
    axis.separation = -depth;
  }

  /** Puts the furthest point along `sign * direction` after the last vertex. */
  private probe(a: Part, b: Part, direction: Vector, sign: number): Vector {
    const { points, sources, count } = this;
    if (count === points.length) {
      points.push(new Vector());
      sources.push(new Vector());
    }
    return points[count].difference(
      a.support(direction, sign, sources[count]),
      b.support(direction, -sign, this.other),
    );
  }

  /** Adds points until there are four. If there is no room for that, writes a direction without thickness. */
  private inflate(a: Part, b: Part, direction: Vector): boolean {
    const { points, u, v } = this;
    while (this.count < 4) {
      const { count } = this;
      let grown = false;
      // There are as many directions to try as the simplex lacks dimensions.
      for (let attempt = 0; attempt < 4 - count && !grown; attempt++) {
        if (count > 1) u.difference(points[1], points[0]);
        if (count === 1) direction.set(attempt === 0 ? 1 : 0, attempt === 2 ? 1 : 0, attempt === 1 ? 1 : 0);
        else if (count === 3) direction.cross(u, v.difference(points[2], points[0])).normalize();
        else if (attempt === 0) direction.perpendicular(u);
        else direction.cross(direction, u).normalize();
        const ahead = this.probe(a, b, direction, 1).above(points[0], direction);
        const behind = -this.probe(a, b, direction, -1).above(points[0], direction);
        if (ahead > behind) this.probe(a, b, direction, 1);
        grown = Math.max(ahead, behind) > 100 * this.tolerance;
      }
      if (!grown) return false;
      this.count++;
    }
    return true;
  }

  /** Returns false if the facet has no area. */
  private addFacet(i: number, j: number, k: number): boolean {
    const { points, facets, u, v, w } = this;
    if (this.facetCount === facets.length) facets.push(new Facet());
    const facet = facets[this.facetCount++];
    facet.i = i;
    facet.j = j;
    facet.k = k;
    // The two shorter sides give the truest normal.
    const { x: px, y: py, z: pz } = u.difference(points[j], points[i]);
    const { x: qx, y: qy, z: qz } = v.difference(points[k], points[j]);
    const { x: rx, y: ry, z: rz } = w.difference(points[i], points[k]);
    const ij = px * px + py * py + pz * pz;
    const jk = qx * qx + qy * qy + qz * qz;
    const ki = rx * rx + ry * ry + rz * rz;
    if (jk >= ij && jk >= ki) facet.normal.cross(w, u);
    else if (ki >= ij) facet.normal.cross(u, v);
    else facet.normal.cross(v, w);
    const { x, y, z } = facet.normal;
    const sound = x * x + y * y + z * z > 1e-28 * Math.min(ij * jk, jk * ki, ki * ij);
    const normal = facet.normal.normalize();
    facet.distance = sound ? normal.x * points[i].x + normal.y * points[i].y + normal.z * points[i].z : Infinity;
    return sound;
  }

  /** Replaces the facets that the probed point sees by a fan from it. Returns false if rounding has spoilt that. */
  private addVertex(): boolean {
    const { facets, horizon, tolerance } = this;
    const apex = this.count++;
    const point = this.points[apex];
    this.horizonEnd = 0;
    for (let f = this.facetCount - 1; f >= 0; f--) {
      const facet = facets[f];
      if (facet.normal.dot(point) - facet.distance <= tolerance / 100) continue;
      this.toggleEdge(facet.i, facet.j);
      this.toggleEdge(facet.j, facet.k);
      this.toggleEdge(facet.k, facet.i);
      facets[f] = facets[--this.facetCount];
      facets[this.facetCount] = facet;
    }
    if (this.horizonEnd === 0 || this.facetCount + this.horizonEnd / 2 > MAX_FACES) return false;
    for (let e = 0; e < this.horizonEnd; e += 2) if (!this.addFacet(horizon[e], horizon[e + 1], apex)) return false;
    return true;
  }

  /** An edge between two removed facets comes once in each direction, and cancels. */
  private toggleEdge(tail: number, head: number): void {
    const { horizon } = this;
    for (let e = 0; e < this.horizonEnd; e += 2) {
      if (horizon[e] !== head || horizon[e + 1] !== tail) continue;
      horizon[e + 1] = horizon[--this.horizonEnd];
      horizon[e] = horizon[--this.horizonEnd];
      return;
    }
    horizon[this.horizonEnd++] = tail;
    horizon[this.horizonEnd++] = head;
  }

  /** A flat side of the polytope is several facets, of which one holds the foot of the origin. */
  private witnessAmongEquals(nearest: Facet, out: Vector): void {
    const { tolerance } = this;
    let best = nearest;
    this.witness(nearest, out);
    let greatest = this.leastWeight;
    if (greatest >= 0) return;
    for (let f = 0; f < this.facetCount; f++) {
      const facet = this.facets[f];
      if (facet.distance > nearest.distance + 10 * tolerance || facet.normal.dot(nearest.normal) < 0.999999) continue;
      this.witness(facet, out);
      if (this.leastWeight <= greatest) continue;
      greatest = this.leastWeight;
      best = facet;
    }
    this.witness(best, out);
  }

  /** Writes the point of a at the foot of the origin on a facet. */
  private witness({ i, j, k, normal }: Facet, out: Vector): void {
    const { points, sources, u, v, w } = this;
    u.difference(points[i], points[k]);
    v.difference(points[j], points[k]);
    const area = w.cross(u, v).dot(normal);
    const wi = w.cross(v, points[k]).dot(normal) / area;
    const wj = w.cross(points[k], u).dot(normal) / area;
    const wk = 1 - wi - wj;
    out.scaled(sources[i], Math.max(wi, 0)).along(out, sources[j], Math.max(wj, 0));
    out.along(out, sources[k], Math.max(wk, 0));
    out.scaled(out, 1 / (Math.max(wi, 0) + Math.max(wj, 0) + Math.max(wk, 0)));
    this.leastWeight = Math.min(wi, wj, wk);
  }
}
