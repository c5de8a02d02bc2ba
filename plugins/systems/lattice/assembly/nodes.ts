// Keeps each node's motion since the start of the step beside the kit's working position. A stiff beam's stretch, and
// the motion of a short substep, can both be less than the last bit of that position.
import { splat } from "@trunnion/simd/lanes";
import { scale, xyz } from "@trunnion/simd/xyz";
import { nodes, points, work } from "layout";

/* @inline */ function isTied(node: i32): bool {
  return work.ball(node, 3) === Infinity;
}

/** `nodes` must be zero. */
export function loadNodes(firstPoint: i32): void {
  for (let node = 0, count = nodes.count(); node < count; node++) {
    v128.store(nodes.startAt(node), v128.load(work.positionAt(node)));
    v128.store(nodes.accelerationAt(node), v128.load(work.accelerationAt(node)));
    // A tied node moves freely at first, and then shares its momentum with its body.
    const own = <f32>(1 / points.mass(firstPoint + node));
    const w = work.position(node, 3);
    nodes.setMobility(node, isTied(node) ? own : w);
  }
}

/** Hands the beams' forces to the kit's `predict`. */
export function accelerateNodes(): void {
  for (let node = 0, count = nodes.count(); node < count; node++) {
    const own = xyz(scale(v128.load(nodes.forceAt(node)), nodes.mobility(node)));
    v128.store(work.accelerationAt(node), v128.load(nodes.accelerationAt(node)) + own);
    v128.store(nodes.forceAt(node), splat(0));
  }
}

/** After `predict`: puts the nodes where their motion has taken them, so that rounding does not add up. */
export function placeNodes(h: f32): void {
  for (let node = 0, count = nodes.count(); node < count; node++) {
    if (isTied(node)) continue;
    const moved = v128.load(nodes.movedAt(node)) + scale(v128.load(work.velocityAt(node)), h);
    const placed = v128.load(nodes.startAt(node)) + moved;
    v128.store(nodes.movedAt(node), moved);
    v128.store(nodes.placedAt(node), placed);
    v128.store(work.positionAt(node), placed);
    v128.store(work.predictedAt(node), placed);
  }
}

/** After `finish`: takes in what contacts and ties did. */
export function followNodes(): void {
  for (let node = 0, count = nodes.count(); node < count; node++) {
    const position = v128.load(work.positionAt(node));
    const moved = isTied(node)
      ? position - v128.load(nodes.startAt(node))
      : v128.load(nodes.movedAt(node)) + (position - v128.load(nodes.placedAt(node)));
    v128.store(nodes.movedAt(node), moved);
  }
}

/** Adds the motion to the state, and leaves the kit's `close` none to add. */
export function storeNodes(firstPoint: i32, x: f64, y: f64, z: f64): void {
  for (let node = 0, count = nodes.count(); node < count; node++) {
    if ((i32x4.bitmask(f32x4.abs(v128.load(nodes.movedAt(node))) < splat(Infinity)) & 7) !== 7) continue;
    for (let axis = 0; axis < 3; axis++) {
      const position = points.position(firstPoint + node, axis) + <f64>nodes.moved(node, axis);
      points.setPosition(firstPoint + node, axis, position);
      work.setPosition(node, axis, <f32>(position - (axis === 0 ? x : axis === 1 ? y : z)));
    }
  }
}
