import type { Drawing, Vec3 } from "@trunnion/core";
import { NONE, vec3 } from "@trunnion/core";
import type { FracturePiece } from "@trunnion/fracture";
import { atLevel } from "./damage.js";
import type { DestructibleChunk, DestructibleEdge } from "./description.js";
import { BROKEN, type Storage } from "./storage.js";

const CRACK_COLOR = 0x20242b;
const ZERO: Vec3 = [0, 0, 0];

export function viewChunks(storage: Storage, object: number, damage: Float64Array): DestructibleChunk[] {
  const { chunks, edgeCount } = storage.model(object);
  return chunks.map(({ mesh, center, volume, groups }, chunk) => {
    const piece = storage.carrierOf(object, chunk);
    const body = piece === NONE ? undefined : storage.handleOf(piece);
    return {
      get mesh() {
        return structuredClone(mesh);
      },
      center: [...center],
      volume,
      groups: [...groups],
      anchored: piece !== NONE && storage.isHeld(piece) && damage[edgeCount + chunk] !== BROKEN,
      body,
      offset: vec3.sub(ZERO, body ? storage.originOf(piece) : ZERO),
      position: body ? storage.toWorld(piece, ZERO) : [0, 0, 0],
      rotation: body?.rotation ?? [0, 0, 0, 1],
    };
  });
}

export function viewEdges(storage: Storage, object: number, damage: Float64Array): DestructibleEdge[] {
  const { strength } = storage.settings.get(object);
  return storage.model(object).cut.edges.map((edge, index) => ({
    ...edge,
    center: [...edge.center],
    health: damage[index] === BROKEN ? 0 : Math.max(0, atLevel(strength, edge.level) - damage[index]),
  }));
}

/** For each chunk: triples of a neighbour, and the two ends of a line along which their face meets the outside. */
const seams = new WeakMap<FracturePiece, number[]>();

function seamsOf(chunk: FracturePiece): number[] {
  const known = seams.get(chunk);
  if (known) return known;
  const { indices, across } = chunk;
  const headOf = (side: number): number => indices[side % 3 === 2 ? side - 2 : side + 1];
  const sides = [...indices.keys()];
  const beyond = (side: number): number => across[Math.floor(side / 3)];
  const outer = new Set(
    sides.filter((side) => beyond(side) === NONE).map((side) => `${headOf(side)} ${indices[side]}`),
  );
  const found = sides
    .filter((side) => beyond(side) !== NONE && outer.has(`${indices[side]} ${headOf(side)}`))
    .flatMap((side) => [beyond(side), indices[side], headOf(side)]);
  seams.set(chunk, found);
  return found;
}

/** Lines where broken edges meet the outer surface. The pieces are bodies, which a viewer draws anyway. */
export function drawCracks(storage: Storage, object: number): Drawing[] {
  const { chunks, starts, links } = storage.model(object);
  const damage = storage.edges.view(object, "damage");
  const ends: number[] = [];
  for (let chunk = 0; chunk < chunks.length && damage.length > 0; chunk++) {
    const piece = storage.carrierOf(object, chunk);
    if (piece === NONE || !storage.handleOf(piece).enabled) continue;
    for (let at = starts[chunk]; at < starts[chunk + 1]; at += 2) {
      if (damage[links[at]] !== BROKEN) continue;
      const lines = seamsOf(chunks[chunk]);
      for (let i = 0; i < lines.length; i += 3) {
        if (lines[i] !== links[at + 1]) continue;
        for (const k of [1, 2])
          ends.push(...storage.toWorld(piece, vec3.read(chunks[chunk].vertices, 3 * lines[i + k])));
      }
    }
  }
  return ends.length > 0 ? [{ kind: "lines", vertices: Float64Array.from(ends), color: CRACK_COLOR }] : [];
}
