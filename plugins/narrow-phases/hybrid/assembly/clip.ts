// The contact of two faces: the incident one is clipped by the sides of the reference one (Sutherland and Hodgman).
//
// A point's feature names the two edges that meet at it: that which comes in, then that which goes out.
import { dot, scale, wOf, xyz } from "@trunnion/simd/xyz";
import { corners, faces, Kind, shapes } from "layout";
import { boxFace, faceAtVertex, faceRow, normalOf, planeOf, support } from "./polyhedron";
import { MOST_POINTS, Pair, Points } from "./records";
import { reducePolygon } from "./reduce";

/** Marks an edge of B in a feature. */
export const OF_B: u32 = 0x8000;

/**
 * The sides stand out by this share of the slop. Equal faces that are stacked squarely then keep their own corners,
 * which rounding would otherwise cut off and put back from step to step.
 */
export const OVERHANG: f32 = 0.02;

/** Separations that differ by less than this share of the slop are equal. */
export const TIE: f32 = 0.02;

/** Keeps the part of `pair.polygon` where `normal · x <= offset`. */
/* @inline */ export function clipPolygon(pair: Pair, normal: v128, offset: f32, edge: u32): void {
  const polygon = pair.polygon;
  let outside = 0;
  for (let i = 0; i < polygon.count; i++) {
    const height = dot(normal, polygon.at(i).position) - offset;
    polygon.at(i).separation = height;
    outside += i32(height > 0);
  }
  if (outside === polygon.count) polygon.count = 0;
  else if (outside > 0) {
    cut(polygon, pair.spare, edge);
    pair.polygon = pair.spare;
    pair.spare = polygon;
  }
}

/** Each point's `separation` holds its height over the plane. */
function cut(polygon: Points, out: Points, edge: u32): void {
  let from = polygon.at(polygon.count - 1);
  let count = 0;
  for (let i = 0; i < polygon.count && count < MOST_POINTS - 1; i++) {
    const to = polygon.at(i);
    const leaves = to.separation > 0;
    // A line has one edge, not two.
    if (leaves !== from.separation > 0 && (leaves || polygon.count > 2)) {
      const crossing =
        from.position + scale(to.position - from.position, from.separation / (from.separation - to.separation));
      const along = from.feature & 0xffff;
      out.at(count++).set(crossing, 0, leaves ? (along << 16) | edge : (edge << 16) | along);
    }
    out.at(count).copy(to);
    count += i32(!leaves);
    from = to;
  }
  out.count = count;
}

/** The face of a box or a hull that is furthest along a direction of its own frame. */
/* @inline */ export function incidentFace(shape: i32, direction: v128): i32 {
  const isBox = shapes.kind(shape) === Kind.box;
  return faceRow(shape, isBox ? boxFace(direction) : faceAtVertex(shape, support(shape, direction), direction));
}

/** Makes `pair.polygon` a face of A or of B, in the pair's frame. */
export function loadFace(pair: Pair, row: i32, ofB: bool): void {
  const polygon = pair.polygon;
  const first = faces.corners(row, 0);
  const count = faces.corners(row, 1) - first;
  const label = faces.label(row) | (ofB ? OF_B : 0);
  for (let i = 0, previous = count - 1; i < count; previous = i++) {
    const local = v128.load(corners.positionAt(first + i));
    polygon.at(i).set(ofB ? pair.fromB(local) : pair.fromA(local), 0, ((label + previous) << 16) | (label + i));
  }
  polygon.count = count;
}

/** Clips `pair.polygon` by the sides of a face of A or of B. */
export function clipToFace(pair: Pair, row: i32, ofB: bool): void {
  const first = faces.corners(row, 0);
  const label = faces.label(row) | (ofB ? OF_B : 0);
  for (let corner = first, end = faces.corners(row, 1); corner < end && pair.polygon.count > 0; corner++) {
    const side = v128.load(corners.sideAt(corner));
    const offset = ofB ? wOf(side) : wOf(side) - dot(side, pair.offset);
    clipPolygon(pair, ofB ? pair.fromB(side) : xyz(side), offset + pair.slop * OVERHANG, label + corner - first);
  }
}

/**
 * Turns `pair.polygon` into the points that are near the plane `outward · x = offset` of a face of A or of B, with
 * their separations and on B's surface.
 */
export function keepNearPlane(pair: Pair, outward: v128, offset: f32, ofB: bool): void {
  const polygon = pair.polygon;
  const count = polygon.count;
  polygon.normal = ofB ? -outward : outward;
  polygon.count = 0;
  for (let i = 0; i < count; i++) {
    const point = polygon.at(i);
    const separation = dot(outward, point.position) - offset;
    polygon.offer(ofB ? point.position - scale(outward, separation) : point.position, separation, point.feature);
  }
}

/** Makes the patch from a reference face of A or of B. */
export function touchFaces(pair: Pair, face: i32, ofB: bool): void {
  const row = faceRow(ofB ? pair.shapeB : pair.shapeA, face);
  const outward = ofB ? pair.fromB(planeOf(row)) : normalOf(row);
  const offset = ofB ? wOf(planeOf(row)) : wOf(planeOf(row)) - dot(outward, pair.offset);
  const incident = ofB ? incidentFace(pair.shapeA, -outward) : incidentFace(pair.shapeB, pair.towardsB(-outward));
  loadFace(pair, incident, !ofB);
  clipToFace(pair, row, ofB);
  keepNearPlane(pair, outward, offset, ofB);
  reducePolygon(pair.polygon, pair.patch, pair.slop * TIE);
}
