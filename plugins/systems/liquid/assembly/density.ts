// The first pass of position-based fluids (Macklin and Müller 2013): each point's density, and its multiplier.
import { sumEach, vectorOf } from "@trunnion/particles/fours";
import { splat } from "@trunnion/simd/lanes";
import { clamp, dot, gatherX, gatherY, gatherZ, wOf, xOf, xxxx, yyyy, zzzz } from "@trunnion/simd/xyz";
import { contacts, drops, fours, job, neighbourhoods, parcels, WALL_REACH, work } from "layout";
import { OWN, weight } from "./kernel";

/**
 * A wall at d spacings adds `WALL (WALL_REACH - d)²` to the density. At half a spacing, that has the value and the slope
 * of the mirror image of a cubic lattice.
 */
/* @inline */ const WALL: f32 = 1.519;

/** Added to every density, it makes up for the usual strain, and for the closer packing of the surface. */
/* @inline */ const SWELLING: f32 = 0.01;

/** A density that leaps by more than this when neighbours are listed anew was not squeezed, but put there. */
/* @inline */ const LEAP: f32 = 0.06;
/** Such an excess fades by this share of itself, and this much more, in a second. */
/* @inline */ const FADING_SHARE: f32 = 4;
/* @inline */ const FADING: f32 = 0.1;

/** The share of a wall that is not hidden by nearer ones. Triangles in one plane count once, and a corner twice. */
/* @inline */ function exposure(contact: i32, first: i32, end: i32): f32 {
  const own = v128.load(contacts.nearestAt(contact));
  let share: f32 = 1;
  for (let other = first; other < end; other++) {
    const nearer = v128.load(contacts.nearestAt(other));
    if (wOf(nearer) > wOf(own) || (wOf(nearer) === wOf(own) && other >= contact)) continue;
    share *= clamp(1 - dot(own, nearer) * (wOf(nearer) > 0 ? wOf(own) / wOf(nearer) : 1), 0, 1);
  }
  return share;
}

/** The density that walls add. Leaves each one's slope in its `thrust`. */
function feelWalls(first: i32, end: i32): f32 {
  let sum: f32 = 0;
  for (let contact = first; contact < end; contact++) {
    const nearest = v128.load(contacts.nearestAt(contact));
    const depth = clamp(<f32>WALL_REACH - wOf(nearest) / job.spacing(0), 0, <f32>WALL_REACH);
    const part: f32 = depth > 0 ? depth * exposure(contact, first, end) : 0;
    contacts.setThrust(contact, 2 * WALL * part);
    // The wall is half a spacing away, and the point is a spacing thick.
    contacts.setGrip(contact, clamp((2 * job.wallViscosity(0) * part) / (<f32>WALL_REACH - 0.5), 0, 0.5));
    sum += WALL * part * depth;
  }
  return sum;
}

/** Notes a point's density, and returns the part above 1 that gives pressure. */
/* @inline */ function compress(parcel: i32, density: f32, searched: bool): f32 {
  const before = parcels.density(parcel);
  const leap = density - max(before, <f32>1);
  let excused = parcels.excused(parcel);
  excused -= (FADING_SHARE * excused + FADING) * job.h(0);
  if (searched && (leap > LEAP || before === 0)) excused += leap;
  const excess = clamp(density - 1, 0, Infinity);
  excused = clamp(excused, 0, excess);
  parcels.setDensity(parcel, density);
  parcels.setExcused(parcel, excused);
  return excess - excused;
}

/** V8 keeps constants out of a loop only if its body is sure to run, so these loops test at their ends. */
export function findPressure(begin: i32, end: i32, _thread: i32, searched: i32): void {
  const places = drops.placeAt(0);
  let place = begin;
  do {
    // In this order the fours lie one after another in memory.
    const point = neighbourhoods.order(place);
    const p = v128.load(drops.placeAt(point));
    let weights = splat(0);
    let four = fours.offsetsAt(drops.fours(point, 0));
    const stop = fours.offsetsAt(drops.fours(point, 1));
    do {
      const a = vectorOf(places, four, 0);
      const b = vectorOf(places, four, 1);
      const c = vectorOf(places, four, 2);
      const d = vectorOf(places, four, 3);
      const x = xxxx(p) - gatherX(a, b, c, d);
      const y = yyyy(p) - gatherY(a, b, c, d);
      const z = zzzz(p) - gatherZ(a, b, c, d);
      weights += weight(x * x + y * y + z * z);
      four += sizeof<v128>();
    } while (four < stop);
    let density = xOf(sumEach(weights, weights, weights, weights)) + (OWN + SWELLING);
    const first = work.contacts(point, 0);
    const last = work.contacts(point, 1);
    if (first < last) density += feelWalls(first, last);
    // The sum of squared gradients is taken from a lattice of this density, so that the pressure does no net work.
    const multiplier =
      (job.stiffness(0) * compress(drops.parcel(point), density, searched !== 0)) / (density * density);
    v128.store(drops.solvedAt(point), f32x4.replace_lane(p, 3, multiplier));
    for (let contact = first; contact < last; contact++) {
      contacts.setThrust(contact, contacts.thrust(contact) * multiplier * job.spacing(0));
    }
  } while (++place < end);
}
