import { LIMITS } from "../constants.js";
import { TrunnionError } from "../errors.js";
import { ARRAY_TYPES, defineTable, type TableLayout } from "../memory/layout.js";
import type { StoredTable } from "../memory/stored-table.js";
import { corrupt } from "./container.js";
import type { SavedTable } from "./manifest.js";
import { expand, type Repeats, rowsKept } from "./repeats.js";

/** A table in a snapshot, with its bytes. */
export interface TableImage {
  readonly count: number;
  readonly layout: TableLayout;
  readonly blocks: readonly { readonly kept: Uint8Array; readonly repeats: Repeats }[];
}

type Form = Pick<TableLayout, "packed" | "columns">;

function sameColumns(a: Form, b: Form): boolean {
  if (a.columns === b.columns) return a.packed === b.packed;
  const names = Object.keys(b.columns);
  const isAlike = (name: string, place: number): boolean =>
    name === names[place] &&
    a.columns[name].type === b.columns[name].type &&
    a.columns[name].width === b.columns[name].width;
  const given = Object.keys(a.columns);
  return a.packed === b.packed && given.length === names.length && given.every(isAlike);
}

/** `own` is the layout of the world's table of that key, if it has one. */
export function imageOf(saved: SavedTable, blobs: readonly Uint8Array[], own: TableLayout | undefined): TableImage {
  const { key, count, blob, repeats: lists = [], ...rest } = saved;
  const isSame = own && own.role === rest.role && own.version === rest.version && sameColumns(rest, own);
  const layout = isSame ? own : defineTable({ name: key, ...rest });
  const blocks = layout.rowBytes.map((bytes, block) => {
    const [kept, repeats = []] = [blobs[blob + block], lists[block]];
    const fits = kept?.length === bytes * rowsKept(repeats, count) && bytes * count <= LIMITS.memory;
    if (!fits) throw corrupt(`its table ${key} has the wrong size`);
    return { kept, repeats };
  });
  return { count, layout, blocks };
}

/** Whether a cache was written by this very version of its plugin. */
export const isCurrent = (image: TableImage, table: StoredTable): boolean =>
  image.layout.version === table.layout.version && sameColumns(image.layout, table.layout);

/** Refuses a state table that would lose something in `table`. Columns that have been added since are no obstacle. */
export function checkOpens({ layout }: TableImage, table: StoredTable | undefined): void {
  if (!table) {
    const reason = `has a table ${layout.name} that none of this world's plugins keeps`;
    throw new TrunnionError("snapshot-incomplete", "snapshot", reason);
  }
  if (layout === table.layout) return;
  const kept = Object.entries(layout.columns).every(([name, { type, width }]) => {
    const column = table.layout.columns[name];
    return column?.type === type && column.width === width;
  });
  if (kept && layout.version === table.layout.version) return;
  const reason = `has the table ${layout.name} in a form (version ${layout.version}) that this release cannot read`;
  throw new TrunnionError("snapshot-version", "snapshot", reason);
}

export function loadTable({ count, layout, blocks }: TableImage, table: StoredTable): void {
  const write = (block: number, bytes: Uint8Array): Uint8Array =>
    expand(blocks[block].kept, layout.rowBytes[block], blocks[block].repeats, bytes);
  table.count = 0;
  if (sameColumns(layout, table.layout)) {
    table.reserve(count);
    table.count = count;
    for (const [block, bytes] of table.contents().entries()) write(block, bytes);
    return;
  }
  table.resize(count);
  const whole = layout.rowBytes.map((bytes, block) => write(block, new Uint8Array(bytes * count)));
  for (const [name, { type, width }] of Object.entries(layout.columns)) {
    const { block, offset } = layout.placement[name];
    const from = new ARRAY_TYPES[type](whole[block].slice(offset).buffer);
    for (let row = 0; row < count; row++) {
      const at = row * layout.stride[name];
      table.columns[name].set(from.subarray(at, at + width), row * table.layout.stride[name]);
    }
  }
}
