// Finds the triangles of a surface, A, whose boxes meet a box.
//
// A search of the tree waits on memory at every level. So each contact keeps the triangles round it, with their boxes
// in bytes, and most steps test only those, 16 at a time.
import { max4, splat } from "@trunnion/simd/lanes";
import { clamp4, greatest, lanesOf, xxxx, xyz, yyyy, zzzz } from "@trunnion/simd/xyz";
import { LANES, NEAR_TRIANGLES, NONE, neighbourhoods, nodes, Outcome, shapes } from "layout";
import { vectorInLane, vectorsAt } from "./polyhedron";
import { Pair } from "./records";
import { MOST_FACETS, MOST_PENDING, Terrain } from "./surface-records";

/** A neighbourhood reaches this share of a box's longest side beyond it. */
const ROOM: f32 = 0.35;

const GROUP: i32 = sizeof<v128>();

/** The lanes of a vector, or of a triangle's three corners or edges. */
export const THREE = 7;

/** The square of the gap between two ranges. */
/* @inline */ export function gapSquared(low: v128, high: v128, from: v128, to: v128): v128 {
  const gap = max4(max4(splat(0), low - to), from - high);
  return gap * gap;
}

/** Lists the triangles whose boxes come within `radius` of a box in A's own frame. */
function descend(pair: Pair, terrain: Terrain, from: v128, to: v128, radius: f32, byOwnBox: bool): i32 {
  let count = 0;
  terrain.setPending(0, shapes.root(pair.shapeA));
  // Level by level, so that the processor can fetch a level's nodes, and then the triangles, all at once.
  for (let next = 0, end = 1; next < end; next++) {
    if (end > MOST_PENDING - LANES) return Outcome.needsKit;
    const node = terrain.pending(next);
    const least = vectorsAt(nodes.lowAt(node));
    const most = vectorsAt(nodes.highAt(node));
    const x = gapSquared(least.x, most.x, xxxx(from), xxxx(to));
    const y = gapSquared(least.y, most.y, yyyy(from), yyyy(to));
    const z = gapSquared(least.z, most.z, zzzz(from), zzzz(to));
    let gaps = x + y + z;
    if (byOwnBox) gaps = max4(gaps, terrain.ownBox.gapsSquared(least, most, pair.offset));
    for (let lanes = lanesOf(gaps <= splat(radius * radius)); lanes; lanes &= lanes - 1) {
      const child = nodes.child(node, ctz(lanes));
      if (child > 0) terrain.setPending(end++, child);
      else if (child < 0) {
        if (count === MOST_FACETS) return Outcome.needsKit;
        terrain.facet(count).place = node * LANES + ctz(lanes);
        terrain.facet(count++).triangle = ~child;
      } else {
        pair.wanted = node * LANES + ctz(lanes);
        return Outcome.needsBranch;
      }
    }
  }
  terrain.facetCount = count;
  return Outcome.done;
}

/** A point's place in the neighbourhood, in the lowest byte of each lane. It never turns the order of two round. */
/* @inline */ function quantise(contact: i32, point: v128): v128 {
  const low = v128.load(neighbourhoods.lowAt(contact));
  const share = (point - low) / (v128.load(neighbourhoods.highAt(contact)) - low);
  // A sum with 2^23 is rounded to a whole number, which is then its lowest bits.
  return clamp4(share, splat(0), splat(1)) * splat(255) + splat(0x80_0000);
}

/* @inline */ function storeBytes(address: usize, places: v128): void {
  v128.store8_lane(address, places, 0);
  v128.store8_lane(address, places, 4, GROUP);
  v128.store8_lane(address, places, 8, 2 * GROUP);
}

