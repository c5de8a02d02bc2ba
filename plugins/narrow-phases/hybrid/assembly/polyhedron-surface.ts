// A box, a hull, a cylinder or a cone, B, against triangles.
//
// Each contact that is accepted gives a cover: a plane with all of B in front of it. A triangle behind a cover takes the
// cover's normal and needs no search. That mends inner edges, and is most of the speed. So the triangles that lie right
// under B's deepest vertex go first, and the rest nearest first.
import { dot, length, scale, unit, wOf } from "@trunnion/simd/xyz";
import { NONE, shapes, triangles } from "layout";
import { clipPolygon, keepNearPlane, OF_B, TIE } from "./clip";
import { SAME_PATCH } from "./clusters";
import { clipToAnyFace, furthestPoint, isRevolved, loadFeature, planeOfFace } from "./convex";
import { searchFacetAxes } from "./facet-axes";
import { blurOf, featureOf, flip, isOver, isWellOver, outwardOf } from "./facets";
import { findLine, joinLines, takeLeadingEdge } from "./lines";
import { readEdge } from "./polyhedron";
import { MARGIN, Pair } from "./records";
import { leastSeparation } from "./reduce";
import { FLUSH } from "./round-surface";
import { awayFrom, nearestBetween, PARALLEL } from "./segments";
import { Facet, MOST_COVERS, Terrain } from "./surface-records";

/** A covered triangle that is turned further from the cover than this cosine bears nothing. */
const BEARING: f32 = 0.7;

/** The cosine of the steepest slope that is taken for a crest although none of its edges is a ridge. */
const GENTLE: f32 = 0.95;

/** A direction within this angle of square to an edge belongs to that edge (rad). */
const SQUARE: f32 = 1e-3;

/** Leaves in `pair.polygon` what of B's nearest face is over a facet and near it. */
function clipToFacet(pair: Pair, facet: Facet): void {
  const blur = blurOf(facet);
  loadFeature(pair, true, pair.towardsB(-facet.normal));
  for (let k = 0; k < 3 && pair.polygon.count > 0; k++) {
    const outward = outwardOf(facet, k);
    clipPolygon(pair, outward, dot(outward, facet.corner(k)) + blur * length(outward), k);
  }
  keepNearPlane(pair, facet.normal, facet.offset, false);
}

/* @inline */ function loadFacet(pair: Pair, facet: Facet): void {
  pair.polygon.count = 0;
  pair.polygon.normal = facet.normal;
  for (let k = 0; k < 3; k++) pair.polygon.add(facet.corner(k), 0, (((k + 2) % 3) << 16) | k);
}

/** Leaves in `pair.polygon` what of a facet is under a face of B and near it. */
function clipToFaceOfB(pair: Pair, facet: Facet, face: i32): void {
  const plane = planeOfFace(pair.shapeB, face);
  loadFacet(pair, facet);
  clipToAnyFace(pair, face, true);
  keepNearPlane(pair, pair.fromB(plane), wOf(plane), true);
}

/** Makes touches of the points in `pair.polygon`. A vertex of B keeps its feature from one triangle to the next. */
function keepPolygon(pair: Pair, terrain: Terrain, facet: Facet, normal: v128): void {
  const vertexOfB = (OF_B << 16) | OF_B;
  for (let i = 0; i < pair.polygon.count; i++) {
    const point = pair.polygon.at(i);
    const feature = (point.feature & vertexOfB) === vertexOfB ? point.feature : featureOf(facet, point.feature);
    terrain.offer(point.position, normal, point.separation, feature, triangles.material(facet.triangle), false);
  }
}

function addCover(terrain: Terrain, normal: v128, offset: f32, faceOfB: i32, edgeOfB: i32): void {
  if (terrain.coverCount === MOST_COVERS) return;
  const cover = terrain.cover(terrain.coverCount++);
  cover.normal = normal;
  cover.offset = offset;
  cover.faceOfB = faceOfB;
  cover.edgeOfB = edgeOfB;
}

/** Deals with a facet that is behind the cover of a face, and returns whether it is. */
function takeCover(pair: Pair, terrain: Terrain, facet: Facet): bool {
  for (let i = 0; i < terrain.coverCount; i++) {
    const cover = terrain.cover(i);
    const normal = cover.normal;
    const level = cover.offset + pair.slop * FLUSH + blurOf(facet);
    if (cover.edgeOfB !== NONE) continue;
    if (dot(normal, facet.a) > level || dot(normal, facet.b) > level || dot(normal, facet.c) > level) continue;
    if (cover.faceOfB !== NONE) clipToFaceOfB(pair, facet, cover.faceOfB);
    else if (dot(normal, facet.normal) > BEARING) clipToFacet(pair, facet);
    else return true;
    keepPolygon(pair, terrain, facet, normal);
    return true;
  }
  return false;
}

