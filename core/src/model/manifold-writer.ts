import { NONE, SPECULATIVE_DISTANCE } from "../constants.js";
import { RowPool } from "../memory/rows.js";
import type { Tables } from "../memory/table.js";
import type { ShapeLibrary } from "../slots/geometry.js";
import { Patch } from "../slots/narrow-phase.js";
import { ContactFlag, MANIFOLD_POINTS, MANIFOLD_STRIDE } from "../state/contacts.js";
import type { State } from "../state/state.js";
import { writeMaterials } from "./materials.js";

/** A patch continues an old manifold if their normals are within about 25 degrees. */
const SAME_NORMAL = 0.9;
const SAME_POINT_SQUARED = 4 * SPECULATIVE_DISTANCE * SPECULATIVE_DISTANCE;

/** What a patch inherits: the normal load of each point, then these. */
const Load = { friction: MANIFOLD_POINTS, twist: MANIFOLD_POINTS + 3, rolling: MANIFOLD_POINTS + 4 } as const;
const LOADS = MANIFOLD_POINTS + 7;

/** Owns the rows of `state.manifolds`, and carries loads from one step's points to the next's. */
export class ManifoldWriter {
  private readonly pool: RowPool;
  private readonly noPatches = [new Patch()];
  private readonly continued: number[] = [];
  private inherited = new Float64Array(LOADS);

  constructor(
    private readonly state: State,
    private readonly library: ShapeLibrary,
    tables: Tables,
  ) {
    this.pool = new RowPool(tables, state.manifolds);
  }

  /** An empty manifold for a contact. May move tables. */
  create(contact: number): number {
    const manifold = this.pool.take();
    const manifolds = this.state.manifolds.columns;
    manifolds.contact[manifold * MANIFOLD_STRIDE] = contact;
    manifolds.next[manifold * MANIFOLD_STRIDE] = NONE;
    return manifold;
  }

  /** Frees a manifold and those that follow it. May move tables. */
  release(first: number): void {
    for (let manifold = first; manifold !== NONE; ) {
      const next = this.state.manifolds.columns.next[manifold * MANIFOLD_STRIDE];
      this.pool.release(manifold);
      manifold = next;
    }
  }

  /** May move tables. */
  resize(contact: number, count: number): void {
    const manifolds = this.state.manifolds.columns;
    let link = this.state.contacts.columns.manifold[contact] * MANIFOLD_STRIDE;
    for (let index = 1; index < count; index++) {
      if (manifolds.next[link] === NONE) {
        const added = this.create(contact);
        manifolds.next[link] = added;
        writeMaterials(this.state, this.library, added, NONE, NONE);
      }
      link = manifolds.next[link] * MANIFOLD_STRIDE;
    }
    const spare = manifolds.next[link];
    manifolds.next[link] = NONE;
    this.release(spare);
  }

  write(contact: number, patches: readonly Patch[], count: number): void {
    const { state } = this;
    const contacts = state.contacts.columns;
    const manifolds = state.manifolds.columns;
    if (count === 0) {
      if (contacts.separation[contact] !== Infinity) this.write(contact, this.noPatches, 1);
      return;
    }
    if (this.inherited.length < count * LOADS) this.inherited = new Float64Array(2 * count * LOADS);
    for (let index = 0; index < count; index++) this.inherit(contact, patches[index], index);

    let least = Infinity;
    let manifold = contacts.manifold[contact];
    for (let index = 0; index < count; index++) {
      const patch = patches[index];
      if (index > 0) {
        const link = manifold * MANIFOLD_STRIDE;
        manifold = manifolds.next[link] === NONE ? this.create(contact) : manifolds.next[link];
        manifolds.next[link] = manifold;
      }
      this.store(contact, manifold * MANIFOLD_STRIDE, patch, index * LOADS);
      if (contacts.flags[contact] & ContactFlag.concave) {
        writeMaterials(state, this.library, manifold, patch.materialA, patch.materialB);
      }
      for (let k = 0; k < patch.count; k++) least = Math.min(least, patch.separations[k]);
    }
    contacts.separation[contact] = least;
    const spare = manifolds.next[manifold * MANIFOLD_STRIDE];
    manifolds.next[manifold * MANIFOLD_STRIDE] = NONE;
    this.release(spare);
  }

