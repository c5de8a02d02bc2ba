import { defineNarrowPhase, STATE } from "trunnion/core";
import { collisionKits, createPairCollider, Gjk, PartKind } from "trunnion/kits";

/**
 * The method: finds the direction along which two convex parts are furthest apart, or overlap least. The kit breaks
 * meshes into such parts, clips the points of contact and gives them their ids.
 * @returns {import("trunnion/kits").AxisFinder}
 */
function createFinder() {
  const general = new Gjk();
  return {
    find(a, b, margin, axis) {
      if (a.kind !== PartKind.sphere || b.kind !== PartKind.sphere) return general.find(a, b, margin, axis);
      const distance = axis.normal.difference(b.frame.origin, a.frame.origin).length();
      // Spheres with one centre have no best direction, but they still need one.
      if (distance > 0) axis.normal.normalize();
      else axis.normal.set(0, 1, 0);
      axis.separation = distance - a.rounding - b.rounding;
      axis.point.along(a.frame.origin, axis.normal, a.rounding);
      axis.witnessed = true;
      return axis.separation <= margin;
    },
  };
}

export default defineNarrowPhase({
  name: "PLUGIN_NAME",
  description: "A closed form for two spheres, and GJK for every other pair.",
  apiVersion: 1,
  kits: collisionKits,

  useFactory(services) {
    const { activeContacts } = services.resolve(STATE);
    const pairs = createPairCollider(services, createFinder());
    return {
      collide() {
        // Storing a contact may move every table, so the list is fetched for each.
        for (let i = 0; i < activeContacts.count; i++) pairs.collide(activeContacts.columns.row[i]);
      },
      timeOfImpact: (colliderA, colliderB, target, limit) => pairs.timeOfImpact(colliderA, colliderB, target, limit),
    };
  },
});
