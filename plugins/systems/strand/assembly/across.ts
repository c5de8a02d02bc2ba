// The forces across a strand, by implicit Euler: bending, and the straightening pull of the last substep's tension.
// Both are linear in the positions, with the same weights along each axis, so they are one system with five bands.
import { splat } from "@trunnion/simd/lanes";
import { cross, dot, length, rotate, scale, wOf, wwww, xyz } from "@trunnion/simd/xyz";
import { active, bands, links, Root, strands, work } from "layout";

/** The mass of a point that is held. */
/* @inline */ const IMMOVABLE: f32 = 1e12;

/** A bend is taken as no stiffer than this against its point's mass, beyond which 32 bits would lose the mass. */
/* @inline */ const STIFFEST: f32 = 1e5;

/** The rotation `b`, then `a`, brought to unit length. */
/* @inline */ function compose(a: v128, b: v128): v128 {
  const q = f32x4.replace_lane(wwww(a) * b + wwww(b) * a + cross(a, b), 3, wOf(a) * wOf(b) - dot(a, b));
  return q / splat(sqrt(dot(q, q) + wOf(q) * wOf(q)));
}

/** `frame` turned by the least rotation that takes the unit vector `from` along `to`. */
/* @inline */ function transport(frame: v128, from: v128, to: v128): v128 {
  return compose(f32x4.replace_lane(cross(from, to), 3, max(length(to) + dot(from, to), <f32>1e-6)), frame);
}

/* @inline */ function addTo(address: usize, a: v128): void {
  v128.store(address, v128.load(address) + a);
}

/* @inline */ function tangentOf(point: i32): v128 {
  const offset = xyz(v128.load(work.positionAt(point + 1)) - v128.load(work.positionAt(point)));
  return offset / splat(length(offset) + 1e-20);
}

/** Starts the rows with the masses and, if `taut`, with each link as a spring of no length and its last tension. */
function beginRows(point: i32, link: i32, size: i32, squaredStep: f32, taut: bool): void {
  let before: f32 = 0;
  let pullBefore = splat(0);
  for (let i = 0; i < size; i++) {
    const position = v128.load(work.positionAt(point + i));
    let spring: f32 = 0;
    let pull = splat(0);
    if (taut && i < size - 1) {
      spring = (max(links.tension(link + i), <f32>0) * squaredStep) / links.length(link + i);
      pull = xyz(scale(v128.load(work.positionAt(point + i + 1)) - position, spring));
    }
    v128.store(bands.vectorAt(i), pull - pullBefore);
    bands.setDiagonal(i, (wOf(position) > 0 ? <f32>1 / wOf(position) : IMMOVABLE) + before + spring);
    bands.setNear(i, -spring);
    bands.setFar(i, 0);
    before = spring;
    pullBefore = pull;
  }
}

/**
 * Turns the moments of the bends, in `shift`, into forces. A link cannot take a moment about itself, so it passes that
 * on towards the root, which makes the forces the gradient of the energy. Returns the twist that reaches the root.
 */
function addMoments(point: i32, link: i32, size: i32, steadying: f32): f32 {
  let outer = splat(0);
  let tangent = tangentOf(point + size - 2);
  let twist: f32 = 0;
  for (let i = size - 2; i >= 0; i--) {
    twist = dot(outer, tangent);
    const former = i > 0 ? tangentOf(point + i - 1) : tangent;
    const passed = scale(former + tangent, twist / max(dot(former, tangent) + 1, <f32>0.1));
    const inner = i > 0 ? v128.load(bands.shiftAt(i)) + passed : passed;
    const inverse = <f32>1 / links.length(link + i);
    const force = scale(cross(outer - inner, tangent), inverse);
    const spring = steadying * inverse * inverse;
    addTo(bands.vectorAt(i), -force);
    addTo(bands.vectorAt(i + 1), force);
    bands.setDiagonal(i, bands.diagonal(i) + spring);
    bands.setDiagonal(i + 1, bands.diagonal(i + 1) + spring);
    bands.setNear(i, bands.near(i) - spring);
    outer = inner;
    tangent = former;
  }
  return twist;
}

/**
 * Adds the bends. The energy of one is half its stiffness times the square of the change of direction there, less the
 * change at rest. The latter is turned by a frame that is carried from the root without twist (Bergou et al. 2008).
 */
