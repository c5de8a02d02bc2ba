import { PointSet } from "../manifold/points.js";
import { Vector } from "../vector.js";

/** Contacts whose normals agree to this cosine, 2.6 degrees, share a patch. */
const SAME_PATCH = 0.999;

/** The most patches of one contact. Past it the shallowest give way. */
const MAX_PATCHES = 16;

/** A patch is cut down whenever it has gathered this many points. */
const CROWDED = 256;

/** Gathers the points of many triangles into patches, by normal and by material. */
export class Clusters {
  readonly sets: PointSet[] = [];
  count = 0;

  /** The sum of the normals that went into each set. */
  private readonly sums: Vector[] = [];

  /** `single` is for a sphere, which touches a plane at one point: only the deepest stays. */
  add(found: PointSet, materialA: number, materialB: number, single: boolean): void {
    if (found.count === 0) return;
    const { sets, sums } = this;
    let place = 0;
    for (; place < this.count; place++) {
      const set = sets[place];
      if (set.materialA === materialA && set.materialB === materialB && set.normal.dot(found.normal) > SAME_PATCH)
        break;
    }
    if (place < this.count && !single) {
      const set = sets[place];
      set.normal.copy(sums[place].along(sums[place], found.normal, 1)).normalize();
      set.append(found);
      set.ordered = false;
      if (set.count >= CROWDED) set.reduce();
      return;
    }
    if (place === MAX_PATCHES) place = this.shallowest();
    if (place < this.count && sets[place].leastSeparation() <= found.leastSeparation()) return;
    if (place === sets.length) {
      sets.push(new PointSet());
      sums.push(new Vector());
    }
    if (place === this.count) this.count++;
    const set = sets[place].clear();
    set.normal.copy(sums[place].copy(found.normal));
    set.append(found);
    set.ordered = found.ordered;
    set.materialA = materialA;
    set.materialB = materialB;
  }

  private shallowest(): number {
    let place = 0;
    for (let i = 1; i < this.count; i++) {
      if (this.sets[i].leastSeparation() > this.sets[place].leastSeparation()) place = i;
    }
    return place;
  }
}