/** Notes the triangles round a box as the contact's neighbourhood. Returns false if a branch must be copied first. */
function survey(pair: Pair, terrain: Terrain, from: v128, to: v128): bool {
  const contact = pair.contact;
  const room = greatest(xyz(to - from)) * splat(ROOM);
  const outcome = descend(pair, terrain, from - room, to + room, 0, false);
  if (outcome === Outcome.needsBranch) return false;
  const size = outcome === Outcome.done && terrain.facetCount <= NEAR_TRIANGLES ? terrain.facetCount : NONE;
  v128.store(neighbourhoods.lowAt(contact), from - room);
  v128.store(neighbourhoods.highAt(contact), to + room);
  neighbourhoods.setRoot(contact, shapes.root(pair.shapeA));
  neighbourhoods.setSize(contact, size);
  for (let i = 0; i < size; i++) {
    const place = terrain.facet(i).place;
    const bounds = neighbourhoods.boundsAt(contact) + 6 * (i & -GROUP) + (i & (GROUP - 1));
    storeBytes(bounds, quantise(contact, vectorInLane(nodes.lowAt(place >> 2), place & 3)));
    storeBytes(bounds + 3 * GROUP, quantise(contact, vectorInLane(nodes.highAt(place >> 2), place & 3)));
    neighbourhoods.setTriangles(contact, i, terrain.facet(i).triangle);
  }
  return true;
}

/* @inline */ function isSurveyed(pair: Pair, from: v128, to: v128): bool {
  const low = v128.load(neighbourhoods.lowAt(pair.contact));
  const high = v128.load(neighbourhoods.highAt(pair.contact));
  const isInside = (lanesOf(v128.and(low <= from, high >= to)) & THREE) === THREE;
  return isInside && neighbourhoods.root(pair.contact) === shapes.root(pair.shapeA);
}

/* @inline */ function overlapsAlong(bounds: usize, from: u8, to: u8): v128 {
  const begins = i8x16.le_u(v128.load(bounds), i8x16.splat(to));
  return v128.and(begins, i8x16.ge_u(v128.load(bounds, 3 * GROUP), i8x16.splat(from)));
}

/** A bit for each triangle of a group whose box may meet that between two quantised points. */
/* @inline */ function meetInGroup(bounds: usize, from: v128, to: v128): u32 {
  const x = overlapsAlong(bounds, i8x16.extract_lane_u(from, 0), i8x16.extract_lane_u(to, 0));
  const y = overlapsAlong(bounds + GROUP, i8x16.extract_lane_u(from, 4), i8x16.extract_lane_u(to, 4));
  const z = overlapsAlong(bounds + 2 * GROUP, i8x16.extract_lane_u(from, 8), i8x16.extract_lane_u(to, 8));
  return i8x16.bitmask(v128.and(v128.and(x, y), z));
}

/**
 * Sets the `triangle` of a facet for each whose box is within B's rounding of a box in A's own frame, and returns an
 * `Outcome`. They come in the order of a search from the root, but a neighbourhood may add some that only come close.
 * The pair need have no contact.
 */
export function listTriangles(pair: Pair, terrain: Terrain, low: v128, high: v128): i32 {
  const contact = pair.contact;
  const from = low - splat(pair.rounding);
  const to = high + splat(pair.rounding);
  if (<u32>contact >= <u32>neighbourhoods.count())
    return descend(pair, terrain, low, high, pair.rounding, terrain.hasOwnBox);
  if (!isSurveyed(pair, from, to) && !survey(pair, terrain, from, to)) return Outcome.needsBranch;
  const size = neighbourhoods.size(contact);
  if (size === NONE) return descend(pair, terrain, low, high, pair.rounding, terrain.hasOwnBox);
  const first = quantise(contact, from);
  const last = quantise(contact, to);
  let met = meetInGroup(neighbourhoods.boundsAt(contact), first, last);
  if (size > GROUP) met |= meetInGroup(neighbourhoods.boundsAt(contact) + 6 * GROUP, first, last) << GROUP;
  let count = 0;
  for (met &= <u32>(((<u64>1) << size) - 1); met; met &= met - 1) {
    terrain.facet(count++).triangle = neighbourhoods.triangles(contact, ctz(met));
  }
  terrain.facetCount = count;
  return Outcome.done;
}
