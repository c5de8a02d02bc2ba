import { Body } from "../api/body.js";
import { Collider } from "../api/collider.js";
import type { Entry } from "../api/entry.js";
import type { WorldEvents } from "../api/events.js";
import { Joint } from "../api/joint.js";
import type { WorldObject } from "../api/object.js";
import type { SavedEntry } from "../api/roster.js";
import { TrunnionError } from "../errors.js";
import { readExtras } from "../input/extras.js";
import type { Kernel } from "../kernel.js";
import { ARRAY_TYPES, type TableLayout } from "../memory/layout.js";
import type { StoredTable } from "../memory/stored-table.js";
import type { ShapeRecord } from "../model/shape-store.js";
import { SLOTS, type Slot } from "../wiring/plugin.js";
import { corrupt, unpack } from "./container.js";
import { checkOpens, imageOf, isCurrent, loadTable, type TableImage } from "./load-tables.js";
import { type Manifest, readManifest, type SavedShape } from "./manifest.js";

const incomplete = (reason: string): TrunnionError => new TrunnionError("snapshot-incomplete", "snapshot", reason);

function shapeOf(kernel: Kernel, { key, scale, source, arrays = {} }: SavedShape, blobs: Uint8Array[]): ShapeRecord {
  const known = kernel.shapes.find(key);
  if (known) return known;
  if (!source) throw incomplete("was taken with shapes: false, and this world lacks one of its shapes");
  const bulk = Object.entries(arrays).map(([name, { type, blob }]) => {
    if (!blobs[blob]) throw corrupt("one of its shapes has no data");
    return [name, new ARRAY_TYPES[type](blobs[blob].slice().buffer)];
  });
  return { ...kernel.shapes.prepare({ ...source, ...Object.fromEntries(bulk) }, scale, "snapshot.shape"), key };
}

function makeSystems(kernel: Kernel, manifest: Manifest): void {
  for (const type of new Set([...manifest.systems, ...manifest.objectTypes[1]])) {
    try {
      kernel.objectEditor.seat(type, "");
    } catch (error) {
      if (!(error instanceof TrunnionError) || error.code !== "unknown-name") throw error;
      throw incomplete(`needs the system "${type}"; give its plugin in this world's config`);
    }
  }
}

const cachesOf = (kernel: Kernel, slot: Slot): StoredTable[] =>
  kernel.wiring.seats[slot].tables.owned.filter((table) => table.layout.role === "cache");

/**
 * A plugin's caches belong together, so it gets all of them or none. A snapshot leaves out those that were empty, and a
 * plugin whose caches are all still empty has nothing to forget.
 */
function fillsCaches(images: ReadonlyMap<string, TableImage>, caches: readonly StoredTable[]): boolean {
  const saved = caches.filter((table) => images.has(table.key));
  if (saved.length === 0) return caches.length > 0 && caches.every((table) => table.count === 0);
  return saved.every((table) => isCurrent(images.get(table.key) as TableImage, table));
}

/** These follow the colliders change by change, so after a jump they must start again. */
const INCREMENTAL: readonly Slot[] = ["broadPhase", "query"];

const mapOf = <T>([ids, values]: [number[], T[]]): Map<number, T> => new Map(ids.map((id, i) => [id, values[i]]));

type Changes = WorldEvents["restore"];
type Extras = ReadonlyMap<number, unknown>;

/** Whether the handles stand for just the entries in the tables, row by row. */
function holdsEntries(kernel: Kernel, manifest: Manifest): boolean {
  const { state, objectEditor } = kernel;
  const names = mapOf(manifest.names);
  const types = mapOf(manifest.objectTypes);
  const named = (entry: Entry): boolean => entry.name === names.get(entry.id);
  const typed = (object: WorldObject): boolean => named(object) && object.type === types.get(object.id);
  return (
    (["bodies", "colliders", "joints"] as const).every((kind) =>
      kernel[kind].holds(state[kind].columns.id, state[kind].count, named),
    ) && kernel.objects.holds(objectEditor.table.columns.id, objectEditor.table.count, typed)
  );
}

function keepEntries(kernel: Kernel, extras: Extras): Changes {
  for (const kind of ["bodies", "colliders", "joints", "objects"] as const)
    kernel[kind].keep(extras, kernel.lastSavedId);
  return { added: [], removed: [] };
}

