import { addPair, Box, ColliderFlag, Layer, Probe } from "trunnion/core";
import { bruteForceBroadPhase, bruteForceQuery, sap, treeQuery } from "trunnion/plugins";
import { altered, broken } from "./wrap.js";

const AXES = [0, 1, 2];
const low = (state, row, axis) => state.colliders.columns.box[Box.stride * row + Box.min + axis];
const high = (state, row, axis) => state.colliders.columns.box[Box.stride * row + Box.max + axis];
const rowsOf = (changed) => [...changed.columns.row.subarray(0, changed.count)];

/** Brute force, but for the pairs that `make(state)` gives a test to drop. */
const dropping = (make) =>
  altered(bruteForceBroadPhase, (inner, state) => {
    const drops = make(state);
    return {
      update(changed, pairs) {
        inner.update(changed, pairs);
        const found = Array.from({ length: pairs.count }, (_, i) => [pairs.columns.a[i], pairs.columns.b[i]]);
        pairs.count = 0;
        for (const [index, [a, b]] of found.entries()) if (!drops(a, b, index)) addPair(pairs, a, b);
      },
    };
  });

/** `base`, which does not hear of the changes that `make(state)` gives a test to ignore. */
const deaf = (base, make) =>
  altered(base, (inner, state) => {
    const ignores = make(state);
    return {
      update(changed, pairs) {
        const heard = rowsOf(changed).filter((row) => !ignores(row));
        changed.columns.row.set(heard);
        const { count } = changed;
        changed.count = heard.length;
        inner.update(changed, pairs);
        changed.count = count;
      },
    };
  });

/** Ignores a change by how far the box has gone along X since it was last heard of. */
const byShift = (ignores) => (state) => {
  const last = new Map();
  return (row) => {
    const isMove = state.colliders.columns.flags[row] & ColliderFlag.present && last.has(row);
    if (isMove && ignores(Math.abs(low(state, row, 0) - last.get(row)))) return true;
    last.set(row, low(state, row, 0));
    return false;
  };
};

export const broadPhases = [
  broken(
    "broad-phase/come-and-go",
    "does not report a renewed pair again",
    deaf(
      bruteForceBroadPhase,
      byShift((shift) => shift === 0),
    ),
  ),
  broken(
    "broad-phase/creep",
    "ignores moves under 5 cm",
    deaf(
      bruteForceBroadPhase,
      byShift((shift) => shift < 0.05),
    ),
  ),
  broken(
    "broad-phase/jump",
    "loses a box that jumps 100 m",
    deaf(
      bruteForceBroadPhase,
      byShift((shift) => shift > 100),
    ),
  ),
  broken(
    "broad-phase/coincide",
    "takes boxes that only touch to be apart",
    dropping((state) => (a, b) => low(state, a, 1) === high(state, b, 1) || low(state, b, 1) === high(state, a, 1)),
  ),
  broken(
    "broad-phase/sizes",
    "looks only in the cells next to a box's corner",
    dropping((state) => (a, b) => AXES.some((axis) => Math.abs(low(state, a, axis) - low(state, b, axis)) > 64)),
  ),
  broken(
    "broad-phase/far-away",
    "has cells up to 65 km",
    dropping((state) => (a) => low(state, a, 0) > 65_536),
  ),
  broken(
    "broad-phase/crowd",
    "keeps rows in a byte",
    dropping(() => (a, b) => a > 255 && b > 255),
  ),
  broken(
    "broad-phase/same-hash",
    "widens the kernel's boxes",
    altered(sap, (inner, state) => ({
      update(changed, pairs) {
        for (const row of rowsOf(changed)) state.colliders.columns.box[Box.stride * row + Box.max] += 0.001;
        inner.update(changed, pairs);
      },
    })),
  ),
  broken(
    "plugin/swap",
    "takes in only the rows that it sees renewed",
    deaf(sap, (state) => {
      const known = new Set();
      return (row) => {
        if (state.colliders.columns.flags[row] & ColliderFlag.renewed) known.add(row);
        return !known.has(row);
      };
    }),
  ),
];

/** Brute force, with each search's `visit` passed through `change(visit, state)`. */
const visiting = (change) =>
  altered(bruteForceQuery, (inner, state) => ({
    cast: (probe, reach, layers, visit) => inner.cast(probe, reach, layers, change(visit, state)),
    overlap: (box, layers, visit) => inner.overlap(box, layers, change(visit, state)),
    near: (point, reach, layers, visit) => inner.near(point, reach, layers, change(visit, state)),
  }));

export const queries = [
  broken(
    "query/come-and-go",
    "forgets the extent of a sweep",
    altered(bruteForceQuery, (inner) => ({
      cast: ({ origin, direction }, ...rest) => inner.cast(Object.assign(new Probe(), { origin, direction }), ...rest),
    })),
  ),
  broken(
    "query/creep",
    "does not refit after a move under 20 cm",
    deaf(
      treeQuery,
      byShift((shift) => shift < 0.2),
    ),
  ),
  broken(
    "query/coincide",
    "leaves out what is exactly at the reach",
    altered(bruteForceQuery, (inner) => ({
      near: (point, reach, layers, visit) => inner.near(point, reach - 1e-6, layers, (row) => visit(row) - 1e-6),
    })),
  ),
  broken(
    "query/sizes",
    "visits a large box from each of its cells",
    visiting((visit, state) => (row) => {
      if (high(state, row, 0) - low(state, row, 0) > 50) visit(row);
      return visit(row);
    }),
  ),
  broken(
    "query/crowd",
    "stops after 64 candidates",
    visiting((visit) => {
      let count = 0;
      return (row) => (++count > 64 ? -1 : visit(row));
    }),
  ),
  broken(
    "query/nearest",
    "takes the first hit of a ray for the nearest",
    altered(bruteForceQuery, (inner) => ({
      cast: (probe, reach, layers, visit) =>
        inner.cast(probe, reach, layers, (row) => (visit(row) < reach ? -1 : reach)),
    })),
  ),
  broken(
    "query/stop",
    "goes on to the second layer after the search has ended",
    altered(bruteForceQuery, (inner) => ({
      near(point, reach, layers, visit) {
        for (const layer of [Layer.fixed, Layer.moving]) inner.near(point, reach, layers & layer, visit);
      },
    })),
  ),
  broken(
    "query/same-answers",
    "gives a ray only the first triangle that it may hit",
    altered(treeQuery, (inner) => ({
      trianglesOf: (shape) => ({
        cast: (origin, direction, reach, visit) =>
          inner.trianglesOf(shape).cast(origin, direction, reach, (...triangle) => -1 - visit(...triangle)),
      }),
    })),
  ),
  broken(
    "query/same-answers",
    "serves no search of the fixed layer alone",
    altered(bruteForceQuery, (inner) =>
      Object.fromEntries(
        ["cast", "overlap"].map((method) => [
          method,
          (...args) => args.at(-2) !== Layer.fixed && inner[method](...args),
        ]),
      ),
    ),
  ),
];
