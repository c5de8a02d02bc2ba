// Lists the probes of other soft bodies, or the tips of colliders, and the faces of a body that may meet before either has moved far.
import { max4, min4, splat } from "@trunnion/simd/lanes";
import { zero4 } from "@trunnion/simd/wide-numbers";
import { cross, dot, lanesOf, length, scale, xyz } from "@trunnion/simd/xyz";
import { boxes, extras, faces, members, NONE, nodes, pairs, probes, tips, work } from "layout";

/** A probe meets only faces that are turned against it by this cosine, and so not the sides beside an edge. */
/* @inline */ const LEAST_FACING: f32 = 0.1;

/* @inline */ export function placeOf(point: i32): v128 {
  return xyz(v128.load(work.positionAt(point)));
}

/* @inline */ export function normalised(a: v128): v128 {
  return scale(a, 1 / max(length(a), <f32>1e-30));
}

/** Adds a face's normal to that of its corner, weighted by about its angle there, whatever the triangulation. */
function addNormal(point: i32, next: v128, last: v128, normal: v128): void {
  const weight = <f32>1 - dot(normalised(next - placeOf(point)), normalised(last - placeOf(point)));
  const at = extras.normalAt(point);
  v128.store(at, v128.load(at) + scale(normal, sqrt(abs(weight))));
}

/** Brings the boxes and normals of a body, whose working points stop at `end`, up to date. */
export function refit(member: i32, end: i32): void {
  const base = members.base(member);
  const firstNode = members.firstNode(member);
  const firstBox = members.firstBox(member);
  for (let point = base; point < end; point++) {
    v128.store(extras.listedAt(point), placeOf(point));
    v128.store(extras.normalAt(point), zero4());
  }
  for (let node = nodes.skip(firstNode) - 1; node >= 0; node--) {
    const box = firstBox + node;
    if (nodes.face(firstNode + node) === NONE) {
      const other = firstBox + nodes.skip(firstNode + node + 1);
      v128.store(boxes.lowAt(box), min4(v128.load(boxes.lowAt(box + 1)), v128.load(boxes.lowAt(other))));
      v128.store(boxes.highAt(box), max4(v128.load(boxes.highAt(box + 1)), v128.load(boxes.highAt(other))));
      continue;
    }
    const face = members.firstFace(member) + nodes.face(firstNode + node);
    const a = placeOf(base + faces.points(face, 0));
    const b = placeOf(base + faces.points(face, 1));
    const c = placeOf(base + faces.points(face, 2));
    const normal = normalised(cross(b - a, c - a));
    const behind = scale(normal, -faces.depth(face));
    v128.store(boxes.lowAt(box), min4(min4(a, b), c) + min4(behind, zero4()));
    v128.store(boxes.highAt(box), max4(max4(a, b), c) + max4(behind, zero4()));
    addNormal(base + faces.points(face, 0), b, c, normal);
    addNormal(base + faces.points(face, 1), c, a, normal);
    addNormal(base + faces.points(face, 2), a, b, normal);
  }
}

/** No two working points have moved further than this against each other since `refit`. */
export function drift(): f32 {
  let least = splat(Infinity);
  let most = splat(-Infinity);
  for (let point = 0, count = work.count(); point < count; point++) {
    const moved = placeOf(point) - v128.load(extras.listedAt(point));
    least = min4(least, moved);
    most = max4(most, moved);
  }
  return length(most - least);
}

/**
 * Appends the faces of `other` that are near the middle of `p` and `q`, and turned against `outwards` by at least
 * `facing`. Returns whether they all fit.
 */
function listFaces(
  p: i32,
  q: i32,
  tip: i32,
  outwards: v128,
  facing: f32,
  friction: f32,
  other: i32,
  margin: f32,
): bool {
  const base = members.base(other);
  const firstNode = members.firstNode(other);
  const firstBox = members.firstBox(other);
  const place = scale(placeOf(p) + placeOf(q), 0.5);
  const radius: f32 = tip === NONE ? 0 : tips.radius(tip);
  const first = pairs.count();
  for (let node = 0, end = nodes.skip(firstNode); node < end; ) {
    const low = v128.load(boxes.lowAt(firstBox + node)) - splat(margin + radius);
    const high = v128.load(boxes.highAt(firstBox + node)) + splat(margin + radius);
    if ((lanesOf(v128.and(place >= low, place <= high)) & 7) !== 7) {
      node = nodes.skip(firstNode + node);
      continue;
    }
    const leaf = nodes.face(firstNode + node++);
    if (leaf === NONE) continue;
    const face = members.firstFace(other) + leaf;
    const a = placeOf(base + faces.points(face, 0));
    const normal = normalised(
      cross(placeOf(base + faces.points(face, 1)) - a, placeOf(base + faces.points(face, 2)) - a),
    );
    const behind = dot(normal, a - place) + radius;
    if (dot(normal, outwards) > -facing || behind > faces.depth(face) + margin) continue;
    const pair = pairs.count();
    if (pair === pairs.capacity()) return false;
    pairs.setCount(pair + 1);
    pairs.setProbe(pair, 0, p);
    pairs.setProbe(pair, 1, q);
    for (let k = 0; k < 3; k++) pairs.setFace(pair, k, base + faces.points(face, k));
    pairs.setTip(pair, tip);
    pairs.setRadius(pair, radius);
    pairs.setDepth(pair, faces.depth(face));
    pairs.setFriction(pair, sqrt(friction * members.friction(other)));
    pairs.setEnd(first, pair + 1);
  }
  return true;
}

/** Appends the pairs of `member`'s probes and `other`'s faces. Returns whether they all fit. */
export function listPairs(member: i32, other: i32, margin: f32): bool {
  for (let probe = members.firstProbe(member), end = members.endProbe(member); probe < end; probe++) {
    const p = members.base(member) + probes.points(probe, 0);
    const q = members.base(member) + probes.points(probe, 1);
    const outwards = normalised(normalised(v128.load(extras.normalAt(p))) + normalised(v128.load(extras.normalAt(q))));
    if (!listFaces(p, q, NONE, outwards, LEAST_FACING, members.friction(member), other, margin)) return false;
  }
  return true;
}

/** The same for the tips and a member's faces. */
export function listTipPairs(member: i32, margin: f32): bool {
  for (let tip = 0, count = tips.count(); tip < count; tip++) {
    const point = tips.point(tip);
    v128.store(extras.listedAt(point), placeOf(point));
    if (!(tips.group(tip) & members.mask(member)) || !(tips.mask(tip) & members.group(member))) continue;
    if (!listFaces(point, point, tip, v128.load(tips.outwardsAt(tip)), 0, tips.friction(tip), member, margin))
      return false;
  }
  return true;
}
