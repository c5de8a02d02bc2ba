// Gathers the touches of many triangles into patches, by normal and by material, and writes them as manifolds.
import { splat } from "@trunnion/simd/lanes";
import { dot, loadVector, rotate, scale, storeVector, unit, wOf } from "@trunnion/simd/xyz";
import { anchors, contacts, manifolds, memories, NONE, Outcome, shapes } from "layout";
import { TIE } from "./clip";
import { keepCorners } from "./corners";
import { clearManifold, featuresOf, inheritedLoads } from "./manifold";
import { MARGIN, MOST_POINTS, Pair, Points } from "./records";
import { anchor, followAnchors } from "./recycle";
import { reduceUneven } from "./reduce";
import { Cluster, copyTouch, MOST_CLUSTERS, Terrain } from "./surface-records";

/** Touches whose normals agree to this cosine, 2.6 degrees, share a patch. */
export const SAME_PATCH: f32 = 0.999;

/** A patch continues an old manifold if their normals agree to this cosine, 25 degrees. */
const CONTINUES: f32 = 0.9;

/** Takes out of the list the first touch and those like it, and makes a cluster of them. */
function gather(pair: Pair, terrain: Terrain, cluster: Cluster): void {
  const points = pair.polygon;
  const seed = terrain.touch(0).normal;
  const material = terrain.touch(0).material;
  let sum = splat(0);
  let left = 0;
  points.count = 0;
  for (let i = 0; i < terrain.touchCount; i++) {
    const touch = terrain.touch(i);
    if (
      i === 0 ||
      (touch.material === material && dot(touch.normal, seed) > SAME_PATCH && points.count < MOST_POINTS)
    ) {
      // A touch counts for less as it lifts off, so the normal never jumps.
      const nearness = MARGIN - touch.separation;
      sum = sum + scale(touch.normal, nearness * nearness);
      points.add(touch.position, touch.separation, touch.feature);
    } else copyTouch(terrain.touch(left++), touch);
  }
  terrain.touchCount = left;
  points.normal = unit(sum);
  cluster.material = material;
  reduceUneven(points, cluster.patch, pair.slop * TIE, pair.slop * 0.5);
}

/** Returns false if there are too many. */
export function makeClusters(pair: Pair, terrain: Terrain): bool {
  terrain.clusterCount = 0;
  while (terrain.touchCount > 0 && terrain.clusterCount < MOST_CLUSTERS) {
    gather(pair, terrain, terrain.cluster(terrain.clusterCount++));
  }
  if (terrain.clusterCount === 1) keepCorners(pair, terrain.cluster(0).patch);
  return terrain.touchCount === 0;
}

/** Gives a cluster the loads of the manifold nearest to it in normal, unless that is `claimed`. Returns its bit. */
function inherit(pair: Pair, cluster: Cluster, claimed: u32): u32 {
  const patch: Points = cluster.patch;
  const normal = rotate(pair.rotationA, pair.flipped ? -patch.normal : patch.normal);
  let best = CONTINUES;
  let old = NONE;
  let oldBit: u32 = 0;
  let bit: u32 = 1;
  for (let manifold = contacts.manifold(pair.contact); manifold !== NONE; manifold = manifolds.next(manifold)) {
    const cosine = dot(normal, loadVector(manifolds.normalAt(manifold)));
    if (cosine > best && !(claimed & bit) && manifolds.pointCount(manifold) > 0) {
      best = cosine;
      old = manifold;
      oldBit = bit;
    }
    bit <<= 1;
  }
  cluster.normalLoads = splat(0);
  cluster.frictionLoad = splat(0);
  cluster.rollingLoad = splat(0);
  if (old !== NONE) {
    cluster.normalLoads = inheritedLoads(pair, old, patch, pair.rotationA, true);
    cluster.frictionLoad = f32x4.replace_lane(loadVector(manifolds.frictionLoadAt(old)), 3, manifolds.twistLoad(old));
    cluster.rollingLoad = v128.load(manifolds.rollingLoadAt(old));
  }
  return oldBit;
}

/**
 * Writes the clusters into the contact's manifolds, and returns an `Outcome`. With too few manifolds it writes nothing
 * and asks for more. Those that are left over are emptied, for the caller to release.
 */
export function writeClusters(pair: Pair, terrain: Terrain): i32 {
  const contact = pair.contact;
  const count = terrain.clusterCount;
  let present = 0;
  for (let manifold = contacts.manifold(contact); manifold !== NONE; manifold = manifolds.next(manifold)) present++;
  pair.wanted = count;
  if (present < count) return Outcome.needsManifolds;

  let claimed: u32 = 0;
  for (let i = 0; i < count; i++) claimed |= inherit(pair, terrain.cluster(i), claimed);
  const hasMaterials = shapes.hasMaterials(pair.shapeA) !== 0;
  let needsTidying = present > max(count, 1) || (hasMaterials && count > 0 && memories.pointCount(contact) === 0);
  let index = 0;
  for (let manifold = contacts.manifold(contact); manifold !== NONE; manifold = manifolds.next(manifold), index++) {
    if (index >= count) {
      clearManifold(manifold);
      continue;
    }
    const cluster = terrain.cluster(index);
    if (hasMaterials && (manifolds.pointCount(manifold) === 0 || anchors.material(manifold) !== cluster.material)) {
      needsTidying = true;
    }
    anchors.setMaterial(manifold, cluster.material);
    manifolds.setPointCount(manifold, cluster.patch.count);
    manifolds.setTwistLoad(manifold, wOf(cluster.frictionLoad));
    storeVector(manifolds.frictionLoadAt(manifold), cluster.frictionLoad);
    v128.store(manifolds.rollingLoadAt(manifold), cluster.rollingLoad);
    v128.store(manifolds.normalLoadAt(manifold), cluster.normalLoads);
    v128.store(manifolds.featureAt(manifold), featuresOf(cluster.patch));
    anchor(pair, manifold, cluster.patch);
  }
  followAnchors(pair, splat(0));
  return needsTidying ? Outcome.needsTidying : Outcome.done;
}
