// Drives a broad phase or a query with bare boxes, as the kernel would, and checks it against brute force.
import {
  append,
  BodyFlag,
  Box,
  ColliderFlag,
  defineRowList,
  Layer,
  OPTIONS,
  PAIRS,
  Probe,
  SHAPE_LIBRARY,
  STATE,
  State,
  TABLES,
} from "@trunnion/core";
import { boxesOverlap, boxIsNear, boxMeetsRegion, layerOf, probeReachesBox } from "@trunnion/trees";
import { container } from "../../../../core/src/di.js";
import { Store, TableScope } from "../../../../core/src/memory/store.js";
import { parseOptions } from "../../../../core/src/wiring/options.js";

export function seeded(seed) {
  let state = seed;
  return (low = 0, high = 1) => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return low + ((high - low) * ((bits ^ (bits >>> 15)) >>> 0)) / 2 ** 32;
  };
}

export function probeOf(origin, direction, extent = [0, 0, 0]) {
  const probe = new Probe();
  probe.origin.set(origin);
  probe.direction.set(direction.map((d) => d / Math.hypot(...direction)));
  probe.extent.set(extent);
  return probe;
}

export class Rig {
  store = new Store();
  kernel = new TableScope(this.store);
  state = new State(this.kernel);
  changed = this.kernel.create(defineRowList("changed", "scratch"));
  pairs = this.kernel.create(PAIRS);
  known = new Set();

  constructor(plugin, options = {}) {
    const services = container.createChildContainer();
    services.registerInstance(STATE, this.state);
    services.registerInstance(SHAPE_LIBRARY, { rows: [], version: 0 });
    services.registerInstance(TABLES, new TableScope(this.store, plugin.name));
    services.registerInstance(OPTIONS, parseOptions(plugin.options ?? {}, options, "options"));
    this.plugin = services.resolve(plugin.useClass);
  }

  get count() {
    return this.state.colliders.count;
  }

  layer(row) {
    return row < this.count ? layerOf(this.state.colliders.columns.flags[row]) : 0;
  }

  centre(row) {
    const { box } = this.state.colliders.columns;
    return [0, 1, 2].map((k) => (box[row * Box.stride + Box.min + k] + box[row * Box.stride + Box.max + k]) / 2);
  }

  /** Adds or moves a box. `half` is one number or three. */
  put(row, centre, half, layer = this.layer(row) || Layer.moving) {
    const { colliders } = this.state;
    if (row >= colliders.count) colliders.resize(row + 1);
    colliders.columns.body[row] = row;
    this.setAwake(row, layer === Layer.moving);
    const renewed = layer === this.layer(row) ? 0 : ColliderFlag.renewed;
    this.flag(row, ColliderFlag.present | renewed | (layer === Layer.fixed ? ColliderFlag.fixed : 0));
    for (let k = 0; k < 3; k++) {
      const reach = typeof half === "number" ? half : half[k];
      colliders.columns.box[row * Box.stride + Box.min + k] = centre[k] - reach;
      colliders.columns.box[row * Box.stride + Box.max + k] = centre[k] + reach;
    }
  }

  /** Each box has a body of its own. Waking it or putting it to sleep is no change to the box. */
  setAwake(row, isAwake) {
    const { bodies, awake } = this.state;
    if (row >= bodies.count) bodies.resize(row + 1);
    awake.resize(awake.count + Number(isAwake) - Number(bodies.columns.flags[row] === BodyFlag.awake));
    bodies.columns.flags[row] = isAwake ? BodyFlag.awake : 0;
  }

  remove(row) {
    this.setAwake(row, false);
    this.flag(row, 0);
    this.state.colliders.columns.box.fill(0, row * Box.stride, (row + 1) * Box.stride);
  }

  flag(row, flags) {
    const former = this.state.colliders.columns.flags[row];
    if (!(former & ColliderFlag.moved)) append(this.changed, row);
    this.state.colliders.columns.flags[row] = flags | ColliderFlag.moved | (former & ColliderFlag.renewed);
  }

  update() {
    this.pairs.count = 0;
    this.plugin.update(this.changed, this.pairs);
    const { flags } = this.state.colliders.columns;
    const { row } = this.changed.columns;
    for (let i = 0; i < this.changed.count; i++) flags[row[i]] &= ~(ColliderFlag.moved | ColliderFlag.renewed);
    this.changed.count = 0;
  }

