// The side of a cylinder or a cone that lies along another side, a capsule or an edge.
import { cross, dot, length, scale, unit, vector, wOf, xOf } from "@trunnion/simd/xyz";
import { Kind, shapes } from "layout";
import { incidentFace, loadFace } from "./clip";
import { Pair, Points, Segment } from "./records";
import { loadSide } from "./revolved";
import { awayFrom, HIGH_END, LOW_END, sharedStretch } from "./segments";

/** A line that rises along the axis by a greater sine than this touches only with its end. */
const LEVEL: f32 = 0.1;

/** Lines that have drifted apart sideways by more than this share of their radii no longer face each other. */
const WIDEST_DRIFT: f32 = 0.2;

/** Of a polygon's furthest corner along a direction, takes the more level edge. Returns whether that is about level. */
export function takeLeadingEdge(polygon: Points, direction: v128, out: Segment): bool {
  const count = polygon.count;
  let tip = 0;
  for (let i = 1; i < count; i++) if (dot(polygon.at(i).position - polygon.at(tip).position, direction) > 0) tip = i;
  const corner = polygon.at(tip).position;
  const before = polygon.at((tip > 0 ? tip : count) - 1).position - corner;
  const after = polygon.at(tip + 1 < count ? tip + 1 : 0).position - corner;
  const edge = dot(unit(before) - unit(after), direction) > 0 ? before : after;
  out.set(corner + scale(edge, 0.5), unit(edge), length(edge) * 0.5);
  return dot(out.along, direction) > -LEVEL;
}

/** Sets the segment of A or B to the line that it turns towards the other, and returns whether that is about level. */
export function findLine(pair: Pair, ofB: bool, normal: v128): bool {
  const shape = pair.shape(ofB);
  const local = ofB ? pair.towardsB(-normal) : normal;
  if (shapes.kind(shape) === Kind.box || shapes.kind(shape) === Kind.hull) {
    loadFace(pair, incidentFace(shape, local), ofB);
  } else loadSide(pair, ofB, local);
  return takeLeadingEdge(pair.polygon, ofB ? -normal : normal, ofB ? pair.segmentB : pair.segmentA);
}

/** The radius of A's or B's core across its line, at a point of that. It is zero for an edge. */
/* @inline */ function girthAt(pair: Pair, ofB: bool, point: v128): f32 {
  if (shapes.kind(pair.shape(ofB)) !== Kind.revolved) return 0;
  return length(ofB ? cross(point, pair.climb.y) : (point + pair.offset) * vector(1, 0, 1));
}

/** Adds to `pair.polygon` the two ends of the stretch along which the pair's segments lie side by side, if they do. */
export function joinLines(pair: Pair, normal: v128): void {
  const a = pair.segmentA;
  const b = pair.segmentB;
  const stretch = sharedStretch(a, b);
  const low = xOf(stretch);
  const high = wOf(stretch);
  if (high - low <= pair.slop) return;
  // The segment's direction depends on which of its ends is the lower, and the names of the points should not.
  const isReversed = dot(b.along, pair.climb.y) < 0;
  for (let end = 0; end < 2; end++) {
    const onB = b.at(end === i32(isReversed) ? low : high);
    const apart = awayFrom(a, onB);
    const height = dot(apart, normal);
    const aside = apart - scale(normal, height);
    const ofB = girthAt(pair, true, onB) + pair.rounding;
    const girth = max(girthAt(pair, false, onB - apart) + ofB, pair.slop);
    // Where the lines have drifted apart sideways, round surfaces have fallen away by the sagitta.
    const separation = height + dot(aside, aside) / (2 * girth) - pair.rounding;
    const isClose = length(aside) <= girth * WIDEST_DRIFT;
    if (isClose) pair.polygon.offer(onB - scale(aside, ofB / girth), separation, end ? HIGH_END : LOW_END);
  }
}
