import type { Clipper } from "../mesh/clipper.js";

/** A node of a k-d tree of sites. */
export interface SiteNode {
  /** The least x, y, z of its sites, then the greatest. */
  readonly bounds: number[];
  readonly sites: number[];
  readonly halves: readonly [SiteNode, SiteNode] | undefined;
}

const LEAF_SIZE = 8;
/** This many of the nearest sites cut first, in order. Few of the others then have anything left to cut. */
const NEAREST = 20;

function squaredGap(bounds: readonly number[], x: number, y: number, z: number): number {
  const dx = Math.max(bounds[0] - x, 0, x - bounds[3]);
  const dy = Math.max(bounds[1] - y, 0, y - bounds[4]);
  const dz = Math.max(bounds[2] - z, 0, z - bounds[5]);
  return dx * dx + dy * dy + dz * dz;
}

/** Cuts a surface down to the Voronoi cell of a site. */
export class Voronoi {
  readonly root: SiteNode;
  private site = 0;
  private x = 0.5;
  private y = 0.5;
  private z = 0.5;
  /** The square of twice the distance from the site to the farthest point left. No site beyond that can cut. */
  private reach = 0.5;
  private readonly nearest = new Int32Array(NEAREST + 1);
  private readonly distances = new Float64Array(NEAREST + 1);
  /** For each site, one more than the last site whose cell it has cut, or tried to. */
  private readonly tried: Int32Array;

  constructor(
    readonly sites: Float64Array,
    private readonly clipper: Clipper,
  ) {
    this.tried = new Int32Array(sites.length / 3);
    this.root = this.build(Array.from(this.tried.keys()));
  }

  /** Cuts what the clipper holds. Call it once for a site. */
  carve(site: number): void {
    const { sites, nearest, distances } = this;
    this.site = site;
    this.x = sites[3 * site];
    this.y = sites[3 * site + 1];
    this.z = sites[3 * site + 2];
    this.tried[site] = site + 1;
    distances.fill(Infinity);
    this.gather(this.root);
    for (let i = 0; i < NEAREST && distances[i] < Infinity; i++) {
      this.tried[nearest[i]] = site + 1;
      this.cut(site, nearest[i]);
    }
    this.measure();
    this.sweep(this.root);
  }

  /** Cuts away what is nearer to `other` than to `site`. */
  cut(site: number, other: number): boolean {
    const { sites } = this;
    const a = 3 * site;
    const b = 3 * other;
    const x = sites[b] - sites[a];
    const y = sites[b + 1] - sites[a + 1];
    const z = sites[b + 2] - sites[a + 2];
    const scale = 1 / Math.sqrt(x * x + y * y + z * z);
    const twice = x * (sites[a] + sites[b]) + y * (sites[a + 1] + sites[b + 1]) + z * (sites[a + 2] + sites[b + 2]);
    return this.clipper.clip(x * scale, y * scale, z * scale, (twice * scale) / 2, ~other);
  }

  private build(members: number[]): SiteNode {
    const { sites } = this;
    const bounds = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
    for (const site of members) {
      for (let axis = 0; axis < 3; axis++) {
        bounds[axis] = Math.min(bounds[axis], sites[3 * site + axis]);
        bounds[axis + 3] = Math.max(bounds[axis + 3], sites[3 * site + axis]);
      }
    }
    if (members.length <= LEAF_SIZE) return { bounds, sites: members, halves: undefined };
    const sides = [0, 1, 2].map((axis) => bounds[axis + 3] - bounds[axis]);
    const axis = sides.indexOf(Math.max(...sides));
    members.sort((a, b) => sites[3 * a + axis] - sites[3 * b + axis] || a - b);
    const half = members.length >> 1;
    return { bounds, sites: members, halves: [this.build(members.slice(0, half)), this.build(members.slice(half))] };
  }

  private squaredDistance(points: Float64Array, at: number): number {
    const x = points[at] - this.x;
    const y = points[at + 1] - this.y;
    const z = points[at + 2] - this.z;
    return x * x + y * y + z * z;
  }

  /** The place in `halves` of the nearer one. */
  private nearer(halves: readonly SiteNode[]): number {
    const { x, y, z } = this;
    return +(squaredGap(halves[1].bounds, x, y, z) < squaredGap(halves[0].bounds, x, y, z));
  }

  private gather({ bounds, sites, halves }: SiteNode): void {
    const { nearest, distances } = this;
    if (squaredGap(bounds, this.x, this.y, this.z) >= distances[NEAREST - 1]) return;
    if (halves) {
      const first = this.nearer(halves);
      this.gather(halves[first]);
      this.gather(halves[1 - first]);
      return;
    }
    for (const other of sites) {
      if (other === this.site) continue;
      const distance = this.squaredDistance(this.sites, 3 * other);
      let place = NEAREST;
      for (; place > 0 && distances[place - 1] > distance; place--) {
        distances[place] = distances[place - 1];
        nearest[place] = nearest[place - 1];
      }
      distances[place] = distance;
      nearest[place] = other;
    }
  }

  private measure(): void {
    const { points, pointCount } = this.clipper.faces;
    let farthest = 0;
    for (let at = 0; at < 3 * pointCount; at += 3) farthest = Math.max(farthest, this.squaredDistance(points, at));
    this.reach = 4 * farthest;
  }

  /** A site cuts only if some point that is left is nearer to it. That holds long, thin cells to their true neighbours. */
  private mayCut(bounds: readonly number[]): boolean {
    const { points, pointCount } = this.clipper.faces;
    for (let at = 0; at < 3 * pointCount; at += 3) {
      if (squaredGap(bounds, points[at], points[at + 1], points[at + 2]) < this.squaredDistance(points, at))
        return true;
    }
    return false;
  }

  private sweep({ bounds, sites, halves }: SiteNode): void {
    const gap = squaredGap(bounds, this.x, this.y, this.z);
    if (gap >= this.reach) return;
    // A branch as near as the sites that have cut would hardly ever fail the test.
    if ((!halves || gap > this.distances[NEAREST >> 1]) && !this.mayCut(bounds)) return;
    if (halves) {
      const first = this.nearer(halves);
      this.sweep(halves[first]);
      this.sweep(halves[1 - first]);
      return;
    }
    for (const other of sites) {
      if (this.tried[other] === this.site + 1 || this.squaredDistance(this.sites, 3 * other) >= this.reach) continue;
      if (this.cut(this.site, other)) this.measure();
    }
  }
}
