// Finds the parts of a cloth that may meet, while each point stays in a box round its expected path.
import { max4, min4, splat } from "@trunnion/simd/lanes";
import { scale } from "@trunnion/simd/xyz";
import { NONE, nodeBoxes, nodes, pairs, pointBoxes, triangles, work } from "layout";

/** The most pairs that two triangles give. */
/* @inline */ const MOST_PAIRS: i32 = 15;

/** The boxes travel with the cloth's mean velocity, so that a cloth in flight is no harder than one at rest. */
let drift: v128;

/* @inline */ function apart(low: v128, high: v128, otherLow: v128, otherHigh: v128): bool {
  return (i32x4.bitmask(v128.or(low > otherHigh, otherLow > high)) & 7) !== 0;
}

/* @inline */ function lowOf(point: i32): v128 {
  return v128.load(pointBoxes.lowAt(point));
}

/* @inline */ function highOf(point: i32): v128 {
  return v128.load(pointBoxes.highAt(point));
}

/** Whether the pairs that were found `elapsed` substeps ago still hold. */
export function staysInBoxes(elapsed: f32, thickness: f32): bool {
  const shift = scale(drift, elapsed);
  const half = splat(thickness / 2);
  for (let point = 0, count = work.count(); point < count; point++) {
    const position = v128.load(work.positionAt(point)) - shift;
    if (work.position(point, 3) > 0 && apart(position + half, position - half, lowOf(point), highOf(point)))
      return false;
  }
  return true;
}

function boxPoints(remaining: f32, margin: f32): void {
  const count = work.count();
  let total = splat(0);
  let moving: f32 = 0;
  for (let point = 0; point < count; point++) {
    total += v128.load(work.positionAt(point)) - v128.load(work.previousAt(point));
    if (work.position(point, 3) > 0) moving += 1;
  }
  drift = scale(total, 1 / max(moving, <f32>1));
  for (let point = 0; point < count; point++) {
    const start = v128.load(work.previousAt(point)) + drift;
    const end = start + scale(v128.load(work.positionAt(point)) - start, remaining);
    v128.store(pointBoxes.lowAt(point), min4(start, end) - splat(margin));
    v128.store(pointBoxes.highAt(point), max4(start, end) + splat(margin));
  }
}

function boxNodes(firstNode: i32, firstTriangle: i32): void {
  for (let node = nodeBoxes.count() - 1; node >= 0; node--) {
    const triangle = nodes.triangle(firstNode + node);
    if (triangle === NONE) {
      const other = nodes.skip(firstNode + node + 1);
      v128.store(nodeBoxes.lowAt(node), min4(v128.load(nodeBoxes.lowAt(node + 1)), v128.load(nodeBoxes.lowAt(other))));
      const high = max4(v128.load(nodeBoxes.highAt(node + 1)), v128.load(nodeBoxes.highAt(other)));
      v128.store(nodeBoxes.highAt(node), high);
    } else {
      const a = triangles.points(firstTriangle + triangle, 0);
      const b = triangles.points(firstTriangle + triangle, 1);
      const c = triangles.points(firstTriangle + triangle, 2);
      v128.store(nodeBoxes.lowAt(node), min4(min4(lowOf(a), lowOf(b)), lowOf(c)));
      v128.store(nodeBoxes.highAt(node), max4(max4(highOf(a), highOf(b)), highOf(c)));
    }
  }
}

/* @inline */ function addPair(points: v128, edges: i32): void {
  const row = pairs.count();
  v128.store(pairs.pointsAt(row), points);
  v128.store(pairs.normalAt(row), splat(0));
  pairs.setEdges(row, edges);
  pairs.setGap(row, -1);
  pairs.setCount(row + 1);
}

/** Pairs the points that the triangle `own` stands for with the triangle `other`, whose node is `node`. */
function pairPoints(own: i32, other: i32, node: i32): void {
  const a = triangles.points(other, 0);
  const b = triangles.points(other, 1);
  const c = triangles.points(other, 2);
  for (let corners = triangles.owns(own) & 7; corners; corners &= corners - 1) {
    const point = triangles.points(own, ctz(corners));
    if (point === a || point === b || point === c) continue;
    if (apart(lowOf(point), highOf(point), v128.load(nodeBoxes.lowAt(node)), v128.load(nodeBoxes.highAt(node))))
      continue;
    addPair(i32x4(point, a, b, c), 0);
  }
}

/* @inline */ function after(corner: i32): i32 {
  return (1 << corner) & 3;
}

function pairEdges(own: i32, other: i32): void {
  for (let edges = triangles.owns(own) >> 3; edges; edges &= edges - 1) {
    const a = triangles.points(own, ctz(edges));
    const b = triangles.points(own, after(ctz(edges)));
    const low = min4(lowOf(a), lowOf(b));
    const high = max4(highOf(a), highOf(b));
    for (let others = triangles.owns(other) >> 3; others; others &= others - 1) {
      const c = triangles.points(other, ctz(others));
      const d = triangles.points(other, after(ctz(others)));
      if (a === c || a === d || b === c || b === d) continue;
      if (!apart(low, high, min4(lowOf(c), lowOf(d)), max4(highOf(c), highOf(d)))) addPair(i32x4(a, b, c, d), 1);
    }
  }
}

/** Lists the pairs for this substep and the rest, `remaining` in all. False if `pairs` filled up first. */
export function findPairs(firstNode: i32, firstTriangle: i32, remaining: f32, margin: f32): bool {
  boxPoints(remaining, margin);
  boxNodes(firstNode, firstTriangle);
  pairs.setCount(0);
  for (let leaf = 0, count = nodeBoxes.count(); leaf < count; leaf++) {
    if (nodes.triangle(firstNode + leaf) === NONE) continue;
    const own = firstTriangle + nodes.triangle(firstNode + leaf);
    const low = v128.load(nodeBoxes.lowAt(leaf));
    const high = v128.load(nodeBoxes.highAt(leaf));
    // What follows a leaf is the subtrees to its right, so each two triangles meet once.
    for (let node = leaf + 1; node < count; ) {
      if (apart(low, high, v128.load(nodeBoxes.lowAt(node)), v128.load(nodeBoxes.highAt(node)))) {
        node = nodes.skip(firstNode + node);
        continue;
      }
      const other = nodes.triangle(firstNode + node);
      if (other !== NONE) {
        if (pairs.count() + MOST_PAIRS > pairs.capacity()) return false;
        pairPoints(own, firstTriangle + other, node);
        pairPoints(firstTriangle + other, own, leaf);
        pairEdges(own, firstTriangle + other);
      }
      node++;
    }
  }
  return true;
}
