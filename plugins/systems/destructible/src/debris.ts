import { vec3, type WorldObject } from "@trunnion/core";
import type { DebrisEvent } from "./description.js";
import type { Storage } from "./storage.js";

/** The clock is a sum of steps, so a piece is as old as its limit if it is within this of it (s). */
const TICK = 1e-9;

/** Removes the pieces of an object that are beyond its budget, and notes when the next will be too old. */
export function clearDebris(storage: Storage, object: number): void {
  const { host, time } = storage;
  const { debris } = storage.settings.get(object);
  storage.objects.columns.expiry[object] = 0;
  if (!debris) return;
  const { count = Infinity, size = 0, age = Infinity } = debris;
  const model = storage.model(object);
  const loose = storage
    .piecesOf(object)
    .filter((piece) => !storage.isHeld(piece))
    .map((piece) => {
      const chunks = storage.chunksOf(piece);
      const volume = chunks.reduce((sum, chunk) => sum + model.chunks[chunk].volume, 0);
      return { piece, chunks, volume, end: storage.pieces.columns.birth[piece] + age - TICK };
    })
    .filter(({ volume }) => volume <= 0.500001 * model.volume)
    .sort((a, b) => b.volume - a.volume);
  let kept = 0;
  let expiry = Infinity;
  for (const { piece, chunks, volume, end } of loose) {
    const reason = volume < size * size * size ? "size" : end <= time ? "age" : kept >= count ? "count" : undefined;
    if (!reason) {
      kept++;
      expiry = Math.min(expiry, end);
      continue;
    }
    const body = storage.handleOf(piece);
    const point = vec3.read(storage.state.bodies.columns.center, 3 * piece);
    const owner = host.object(storage.objects.columns.id[object]) as WorldObject;
    host.emit("debris", { object: owner, body, reason, chunks, point, volume } satisfies DebrisEvent);
    storage.pieces.clear(piece);
    // The object would go with its own body.
    if (piece === storage.objects.columns.body[object]) body.enabled = false;
    else host.removeBody(piece);
  }
  if (expiry < Infinity) storage.objects.columns.expiry[object] = expiry;
}