function addBends(row: i32, size: i32, squaredStep: f32): void {
  const strand = active.strand(row);
  const point = active.point(row);
  const link = active.link(row);
  const root = strands.root(strand);
  let before = <f32>1 / links.length(link);
  let tangent = xyz(scale(v128.load(work.positionAt(point + 1)) - v128.load(work.positionAt(point)), before));
  let frame = v128.load(strands.frameAt(strand));
  if (root !== Root.straight) {
    frame = compose(v128.load(active.rotationAt(row)), frame);
    frame = transport(frame, xyz(rotate(frame, v128.load(links.directionAt(link)))), tangent);
  }
  const rootFrame = frame;
  const rootTangent = tangent;
  let stiffest: f32 = 0;
  let curl: f32 = 0;
  for (let i = 1; i < size - 1; i++) {
    const after = <f32>1 / links.length(link + i);
    const position = v128.load(work.positionAt(point + i));
    const next = xyz(scale(v128.load(work.positionAt(point + i + 1)) - position, after));
    const middle = before + after;
    let stiffness = links.stiffness(link + i) * squaredStep;
    const relative = stiffness * middle * middle * wOf(position);
    if (relative > STIFFEST) stiffness *= STIFFEST / relative;
    if (root === Root.straight) {
      const moment = scale(next - tangent, stiffness);
      addTo(bands.vectorAt(i - 1), scale(moment, -before));
      addTo(bands.vectorAt(i), scale(moment, middle));
      addTo(bands.vectorAt(i + 1), scale(moment, -after));
    } else {
      const wanted = xyz(rotate(frame, v128.load(links.directionAt(link + i))));
      const bend = cross(tangent, wanted);
      frame = transport(frame, wanted, next);
      curl += dot(bend, bend);
      stiffest = max(stiffest, stiffness);
      v128.store(bands.shiftAt(i), scale(cross(wanted, next), stiffness));
    }
    bands.setDiagonal(i - 1, bands.diagonal(i - 1) + stiffness * before * before);
    bands.setDiagonal(i, bands.diagonal(i) + stiffness * middle * middle);
    bands.setDiagonal(i + 1, bands.diagonal(i + 1) + stiffness * after * after);
    bands.setNear(i - 1, bands.near(i - 1) - stiffness * before * middle);
    bands.setNear(i, bands.near(i) - stiffness * after * middle);
    bands.setFar(i - 1, stiffness * before * after);
    before = after;
    tangent = next;
  }
  if (root === Root.straight || curl === 0) return;
  // A curl that is turned twists all that follows it. This bounds the stiffness of that, which the bands cannot hold.
  const torque = addMoments(point, link, size, stiffest * curl * (<f32>2 / <f32>size + curl * 0.4));
  // Nothing holds the twist of a free root, so it rolls to where the shape at rest best fits the present one.
  if (root === Root.free) {
    const roll = f32x4.replace_lane(scale(rootTangent, torque / (stiffest * curl * 2)), 3, 1);
    v128.store(strands.frameAt(strand), compose(roll, rootFrame));
  }
}

/** Solves the rows by L D Lᵀ, and moves the points. */
function solveRows(point: i32, size: i32): void {
  let vector1 = splat(0);
  let vector2 = splat(0);
  // What the last two rows take from this row's diagonal and next band, and their factors.
  let fromDiagonal: f32 = 0;
  let fromNextDiagonal: f32 = 0;
  let fromNear: f32 = 0;
  for (let i = 0; i < size; i++) {
    const inverse = <f32>1 / (bands.diagonal(i) - fromDiagonal);
    const near = bands.near(i) - fromNear;
    const far = bands.far(i);
    const vector = v128.load(bands.vectorAt(i)) - vector1;
    fromDiagonal = fromNextDiagonal + near * inverse * near;
    fromNextDiagonal = far * inverse * far;
    fromNear = near * inverse * far;
    vector1 = vector2 + scale(vector, near * inverse);
    vector2 = scale(vector, far * inverse);
    bands.setNear(i, near * inverse);
    bands.setFar(i, far * inverse);
    v128.store(bands.vectorAt(i), scale(vector, inverse));
  }
  let shift1 = splat(0);
  let shift2 = splat(0);
  for (let i = size - 1; i >= 0; i--) {
    const shift = v128.load(bands.vectorAt(i)) - scale(shift1, bands.near(i)) - scale(shift2, bands.far(i));
    if (work.position(point + i, 3) > 0) addTo(work.positionAt(point + i), shift);
    shift2 = shift1;
    shift1 = shift;
  }
}

export function relax(row: i32, h: f32, taut: bool): void {
  const size = strands.size(active.strand(row));
  beginRows(active.point(row), active.link(row), size, h * h, taut);
  if (active.bends(row)) addBends(row, size, h * h);
  solveRows(active.point(row), size);
}
