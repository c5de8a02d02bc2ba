import { defineKit, type Kit, type Services, SHAPE_LIBRARY, SHAPE_TESTS, type ShapeTests } from "@trunnion/core";
import { closestPoint, type Geometry, raycast, shapeKit } from "@trunnion/shapes";
import { Gjk } from "./convex/gjk.js";
import { continuousKit } from "./motion/continuous.js";
import { createPairCollider, PAIR_COLLIDER } from "./pair-collider.js";
import { PairSearch } from "./pair-search.js";
import { seamsKit } from "./seams.js";
import { Sizes } from "./sizes.js";

export function createShapeTests(): ShapeTests {
  let search: PairSearch | undefined;
  return {
    raycast,
    closestPoint,
    overlap(shape, poses, at, other, otherPose) {
      search ??= new PairSearch();
      return search.overlap(shape as Geometry, poses, at, other as Geometry, otherPose, 0);
    },
    sweep(shape, poses, at, other, otherPose, direction, maxDistance, hit) {
      search ??= new PairSearch();
      return search.sweep(shape as Geometry, poses, at, other as Geometry, otherPose, direction, maxDistance, hit);
    },
  };
}

function createTestsOfWorld(services: Services): ShapeTests {
  const sizes = new Sizes(services.resolve(SHAPE_LIBRARY));
  return {
    ...createShapeTests(),
    raycastRow(row, poses, at, ray, maxDistance, hit) {
      const standIn = sizes.standIn(row);
      return standIn && raycast(standIn, poses, at, ray, maxDistance, hit);
    },
  };
}

/** What a narrow phase lists as its `kits`: shapes, their exact tests, seams, continuous collision, and pairs. */
export const collisionKits: readonly Kit[] = [
  shapeKit,
  defineKit({ token: SHAPE_TESTS, useFactory: createTestsOfWorld }),
  seamsKit,
  continuousKit,
  defineKit({ token: PAIR_COLLIDER, useFactory: (services) => createPairCollider(services, new Gjk()) }),
];
