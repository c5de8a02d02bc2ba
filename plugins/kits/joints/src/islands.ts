import { JointAxis, NONE, type Scratch, type State } from "@trunnion/core";

/**
 * The constraints of a step, in groups that share no dynamic body and so can be solved apart. Island `i` has the
 * entries of `contacts` from `firstContact[i]` up to `firstContact[i + 1]`, and likewise of `joints`.
 */
export class ConstraintIslands {
  count = 0;
  /** Places in `state.contactConstraints`, island by island, and in their own order within one. */
  contacts: Int32Array = new Int32Array(0);
  firstContact: Int32Array = new Int32Array(1);
  /** Places in `state.jointConstraints`, likewise. */
  joints: Int32Array = new Int32Array(0);
  firstJoint: Int32Array = new Int32Array(1);
  private parent: Int32Array = new Int32Array(0);

  constructor(
    private readonly state: State,
    private readonly scratch: Scratch,
  ) {}

  /** Finds the islands. `constrained` is that of `Dynamics`. */
  find(constrained: number): void {
    const { contactConstraints, jointConstraints, joints, bodyMovers } = this.state;
    const parent = this.scratch.int32("islands.parent", constrained);
    this.parent = parent;
    for (let mover = 0; mover < constrained; mover++) parent[mover] = mover;
    const contactKeys = this.scratch.int32("islands.contactKeys", contactConstraints.count);
    const jointKeys = this.scratch.int32("islands.jointKeys", jointConstraints.count);
    for (let c = 0; c < contactKeys.length; c++) {
      contactKeys[c] = this.unite(contactConstraints.columns.moverA[c], contactConstraints.columns.moverB[c]);
    }
    const { locked, geared, bodyA } = joints.columns;
    for (let c = 0; c < jointKeys.length; c++) {
      const joint = jointConstraints.columns.joint[c];
      jointKeys[c] = this.unite(jointConstraints.columns.moverA[c], jointConstraints.columns.moverB[c]);
      for (let side = 0; side < 2 && (locked[joint] >> JointAxis.gear) & 1; side++) {
        jointKeys[c] = this.unite(jointKeys[c], bodyMovers.columns.mover[bodyA[geared[2 * joint + side]]]);
      }
    }
    // A root is the least mover of its island, so it is numbered before the others ask.
    const island = this.scratch.int32("islands.island", constrained);
    this.count = 0;
    for (let mover = 0; mover < constrained; mover++) {
      island[mover] = parent[mover] === mover ? this.count++ : island[parent[mover]];
    }
    // A joint that can move nothing still has a place.
    if (jointKeys.length > 0) this.count = Math.max(this.count, 1);
    this.allocate();
    sortByIsland(contactKeys, island, this.firstContact, this.contacts);
    sortByIsland(jointKeys, island, this.firstJoint, this.joints);
  }

  /** Makes one island of everything. */
  merge(): void {
    this.count = 1;
    this.allocate();
    for (let c = 0; c < this.contacts.length; c++) this.contacts[c] = c;
    for (let c = 0; c < this.joints.length; c++) this.joints[c] = c;
    this.firstContact[1] = this.contacts.length;
    this.firstJoint[1] = this.joints.length;
  }

  private allocate(): void {
    const { scratch, state } = this;
    this.contacts = scratch.int32("islands.contacts", state.contactConstraints.count);
    this.joints = scratch.int32("islands.joints", state.jointConstraints.count);
    this.firstContact = scratch.int32("islands.firstContact", this.count + 2).fill(0);
    this.firstJoint = scratch.int32("islands.firstJoint", this.count + 2).fill(0);
  }

  /** Joins the islands of two movers, and gives a dynamic mover of the result, or `NONE`. */
  private unite(a: number, b: number): number {
    const rootA = this.root(a);
    const rootB = this.root(b);
    if (rootA === NONE || rootB === NONE) return Math.max(rootA, rootB);
    this.parent[Math.max(rootA, rootB)] = Math.min(rootA, rootB);
    return rootA;
  }

  private root(mover: number): number {
    const { parent } = this;
    if (mover === NONE || mover >= parent.length) return NONE;
    let node = mover;
    while (parent[node] !== node) {
      parent[node] = parent[parent[node]];
      node = parent[node];
    }
    return node;
  }
}

/** A counting sort. The counts start two places up, so that filling `order` leaves each start in its own place. */
function sortByIsland(keys: Int32Array, island: Int32Array, first: Int32Array, order: Int32Array): void {
  for (let c = 0; c < keys.length; c++) {
    keys[c] = keys[c] === NONE ? 0 : island[keys[c]];
    first[keys[c] + 2]++;
  }
  for (let i = 2; i < first.length; i++) first[i] += first[i - 1];
  for (let c = 0; c < keys.length; c++) order[first[keys[c] + 1]++] = c;
}
