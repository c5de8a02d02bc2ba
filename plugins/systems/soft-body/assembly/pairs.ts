// Lists the probes of one body and the faces of another that may meet before either has moved far.
import { max4, min4, splat } from "@trunnion/simd/lanes";
import { zero4 } from "@trunnion/simd/wide-numbers";
import { cross, dot, lanesOf, length, scale, xyz } from "@trunnion/simd/xyz";
import { boxes, extras, faces, members, NONE, nodes, pairs, probes, work } from "layout";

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

/** Appends the pairs of `member`'s probes and `other`'s faces. If they do not fit, returns false and adds none. */
export function listPairs(member: i32, other: i32, margin: f32, friction: f32): bool {
  const base = members.base(other);
  const firstNode = members.firstNode(other);
  const firstBox = members.firstBox(other);
  const nodeCount = nodes.skip(firstNode);
  let count = pairs.count();
  for (let probe = members.firstProbe(member), end = members.endProbe(member); probe < end; probe++) {
    const p = members.base(member) + probes.points(probe, 0);
    const q = members.base(member) + probes.points(probe, 1);
    const place = scale(placeOf(p) + placeOf(q), 0.5);
    const first = count;
    for (let node = 0; node < nodeCount; ) {
      const low = v128.load(boxes.lowAt(firstBox + node)) - splat(margin);
      const high = v128.load(boxes.highAt(firstBox + node)) + splat(margin);
      if ((lanesOf(v128.and(place >= low, place <= high)) & 7) !== 7) {
        node = nodes.skip(firstNode + node);
        continue;
      }
      const leaf = nodes.face(firstNode + node++);
      if (leaf === NONE) continue;
      const face = members.firstFace(other) + leaf;
      const a = placeOf(base + faces.points(face, 0));
      const area = cross(placeOf(base + faces.points(face, 1)) - a, placeOf(base + faces.points(face, 2)) - a);
      const outwards = normalised(v128.load(extras.normalAt(p))) + normalised(v128.load(extras.normalAt(q)));
      if (dot(area, outwards) >= -LEAST_FACING * length(area) * length(outwards)) continue;
      if (count === pairs.capacity()) return false;
      pairs.setProbe(count, 0, p);
      pairs.setProbe(count, 1, q);
      for (let k = 0; k < 3; k++) pairs.setFace(count, k, base + faces.points(face, k));
      pairs.setDepth(count, faces.depth(face));
      pairs.setFriction(count, friction);
      pairs.setEnd(first, ++count);
    }
  }
  pairs.setCount(count);
  return true;
}
