import { canonical, checksumOf, type Exact, termsOf } from "../scene/supplement.js";

const DEFAULTS: Readonly<Record<string, unknown>> = { position: [0, 0, 0], rotation: [0, 0, 0, 1] };

/**
 * What turns the entries that a node reads as back into the one that it was written from. The extensions round meshes
 * to 32 bits, turn velocities into other axes and know no densities, and a pile of bodies magnifies the least change.
 */
export function exactTerms(original: object, read: readonly object[]): Exact | undefined {
  const [wanted, given] = [termsOf(original), termsOf(read[0])];
  const differs = (key: string): boolean =>
    canonical(wanted[key] ?? DEFAULTS[key]) !== canonical(given[key] ?? DEFAULTS[key]);
  const set = Object.keys(wanted).filter(differs);
  const unset = Object.keys(given).filter((key) => !(key in wanted) && differs(key));
  if (set.length + unset.length === 0 && read.length === 1) return undefined;
  return {
    of: checksumOf(read),
    ...(set.length > 0 && { set: Object.fromEntries(set.map((key) => [key, wanted[key]])) }),
    ...(unset.length > 0 && { unset }),
  };
}
