import type { Entry } from "../api/entry.js";
import { readExtras } from "../input/extras.js";
import type { Kernel } from "../kernel.js";
import { ARRAY_TYPES, type NumberType } from "../memory/layout.js";
import type { StoredTable } from "../memory/stored-table.js";
import type { ShapeRecord } from "../model/shape-store.js";
import { type Parts, pack, sealOf } from "./container.js";
import { byKey } from "./hash.js";
import type { Manifest, SavedShape, SavedTable } from "./manifest.js";
import { findRepeats, withoutRepeats } from "./repeats.js";

const NUMBER_TYPES = Object.keys(ARRAY_TYPES) as NumberType[];

function saveTable(table: StoredTable, blobs: Parts[]): SavedTable {
  const { key, count, layout } = table;
  const { role, version, packed, columns, rowBytes } = layout;
  const blob = blobs.length;
  const repeats = table.contents().map((bytes, block) => {
    const found = findRepeats(bytes, rowBytes[block]);
    blobs.push(withoutRepeats(bytes, rowBytes[block], found));
    return found;
  });
  return { key, role: role as SavedTable["role"], version, packed, count, columns, blob, repeats };
}

function saveShape({ key, scale, source }: ShapeRecord, withBulk: boolean, blobs: Parts[]): SavedShape {
  const saved: Required<SavedShape> = { key, scale: [...scale], source: {}, arrays: {} };
  for (const [name, value] of Object.entries(source)) {
    const type = NUMBER_TYPES.find((candidate) => value instanceof ARRAY_TYPES[candidate]);
    if (!type) saved.source[name] = value;
    else if (!withBulk) return { key, scale: saved.scale };
    else {
      const { buffer, byteOffset, byteLength } = value as ArrayBufferView;
      saved.arrays[name] = { type, blob: blobs.push([new Uint8Array(buffer, byteOffset, byteLength)]) - 1 };
    }
  }
  return saved;
}

function byId<E extends Entry, T>(entries: readonly E[], read: (entry: E) => T | undefined): [number[], T[]] {
  const lists: [number[], T[]] = [[], []];
  for (const entry of entries) {
    const value = read(entry);
    if (value === undefined) continue;
    lists[0].push(entry.id);
    lists[1].push(value);
  }
  return lists;
}

export function save(kernel: Kernel, withShapes: boolean, into?: Uint8Array): Uint8Array {
  const { state, shapes, objects, receipts, turnover } = kernel;
  const blobs: Parts[] = [];
  const tables = [...kernel.store.tables].filter((table) => table.layout.role !== "scratch" && table.count > 0);
  const entries = (): Entry[] =>
    ([] as Entry[]).concat(kernel.bodies.all, kernel.colliders.all, kernel.joints.all, objects.all);
  const manifest: Manifest = {
    settings: { ...state.settings },
    remainder: kernel.remainder,
    tables: tables.sort(byKey).map((table) => saveTable(table, blobs)),
    shapes: Array.from(shapes.records, (record) => (record ? saveShape(record, withShapes, blobs) : null)),
    systems: kernel.objectEditor.used,
    names:
      receipts.latest?.turnover === turnover ? receipts.latest.manifest.names : byId(entries(), ({ name }) => name),
    extras: byId(kernel.usesExtras ? entries() : [], ({ extras }) => readExtras(extras, "extras")),
    objectTypes: byId(objects.all, (object) => object.type),
  };
  const bytes = pack(manifest, blobs, into);
  receipts.file(bytes, { seal: sealOf(bytes), manifest, turnover });
  kernel.lastSavedId = Math.max(kernel.lastSavedId, state.clock.columns.lastId[0]);
  if (!withShapes) shapes.pin(bytes);
  return bytes;
}
