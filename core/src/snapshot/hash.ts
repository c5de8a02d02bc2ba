import type { Store } from "../memory/store.js";
import type { StoredTable } from "../memory/stored-table.js";
import { Digest } from "./digest.js";

export const byKey = (a: StoredTable, b: StoredTable): number => (a.key < b.key ? -1 : 1);

/** Empty tables are left out, so that a kit or a system that has only been made changes nothing. */
export function hashState(store: Store): string {
  const digest = new Digest();
  const tables = [...store.tables].filter(({ layout, count }) => layout.role === "state" && layout.hashed && count > 0);
  for (const table of tables.sort(byKey)) {
    digest.text(table.key);
    for (const block of table.contents()) digest.bytes(block);
  }
  return digest.hex();
}