  /** The old manifold nearest in normal to a patch, of those that no earlier patch continues. */
  private forerunner(contact: number, normal: Float64Array, index: number): number {
    const manifolds = this.state.manifolds.columns;
    let best = NONE;
    let bestCosine = SAME_NORMAL;
    for (let old = this.state.contacts.columns.manifold[contact]; old !== NONE; ) {
      const at = old * MANIFOLD_STRIDE;
      const cosine =
        manifolds.normal[at] * normal[0] + manifolds.normal[at + 1] * normal[1] + manifolds.normal[at + 2] * normal[2];
      if (cosine > bestCosine && (index === 0 || this.continued.lastIndexOf(old, index - 1) < 0)) {
        best = old;
        bestCosine = cosine;
      }
      old = manifolds.next[at];
    }
    this.continued[index] = best;
    return best;
  }

  private inherit(contact: number, patch: Patch, index: number): void {
    const { inherited } = this;
    const to = index * LOADS;
    for (let i = 0; i < LOADS; i++) inherited[to + i] = 0;
    const old = this.forerunner(contact, patch.normal, index);
    if (old === NONE || patch.count === 0) return;
    const manifolds = this.state.manifolds.columns;
    const at = old * MANIFOLD_STRIDE;
    for (let axis = 0; axis < 3; axis++) {
      inherited[to + Load.friction + axis] = manifolds.frictionLoad[at + axis];
      inherited[to + Load.rolling + axis] = manifolds.rollingLoad[at + axis];
    }
    inherited[to + Load.twist] = manifolds.twistLoad[at];

    let unclaimed = (1 << manifolds.pointCount[at]) - 1;
    let unmatched = 0;
    for (let k = 0; k < patch.count; k++) {
      let j = 0;
      while (j < MANIFOLD_POINTS && !(unclaimed & (1 << j) && manifolds.feature[at + j] === patch.features[k])) j++;
      if (j === MANIFOLD_POINTS) unmatched |= 1 << k;
      else inherited[to + k] = manifolds.normalLoad[at + j];
      unclaimed &= ~(1 << j);
    }
    // Ids change when the reference face flips or the narrow phase is swapped, and one lost load can topple a stack.
    for (let k = 0; k < patch.count && unclaimed !== 0; k++) {
      const j = unmatched & (1 << k) ? this.nearestPoint(contact, at, unclaimed, patch.points, 3 * k) : NONE;
      if (j === NONE) continue;
      inherited[to + k] = manifolds.normalLoad[at + j];
      unclaimed &= ~(1 << j);
    }
  }

  private nearestPoint(contact: number, at: number, among: number, points: Float64Array, point: number): number {
    const { armA, armB } = this.state.manifolds.columns;
    const { center } = this.state.bodies.columns;
    const a = 3 * this.state.contacts.columns.bodyA[contact];
    const b = 3 * this.state.contacts.columns.bodyB[contact];
    let nearest = NONE;
    let least = SAME_POINT_SQUARED;
    for (let j = 0; j < MANIFOLD_POINTS; j++) {
      if (!(among & (1 << j))) continue;
      let onA = 0;
      let onB = 0;
      for (let axis = 0; axis < 3; axis++) {
        const fromA = points[point + axis] - center[a + axis] - armA[at + 3 * j + axis];
        const fromB = points[point + axis] - center[b + axis] - armB[at + 3 * j + axis];
        onA += fromA * fromA;
        onB += fromB * fromB;
      }
      if (Math.min(onA, onB) < least) {
        least = Math.min(onA, onB);
        nearest = j;
      }
    }
    return nearest;
  }

  private store(contact: number, at: number, patch: Patch, from: number): void {
    const { inherited } = this;
    const manifolds = this.state.manifolds.columns;
    const { center } = this.state.bodies.columns;
    const a = 3 * this.state.contacts.columns.bodyA[contact];
    const b = 3 * this.state.contacts.columns.bodyB[contact];
    manifolds.pointCount[at] = patch.count;
    manifolds.twistLoad[at] = inherited[from + Load.twist];
    for (let axis = 0; axis < 3; axis++) {
      manifolds.normal[at + axis] = patch.normal[axis];
      manifolds.frictionLoad[at + axis] = inherited[from + Load.friction + axis];
      manifolds.rollingLoad[at + axis] = inherited[from + Load.rolling + axis];
    }
    for (let k = 0; k < MANIFOLD_POINTS; k++) manifolds.normalLoad[at + k] = inherited[from + k];
    for (let k = 0; k < patch.count; k++) {
      manifolds.separation[at + k] = patch.separations[k];
      manifolds.feature[at + k] = patch.features[k];
      for (let axis = 0; axis < 3; axis++) {
        manifolds.armA[at + 3 * k + axis] = patch.points[3 * k + axis] - center[a + axis];
        manifolds.armB[at + 3 * k + axis] = patch.points[3 * k + axis] - center[b + axis];
      }
    }
  }
}