  /** Updates a broad phase. Gives the new pairs that it missed, and how many it reported beyond the new ones. */
  checkPairs() {
    const overlapping = new Set();
    const fresh = [];
    const { box, flags } = this.state.colliders.columns;
    const layers = Array.from(flags.subarray(0, this.count), layerOf);
    for (let a = 0; a < layers.length; a++) {
      for (let b = 0; b < a && layers[a]; b++) {
        if (!layers[b] || !((layers[a] | layers[b]) & Layer.moving) || !boxesOverlap(box, a, b)) continue;
        const pair = `${b} ${a}`;
        overlapping.add(pair);
        if (!this.known.has(pair) || (flags[a] | flags[b]) & ColliderFlag.renewed) fresh.push(pair);
      }
    }
    this.known = overlapping;
    this.update();
    const { a, b } = this.pairs.columns;
    const nameOf = (_, i) => `${Math.min(a[i], b[i])} ${Math.max(a[i], b[i])}`;
    const reported = new Set(Array.from({ length: this.pairs.count }, nameOf));
    return { missed: fresh.filter((pair) => !reported.has(pair)), extra: this.pairs.count - fresh.length };
  }

  /** Counts the candidates that a broad phase hands to its `PairFilter` from now on. */
  countOffers() {
    const { filter } = this.plugin;
    const offer = filter.offer.bind(filter);
    const tally = { count: 0 };
    filter.offer = (a, b) => {
      tally.count++;
      offer(a, b);
    };
    return tally;
  }

  /** The rows that a query gives along a probe, in its order. */
  visits(probe, reach = Number.POSITIVE_INFINITY) {
    const rows = [];
    this.plugin.cast(probe, reach, Layer.all, (row) => {
      rows.push(row);
      return reach;
    });
    return rows;
  }

  /** Runs one search of a query. Gives the rows that it missed, repeated, or visited though not in `layers`. */
  checkSearch(kind, where, reach, layers = Layer.all) {
    const visits = new Map();
    const visit = (row) => {
      visits.set(row, (visits.get(row) ?? 0) + 1);
      return reach;
    };
    if (kind === "overlap") this.plugin.overlap(where, layers, visit);
    else this.plugin[kind](where, reach, layers, visit);
    const meets = { cast: probeReachesBox, near: boxIsNear, overlap: boxMeetsRegion }[kind];
    const { box } = this.state.colliders.columns;
    const faults = [...visits].filter(([row, times]) => times > 1 || !(this.layer(row) & layers)).map(([row]) => row);
    for (let row = 0, { count } = this; row < count; row++) {
      if (!visits.has(row) && meets(box, row, where, reach) && this.layer(row) & layers) faults.push(row);
    }
    return faults;
  }
}

/** Makes a few or many of `rows` boxes come, go, creep, jump, coincide and change layer. Sizes span 10,000-fold. */
export function churn(rig, random, rows) {
  const edits = rig.count === 0 || random() < 0.1 ? rows : random(0, rows / 10);
  for (let i = 0; i < edits; i++) {
    const row = Math.floor(random(0, rows));
    const dice = random();
    const size = dice < 0.98 ? 0.5 + (row % 3) / 2 : 10 ** random(-2, 2);
    // Halves of a metre make many boxes touch exactly.
    const anywhere = [0, 0, 0].map(() => Math.round(random(-20, 20)) / 2);
    if (!rig.layer(row) || dice < 0.05) rig.put(row, anywhere, size, random() < 0.3 ? Layer.fixed : Layer.moving);
    else if (dice < 0.15) rig.remove(row);
    else if (dice < 0.2) rig.put(row, [1, 1, 1], 0.5);
    else if (dice < 0.21) rig.put(row, [0, -4e7, 0], 4e7);
    else if (dice < 0.3) rig.put(row, anywhere, [size, 0.25, 4 * size]);
    else
      rig.put(
        row,
        rig.centre(row).map((c) => (Math.abs(c) < 99 ? c : 0) + random(-0.3, 0.3)),
        size,
      );
  }
}

/** Checks one search of each kind, at random. */
export function searchAtRandom(rig, random) {
  const point = () => Float64Array.from([0, 0, 0], () => Math.round(random(-24, 24)) / 2);
  const direction = [0, 0, 0].map(() => (random() < 0.3 ? 0 * random(-1, 1) : random(-1, 1)));
  if (direction.every((d) => d === 0)) direction[1] = -1;
  const reach = [0, 3, 12, Number.POSITIVE_INFINITY][Math.floor(random(0, 4))];
  const layers = Math.floor(random(1, 4));
  const low = point();
  return [
    ...rig.checkSearch("cast", probeOf(point(), direction, random() < 0.5 ? [0, 0, 0] : [0.5, 1, 0]), reach, layers),
    ...rig.checkSearch("near", point(), reach, layers),
    ...rig.checkSearch("overlap", Float64Array.of(...low, ...low.map((c) => c + Math.min(reach, 99))), 0, layers),
  ];
}
