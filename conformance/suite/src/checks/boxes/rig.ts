import {
  append,
  BodyFlag,
  Box,
  ColliderFlag,
  defineKit,
  defineRowList,
  Layer,
  PAIRS,
  type Pairs,
  type RowList,
  type Slot,
  STATE,
  type State,
  TABLES,
  token,
  type Vec3,
  vec3,
  type World,
} from "@trunnion/core";
import type { Trial } from "../../check.js";

/** A change to the box in one row. One that needs a box does nothing to an empty row. */
export type Edit =
  | { readonly put: number; readonly center: Vec3; readonly half: Vec3; readonly fixed: boolean }
  | { readonly move: number; readonly by: Vec3 }
  | { readonly remove: number }
  | { readonly renew: number };

export interface Bounds {
  readonly min: Vec3;
  readonly max: Vec3;
  readonly layer: number;
}

const CHANGED = defineRowList("changed", "scratch");

const listsKit = defineKit({
  token: token<{ changed: RowList; pairs: Pairs }>("conformance.lists"),
  useFactory(services) {
    const tables = services.resolve(TABLES);
    return { changed: tables.create(CHANGED), pairs: tables.create(PAIRS) };
  },
});

export const overlap = (a: Omit<Bounds, "layer">, b: Omit<Bounds, "layer">): boolean =>
  a.min.every((low, axis) => low <= b.max[axis] && b.min[axis] <= a.max[axis]);

/** Stands in for the kernel before a broad phase or a query, with bare boxes. It keeps its own copy for the oracle. */
export class Rig {
  readonly world: World;
  readonly pairs: Pairs;
  readonly boxes = new Map<number, Bounds>();
  /** The rows that have not been listed since they changed, and the layers that each was or is in. */
  readonly pending = new Map<number, number>();
  private readonly state: State;
  private readonly changed: RowList;

  constructor(private readonly trial: Trial) {
    this.world = trial.load({ version: 1 }, {}, [listsKit]);
    this.state = this.world.service(STATE);
    ({ changed: this.changed, pairs: this.pairs } = this.world.service(listsKit.token));
  }

  /** Takes every box away and makes the plugin anew, which is far quicker than a new world. */
  reset(): void {
    this.state.colliders.count = 0;
    this.boxes.clear();
    this.pending.clear();
    const slot = this.trial.plugin.slot as Slot;
    this.world.configure({ [slot]: { ...(this.trial.choice[slot] as object), use: { ...this.trial.plugin } } });
  }

  apply(edit: Edit): void {
    if ("put" in edit) {
      const layer = edit.fixed ? Layer.fixed : Layer.moving;
      const box = { min: vec3.sub(edit.center, edit.half), max: vec3.add(edit.center, edit.half), layer };
      this.write(edit.put, box, this.boxes.get(edit.put)?.layer !== layer);
      return;
    }
    const row = "move" in edit ? edit.move : "remove" in edit ? edit.remove : edit.renew;
    const box = this.boxes.get(row);
    if (!box) return;
    if ("move" in edit) this.write(row, { ...box, min: vec3.add(box.min, edit.by), max: vec3.add(box.max, edit.by) });
    else this.write(row, "renew" in edit ? box : undefined, "renew" in edit);
  }

  isRenewed(row: number): boolean {
    return (this.state.colliders.columns.flags[row] & ColliderFlag.renewed) !== 0;
  }

  /** Gives `update` the pending rows of some layers. */
  announce(layers: number, update: (changed: RowList) => void): void {
    const rows = [...this.pending].filter(([, own]) => own & layers);
    if (rows.length === 0) return;
    this.changed.count = 0;
    for (const [row] of rows) append(this.changed, row);
    update(this.changed);
    for (const [row, own] of rows) {
      if (own & ~layers) this.pending.set(row, own & ~layers);
      else this.pending.delete(row);
      this.state.colliders.columns.flags[row] &= ~(ColliderFlag.moved | ColliderFlag.renewed);
    }
  }

  private write(row: number, given: Bounds | undefined, renewed = false): void {
    const { bodies, colliders } = this.state;
    if (row >= colliders.count) colliders.resize(row + 1);
    if (row + 1 >= bodies.count) bodies.resize(row + 2);
    const { box, flags, id, body } = colliders.columns;
    const at = Box.stride * row;
    const layers = (this.pending.get(row) ?? 0) | (this.boxes.get(row)?.layer ?? 0) | (given?.layer ?? 0);
    this.pending.set(row, layers);
    if (!given) {
      colliders.clear(row);
      flags[row] = ColliderFlag.moved;
      this.boxes.delete(row);
      return;
    }
    box.set(given.min, at + Box.min);
    box.set(given.max, at + Box.max);
    this.boxes.set(row, { min: vec3.read(box, at + Box.min), max: vec3.read(box, at + Box.max), layer: given.layer });
    id[row] = row + 1;
    body[row] = row + 1;
    const kept = renewed ? ColliderFlag.renewed : flags[row] & ColliderFlag.renewed;
    bodies.columns.flags[row + 1] = given.layer === Layer.fixed ? BodyFlag.static : BodyFlag.dynamic | BodyFlag.awake;
    const fixed = given.layer === Layer.fixed ? ColliderFlag.fixed : 0;
    flags[row] = ColliderFlag.present | ColliderFlag.moved | kept | fixed;
  }
}