/** Sets the witness of an axis that is a face of B: the highest corner, with the edges that run level from it. */
function findCorner(facet: Facet): void {
  let tip = 0;
  for (let k = 1; k < 3; k++) if (dot(facet.axis, facet.corner(k) - facet.corner(tip)) > 0) tip = k;
  const before = (tip + 2) % 3;
  const afterIsLevel = dot(unit(facet.corner(tip) - facet.next(tip)), facet.axis) < SQUARE;
  const beforeIsLevel = dot(unit(facet.corner(tip) - facet.corner(before)), facet.axis) < SQUARE;
  facet.witness = facet.corner(tip);
  facet.witnessEdges = afterIsLevel === beforeIsLevel ? (1 << tip) | (1 << before) : 1 << (afterIsLevel ? tip : before);
}

/** Sets the witness of an axis across two edges. Returns whether they cross, rather than pass each other's ends. */
function findCrossing(pair: Pair, facet: Facet): bool {
  const a = pair.segmentA;
  const b = pair.segmentB;
  const k = ctz(facet.witnessEdges);
  const edge = facet.next(k) - facet.corner(k);
  a.set(facet.corner(k) + scale(edge, 0.5), unit(edge), length(edge) * 0.5);
  readEdge(pair.shapeB, facet.edgeOfB, b);
  b.set(pair.fromB(b.center), pair.fromB(b.along), b.halfLength);
  const onB = b.at(nearestBetween(a, b));
  facet.witness = onB - scale(facet.axis, facet.separation);
  return length(awayFrom(a, facet.witness)) <= MARGIN * 0.25 + blurOf(facet);
}

/** Whether the surface can push along the axis: from a rim or a ridge, at a point that no other plane covers. */
function admits(pair: Pair, terrain: Terrain, facet: Facet): bool {
  if (!(facet.exposed & facet.witnessEdges) || dot(facet.axis, facet.normal) < -SQUARE) return false;
  for (let i = 0; i < terrain.coverCount; i++) {
    const cover = terrain.cover(i);
    const isBehind = dot(cover.normal, facet.witness) < cover.offset + pair.slop * FLUSH;
    if (isBehind && dot(cover.normal, facet.axis) < SAME_PATCH) return false;
  }
  return true;
}

/** Touches along the facet's own normal, unless B has come round the side of it: that would make it far deeper. */
function touchFace(pair: Pair, terrain: Terrain, facet: Facet): bool {
  clipToFacet(pair, facet);
  const limit = (facet.separation < 0 ? facet.separation * 1.5 : 0) - pair.slop * 2;
  if (pair.polygon.count === 0 || leastSeparation(pair.polygon) < limit) return false;
  keepPolygon(pair, terrain, facet, facet.normal);
  return true;
}

function touchFaceOfB(pair: Pair, terrain: Terrain, facet: Facet): bool {
  const normal = -pair.fromB(planeOfFace(pair.shapeB, facet.faceOfB));
  clipToFaceOfB(pair, facet, facet.faceOfB);
  if (pair.polygon.count === 0) return false;
  keepPolygon(pair, terrain, facet, normal);
  const level = -wOf(planeOfFace(pair.shapeB, facet.faceOfB)) - leastSeparation(pair.polygon);
  addCover(terrain, normal, level, facet.faceOfB, NONE);
  return true;
}

function touchEdges(pair: Pair, terrain: Terrain, facet: Facet): void {
  // Faces that nearly lie on each other need all their points.
  if (facet.faceOfB === NONE) {
    if (dot(facet.axis, facet.normal) > PARALLEL && touchFace(pair, terrain, facet)) return;
  } else {
    const cosine = dot(pair.towardsB(-facet.axis), planeOfFace(pair.shapeB, facet.faceOfB));
    if (cosine > PARALLEL && touchFaceOfB(pair, terrain, facet)) return;
  }
  const onB = facet.witness + scale(facet.axis, facet.separation);
  const feature = featureOf(facet, (facet.edgeOfB << 16) | facet.witnessEdges | 0x4000);
  terrain.offer(onB, facet.axis, facet.separation, feature, triangles.material(facet.triangle), false);
  addCover(terrain, facet.axis, dot(facet.axis, facet.witness), NONE, facet.edgeOfB);
}

/** Edges that each pass for flat may still make a crest, on which a round side has no other point. */
function isGentleCrest(terrain: Terrain, facet: Facet): bool {
  for (let i = 0; i < terrain.coverCount; i++) if (dot(terrain.cover(i).normal, facet.axis) > GENTLE) return false;
  return dot(facet.axis, facet.normal) > GENTLE;
}

