import { type Labels, quote, TrunnionError } from "@trunnion/core";
import { openContainer } from "../file/container.js";
import { remembered } from "../remembered.js";
import { buildModel } from "../scene/build.js";
import { canonical, checksumOf, type Exact, isRecord, termsOf } from "../scene/supplement.js";
import type { DraftFile } from "./draft-file.js";

/** An entry of a scene that has been given a node. */
export interface Written {
  readonly original: Labels;
  /** Its part of the node's `extras.trunnion`. */
  readonly supplement: Record<string, unknown>;
  /** The nodes of a joint's frames. */
  frames?: readonly number[];
}

const DEFAULTS: Readonly<Record<string, unknown>> = { position: [0, 0, 0], rotation: [0, 0, 0, 1] };

/**
 * What turns the entries that a node reads as back into the one that it was written from. The extensions round meshes
 * to 32 bits, turn velocities into other axes and know no densities, and a pile of bodies magnifies the least change.
 */
function exactTerms(original: object, read: readonly object[], frames: readonly object[]): Exact | undefined {
  const [wanted, given] = [termsOf(original), termsOf(read[0])];
  const differs = (key: string): boolean =>
    canonical(wanted[key] ?? DEFAULTS[key]) !== canonical(given[key] ?? DEFAULTS[key]);
  const set = Object.keys(wanted).filter(differs);
  const unset = Object.keys(given).filter((key) => !(key in wanted) && differs(key));
  if (set.length + unset.length === 0 && read.length === 1) return undefined;
  return {
    of: checksumOf([...read, ...frames]),
    ...(set.length > 0 && { set: Object.fromEntries(set.map((key) => [key, wanted[key]])) }),
    ...(unset.length > 0 && { unset }),
  };
}

/** An entry's `extras` without the index of a node, which reading adds. */
function ownExtras(extras: unknown): unknown {
  if (!isRecord(extras)) return extras;
  const { node: _, ...rest } = extras;
  return Object.keys(rest).length > 0 ? rest : undefined;
}

/** Reads a file as it stands, and adds to each node what it takes to read it as its entry was. */
export async function addExactTerms(file: DraftFile, written: ReadonlyMap<number, Written>): Promise<void> {
  const { scene, hierarchy } = await buildModel(await openContainer(await file.encode("glb")), {});
  const { bodies = [], joints = [] } = scene;
  const read = new Map<number, Labels[]>();
  for (const entry of [...bodies, ...bodies.flatMap(({ colliders = [] }) => colliders), ...joints]) {
    remembered(read, (entry.extras as { node: number }).node, () => []).push(entry);
  }
  for (const [node, { original, supplement, frames = [] }] of written) {
    const entries = read.get(node);
    const { name } = file.nodes[node];
    if (!entries) throw new TrunnionError("unsupported", "", `${quote(name)} is too thin for the 32 bits of glTF`);
    supplement.extras = ownExtras(original.extras);
    supplement.exact = exactTerms(
      original,
      entries,
      frames.map((frame) => hierarchy.at(frame).placement),
    );
  }
}
