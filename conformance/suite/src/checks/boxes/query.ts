import { Layer, Probe, type Vec3, type Visit, vec3 } from "@trunnion/core";
import fc from "fast-check";
import { directions, worstOfLists } from "../../cases.js";
import { checksOf, type Trial } from "../../check.js";
import { ZERO } from "../../scenes.js";
import { mixOf, TRAFFIC, type Traffic } from "./edits.js";
import { type Bounds, type Edit, overlap, Rig } from "./rig.js";
import { sameAsExhaustive } from "./whole-world.js";

interface Search {
  readonly search: "cast" | "overlap" | "near";
  readonly at: Vec3;
  /** Of a cast. */
  readonly direction: Vec3;
  /** Half the size of the box that is cast or overlapped. */
  readonly extent: Vec3;
  /** `null` for no limit. */
  readonly reach: number | null;
  readonly layers: number;
}

/** What `visit` returns: the reach, the least distance so far, or -1. */
type Visitor = "all" | "nearest" | "first";

/** Rounding may decide either way about a box that a slanting ray only grazes. */
const GRAZE = 1e-9;
const AXES = fc.constantFrom<Vec3>([1, 0, 0], [0, -1, 0], [-0, 0, 1], [-1, -0, -0]);

const searchesAt = (at: fc.Arbitrary<Vec3>): fc.Arbitrary<Search> =>
  fc.record({
    search: fc.constantFrom("cast", "cast", "overlap", "near"),
    at,
    direction: fc.oneof(AXES, directions),
    extent: fc.constantFrom<Vec3>(ZERO, ZERO, [0.5, 0.5, 0.5], [1.5, 0, 0.5]),
    reach: fc.constantFrom(0, 1, 2.5, null),
    layers: fc.constantFrom(Layer.all, Layer.all, Layer.fixed, Layer.moving),
  });

/** By the method of slabs. */
function entryOf({ min, max }: Bounds, { at, direction, extent }: Search): number {
  let [enter, leave] = [0, Infinity];
  for (let axis = 0; axis < 3; axis++) {
    const [low, high] = [min[axis] - extent[axis] - at[axis], max[axis] + extent[axis] - at[axis]];
    if (direction[axis] !== 0) {
      enter = Math.max(enter, Math.min(low / direction[axis], high / direction[axis]));
      leave = Math.min(leave, Math.max(low / direction[axis], high / direction[axis]));
    } else if (low > 0 || high < 0) return Infinity;
  }
  const doubt = direction.some((part) => Math.abs(part) === 1) ? 0 : GRAZE * (1 + enter);
  return enter + doubt <= leave ? enter + doubt : Infinity;
}

function distanceOf(box: Bounds, search: Search): number {
  const { at, extent } = search;
  if (search.search === "cast") return entryOf(box, search);
  if (search.search === "near") return vec3.length(at.map((x, i) => Math.max(0, box.min[i] - x, x - box.max[i])));
  return overlap(box, { min: vec3.sub(at, extent), max: vec3.add(at, extent) }) ? 0 : Infinity;
}

function ask({ world }: Rig, { search, at, direction, extent, layers }: Search, reach: number, visit: Visit): void {
  const query = world.plugin("query");
  if (search === "near") query.near(Float64Array.from(at), reach, layers, visit);
  else if (search === "overlap") {
    query.overlap(Float64Array.of(...vec3.sub(at, extent), ...vec3.add(at, extent)), layers, visit);
  } else {
    const probe = new Probe();
    probe.origin.set(at);
    probe.direction.set(direction);
    probe.extent.set(extent);
    query.cast(probe, reach, layers, visit);
  }
}

function faultsOf(rig: Rig, search: Search, visitor: Visitor): string[] {
  for (const layer of [Layer.fixed, Layer.moving]) {
    rig.announce(layer & search.layers, (changed) => rig.world.plugin("query").update(changed));
  }
  const distances = new Map<number, number>();
  for (const [row, box] of rig.boxes) if (box.layer & search.layers) distances.set(row, distanceOf(box, search));
  const [faults, visited] = [[] as string[], new Set<number>()];
  let reach = search.search === "overlap" ? 0 : (search.reach ?? Infinity);
  ask(rig, search, reach, (row) => {
    const distance = distances.get(row);
    // The kernel passes over a row that is absent or of another layer.
    if (distance === undefined) return reach;
    if (reach < 0) faults.push(`it visits row ${row} after the search was ended`);
    if (visited.has(row)) faults.push(`it visits row ${row} twice`);
    visited.add(row);
    if (visitor === "first") reach = -1;
    if (visitor === "nearest") reach = Math.min(reach, distance * (1 + GRAZE));
    return reach;
  });
  for (const [row, distance] of distances) {
    if (distance <= reach && distance < Infinity && !visited.has(row)) faults.push(`it misses row ${row}`);
  }
  return faults;
}

function searchAmong(trial: Trial, { edits, places, length, burst }: Traffic, visitor: Visitor): number {
  const rig = new Rig(trial);
  const items = mixOf<Edit | Search>([Math.ceil(burst / 8) + 1, edits], [1, searchesAt(places)]);
  return worstOfLists(trial, Math.ceil(600 / length), length, items, (list) => {
    rig.reset();
    trial.case = list;
    for (const item of list) {
      if (!("search" in item)) {
        rig.apply(item);
        continue;
      }
      const faults = faultsOf(rig, item, visitor);
      trial.remark = faults[0];
      if (faults.length > 0) return faults.length;
    }
    return 0;
  });
}

const FAULTS = { measures: "boxes missed or visited wrongly", limit: 0 };

export const queryChecks = checksOf(
  "query",
  ["query"],
  [
    ...TRAFFIC.map((traffic) => ({
      id: traffic.id,
      rule: `Rays, sweeps, boxes and points visit each box within reach once, while ${traffic.story}.`,
      ...FAULTS,
      measure: (trial: Trial) => searchAmong(trial, traffic, "all"),
    })),
    {
      id: "nearest",
      rule: "As `visit` shortens the reach, it still visits the nearest box and all that are as near.",
      ...FAULTS,
      measure: (trial) => searchAmong(trial, TRAFFIC[0], "nearest"),
    },
    {
      id: "stop",
      rule: "A negative distance from `visit` ends the search.",
      ...FAULTS,
      measure: (trial) => searchAmong(trial, TRAFFIC[0], "first"),
    },
    {
      id: "same-answers",
      rule: "In a busy scene, the hash and every kind of query are as they are when each collider is tested exactly.",
      ...sameAsExhaustive,
    },
  ],
);