/** A cylinder or a cone that meets an edge or a corner. */
function touchCurve(pair: Pair, terrain: Terrain, facet: Facet): void {
  const witness = facet.witness;
  const axis = facet.axis;
  findCorner(facet);
  facet.witness = witness;
  if (!admits(pair, terrain, facet) && !isGentleCrest(terrain, facet)) {
    touchFace(pair, terrain, facet);
    return;
  }
  if (facet.faceOfB !== NONE && touchFaceOfB(pair, terrain, facet)) {
    if (leastSeparation(pair.polygon) <= facet.separation + pair.slop * FLUSH) return;
  }
  loadFacet(pair, facet);
  const hasLines = takeLeadingEdge(pair.polygon, axis, pair.segmentA) && findLine(pair, true, axis);
  pair.polygon.count = 0;
  if (hasLines) joinLines(pair, axis);
  if (facet.separation < leastSeparation(pair.polygon) - pair.slop * TIE) {
    pair.polygon.add(witness + scale(axis, facet.separation), facet.separation, facet.witnessEdges | 0x4000);
  }
  keepPolygon(pair, terrain, facet, axis);
  // What of B's nearest side lies over the facet bears it too, or soon will.
  const isLevel = dot(axis, facet.normal) > PARALLEL;
  if (isLevel) {
    clipToFacet(pair, facet);
    keepPolygon(pair, terrain, facet, axis);
  }
  addCover(terrain, axis, dot(axis, witness), NONE, isLevel ? NONE : facet.edgeOfB);
}

/** Makes the touches of a facet whose axis is known. */
function touchAlongAxis(pair: Pair, terrain: Terrain, facet: Facet): void {
  if (facet.separation === -Infinity) terrain.isBeyondUs = true;
  else if (facet.edgeOfB !== NONE && isRevolved(pair.shapeB)) touchCurve(pair, terrain, facet);
  else if (facet.edgeOfB !== NONE) {
    const crosses = findCrossing(pair, facet) || facet.separation < 0;
    if (crosses && admits(pair, terrain, facet)) touchEdges(pair, terrain, facet);
    else touchFace(pair, terrain, facet);
  } else if (facet.faceOfB !== NONE) {
    findCorner(facet);
    if (!(admits(pair, terrain, facet) && touchFaceOfB(pair, terrain, facet))) touchFace(pair, terrain, facet);
  } else if (touchFace(pair, terrain, facet)) addCover(terrain, facet.normal, facet.offset, NONE, NONE);
}

/** Takes the facets that are right under B's deepest vertex. Lists the other near ones as pending, and counts them. */
/* @inline */ function touchPlainFacets(pair: Pair, terrain: Terrain): i32 {
  const center = pair.fromB(v128.load(shapes.centroidAt(pair.shapeB)));
  let count = 0;
  for (let i = 0; i < terrain.facetCount; i++) {
    const facet = terrain.facet(i);
    if (dot(facet.normal, center) < facet.offset) {
      if (shapes.solid(pair.shapeA)) {
        terrain.noteBehind(isOver(facet, center));
        continue;
      }
      flip(facet);
    }
    const deepest = pair.fromB(furthestPoint(pair.shapeB, pair.towardsB(-facet.normal)));
    facet.separation = dot(facet.normal, deepest) - facet.offset;
    if (facet.separation >= MARGIN) continue;
    // A deep vertex may have come round a rim or a ridge rather than through this face.
    const isDoubtful = facet.separation < -pair.slop && facet.exposed !== 0;
    const isInside = isDoubtful ? isWellOver(facet, deepest, facet.separation) : isOver(facet, deepest);
    const isPlain = isInside && facet.separation > -shapes.innerRadius(pair.shapeB);
    if (isPlain && touchFace(pair, terrain, facet)) addCover(terrain, facet.normal, facet.offset, NONE, NONE);
    else terrain.setPending(count++, i);
  }
  return count;
}

export function touchWithPolyhedron(pair: Pair, terrain: Terrain): void {
  const waiting = touchPlainFacets(pair, terrain);
  let count = 0;
  for (let i = 0; i < waiting; i++) {
    const index = terrain.pending(i);
    const facet = terrain.facet(index);
    if (takeCover(pair, terrain, facet) || !searchFacetAxes(pair, facet)) continue;
    let place = count++;
    for (; place > 0 && terrain.facet(terrain.pending(place - 1)).separation > facet.separation; place--) {
      terrain.setPending(place, terrain.pending(place - 1));
    }
    terrain.setPending(place, index);
  }
  for (let i = 0; i < count; i++) {
    const facet = terrain.facet(terrain.pending(i));
    if (i === 0 || !takeCover(pair, terrain, facet)) touchAlongAxis(pair, terrain, facet);
  }
}
