// From the sand's settings to those of a contact between two grains.
import { cos, sin } from "@trunnion/core";

/** Poured heaps of these grains stand at `INTERLOCK + SLOPE μ` (rad), as measured from μ = 0.03 to 0.3. */
const INTERLOCK = 0.26;
const SLOPE = 1.4;
const LEAST_MEASURED = 0.03;

/** The coefficient of friction between grains that gives a friction angle. Below those measured, it falls to zero. */
export function grainFriction(angle: number): number {
  const least = INTERLOCK + SLOPE * LEAST_MEASURED;
  return angle < least ? (LEAST_MEASURED * angle) / least : (angle - INTERLOCK) / SLOPE;
}

/**
 * The pull between two grains over the square of the spacing (Pa). By Rumpf's (1962) sum over contacts, that is about
 * the tension that the sand bears, which Mohr and Coulomb's line puts at `cohesion / tan(angle)`.
 */
export function grainPull(cohesion: number, angle: number): number {
  const counted = Math.max(angle, INTERLOCK);
  return (cohesion * cos(counted)) / sin(counted);
}