function adoptEntries(kernel: Kernel, manifest: Manifest, extras: Extras): Changes {
  const { state, objectEditor, lastSavedId: lastId } = kernel;
  const names = mapOf(manifest.names);
  const types = mapOf(manifest.objectTypes);

  type Rows = { readonly count: number; readonly columns: { readonly id: Uint32Array } };
  function entriesOf<T extends Entry>(table: Rows, create: (id: number, name?: string) => T): SavedEntry<T>[] {
    const entries: SavedEntry<T>[] = [];
    for (let row = 0, end = table.count; row < end; row++) {
      const id = table.columns.id[row];
      const name = names.get(id);
      if (id !== 0) entries.push({ id, row, name, extras: extras.get(id), create: () => create(id, name) });
    }
    return entries;
  }
  const objects = entriesOf(objectEditor.table, (id, name) =>
    objectEditor.seat(types.get(id) as string, "").createHandle(id, name),
  ).map((entry) => ({ ...entry, fits: (object: WorldObject) => object.type === types.get(entry.id) }));

  // All leave before any comes, since a name may pass from one kind of entry to another.
  const before = [
    kernel.bodies.clear(),
    kernel.colliders.clear(),
    kernel.joints.clear(),
    kernel.objects.clear(),
  ] as const;
  kernel.colliders.adopt(
    entriesOf(state.colliders, (id, name) => new Collider(id, name)),
    before[1],
    lastId,
  );
  const changes = [
    kernel.bodies.adopt(
      entriesOf(state.bodies, (id, name) => new Body(id, name)),
      before[0],
      lastId,
    ),
    kernel.joints.adopt(
      entriesOf(state.joints, (id, name) => new Joint(id, name)),
      before[2],
      lastId,
    ),
    kernel.objects.adopt(objects, before[3], lastId),
  ];
  type Changed = Body | Joint | WorldObject;
  return {
    added: changes.flatMap<Changed>(({ added }) => added),
    removed: changes.flatMap<Changed>(({ removed }) => removed),
  };
}

/** Everything that can refuse comes before the first change. */
export function restore(kernel: Kernel, bytes: unknown): void {
  const { text, blobs, seal } = unpack(bytes);
  const receipt = kernel.receipts.find(bytes as object, seal);
  const manifest = receipt?.manifest ?? readManifest(text);
  // The handles get copies, as the receipt may serve again.
  const extras = mapOf([manifest.extras[0], manifest.extras[1].map((value) => readExtras(value, "snapshot.extras"))]);
  const layouts = new Map<string, TableLayout>();
  for (const { key, layout } of kernel.store.tables) if (layout.role !== "scratch") layouts.set(key, layout);
  const images = new Map(manifest.tables.map((table) => [table.key, imageOf(table, blobs, layouts.get(table.key))]));
  const pinned = kernel.shapes.pinnedTo(bytes as object);
  const shapes = manifest.shapes.map((shape, row) => {
    if (!shape) return undefined;
    return pinned[row]?.key === shape.key ? pinned[row] : shapeOf(kernel, shape, blobs);
  });
  makeSystems(kernel, manifest);
  const stateTables = [...kernel.store.tables].filter((table) => table.layout.role === "state");
  for (const [key, image] of images) {
    if (image.layout.role === "state")
      checkOpens(
        image,
        stateTables.find((table) => table.key === key),
      );
  }
  if (!images.has(kernel.state.clock.layout.name) || !images.has(kernel.state.bodies.layout.name)) {
    throw corrupt("lacks the kernel's tables");
  }
  const filled = SLOTS.filter((slot) => fillsCaches(images, cachesOf(kernel, slot)));
  const isStale = (slot: Slot): boolean => INCREMENTAL.includes(slot) || !filled.includes(slot);
  kernel.wiring.seat(kernel.setup, SLOTS.filter(isStale));

  for (const table of [...stateTables, ...filled.flatMap((slot) => cachesOf(kernel, slot))]) {
    const image = images.get(table.key);
    if (image) loadTable(image, table);
    else table.count = 0;
  }
  kernel.shapes.adopt(shapes);
  Object.assign(kernel.state.settings, manifest.settings);
  kernel.remainder = manifest.remainder;
  kernel.events.forget();
  kernel.lastSavedId = kernel.state.clock.columns.lastId[0];
  // A rollback seldom crosses the coming or going of an entry.
  const hasSameEntries = receipt?.turnover === kernel.turnover || holdsEntries(kernel, manifest);
  const changes = hasSameEntries ? keepEntries(kernel, extras) : adoptEntries(kernel, manifest, extras);
  kernel.objectEditor.reindex();
  kernel.events.emit("restore", changes);
  if (!kernel.stepping) kernel.events.rethrow();
}
