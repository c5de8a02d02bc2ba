// Chooses where to part items by the surface area heuristic, over bins along one axis of their keys (Wald 2007).
import { max4, min4, splat } from "@trunnion/simd/lanes";
import { dot, pickLane, xOf, yzx } from "@trunnion/simd/xyz";
import { BINS, bins, items } from "layout";
import { colliderHigh, colliderLow, nodeAt } from "./node";

/* @inline */ function halfArea(low: v128, high: v128): f32 {
  return dot(high - low, yzx(high - low));
}

/* @inline */ function fillBins(begin: i32, end: i32, axis: i32, least: f32, scale: f32): void {
  for (let bin = 0; bin < BINS; bin++) {
    v128.store(bins.lowAt(bin), splat(Infinity));
    v128.store(bins.highAt(bin), splat(-Infinity));
    bins.setSize(bin, 0);
  }
  for (let item = begin; item < end; item++) {
    const bin = <i32>min(<u32>((items.key(item, axis) - least) * scale), BINS - 1);
    const child = items.child(item);
    const low = child < 0 ? colliderLow(~child) : nodeAt(child).low;
    const high = child < 0 ? colliderHigh(~child) : nodeAt(child).high;
    v128.store(bins.lowAt(bin), min4(v128.load(bins.lowAt(bin)), low));
    v128.store(bins.highAt(bin), max4(v128.load(bins.highAt(bin)), high));
    bins.setSize(bin, bins.size(bin) + 1);
  }
}

/** The key at which the items [begin, end) are best parted on `axis`. Their keys span `range` from `least` on. */
export function cheapestCut(begin: i32, end: i32, axis: i32, least: v128, range: v128): v128 {
  fillBins(begin, end, axis, xOf(pickLane(least, axis)), <f32>BINS / xOf(pickLane(range, axis)));
  let low = splat(Infinity);
  let high = splat(-Infinity);
  for (let bin = 0, size = 0; bin < BINS - 1; bin++) {
    low = min4(low, v128.load(bins.lowAt(bin)));
    high = max4(high, v128.load(bins.highAt(bin)));
    size += bins.size(bin);
    bins.setCost(bin, <f32>size * halfArea(low, high));
  }
  low = splat(Infinity);
  high = splat(-Infinity);
  let best = BINS >> 1;
  let leastCost: f32 = Infinity;
  for (let bin = BINS - 1, size = 0; bin > 0; bin--) {
    low = min4(low, v128.load(bins.lowAt(bin)));
    high = max4(high, v128.load(bins.highAt(bin)));
    size += bins.size(bin);
    const cost = bins.cost(bin - 1) + <f32>size * halfArea(low, high);
    best = select<i32>(bin, best, cost < leastCost);
    leastCost = select<f32>(cost, leastCost, cost < leastCost);
  }
  return least + range * splat(<f32>best / <f32>BINS);
}
