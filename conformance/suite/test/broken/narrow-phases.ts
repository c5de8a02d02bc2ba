import { CONTACT_RECORD, ContactFlag, MANIFOLD_STRIDE, SHAPE_LIBRARY } from "trunnion/core";
import { gjk } from "trunnion/plugins";
import { altered, broken, eachManifold } from "./wrap.js";

/** `gjk`, with each manifold that has points then given to `spoil(manifolds, at, {contact, state, types})`. */
const spoiling = (spoil) =>
  altered(gjk, (inner, state, services) => ({
    collide() {
      inner.collide();
      const contacts = state.contacts.columns;
      eachManifold(state, (manifolds, at, contact) => {
        if (manifolds.pointCount[at] === 0) return;
        const colliders = [contacts.colliderA[contact], contacts.colliderB[contact]];
        const types = colliders.map(
          (row) => services.resolve(SHAPE_LIBRARY).rows[state.colliders.columns.shape[row]].type,
        );
        spoil(manifolds, at, { contact, state, types, services });
        if (at === contacts.manifold[contact] * MANIFOLD_STRIDE) contacts.separation[contact] = Infinity;
        const own = manifolds.separation.subarray(at, at + manifolds.pointCount[at]);
        contacts.separation[contact] = Math.min(contacts.separation[contact], ...own);
      });
    },
  }));

function deepen(manifolds, at, by) {
  for (let k = 0; k < manifolds.pointCount[at]; k++) manifolds.separation[at + k] -= by;
}

function shift(manifolds, at, share) {
  for (let i = 0; i < 3 * manifolds.pointCount[at]; i++) {
    const by = share * manifolds.separation[at + Math.floor(i / 3)] * manifolds.normal[at + (i % 3)];
    manifolds.armA[at + i] += by;
    manifolds.armB[at + i] += by;
  }
}

export const narrowPhases = [
  broken(
    "narrow-phase/balls",
    "puts points on the first shape",
    spoiling((manifolds, at) => shift(manifolds, at, -0.5)),
  ),
  broken(
    "narrow-phase/ground",
    "gives no point before the shapes touch",
    spoiling((manifolds, at) => {
      if (manifolds.separation.subarray(at, at + manifolds.pointCount[at]).every((gap) => gap > 0)) {
        manifolds.pointCount[at] = 0;
      }
    }),
  ),
  broken(
    "narrow-phase/depth",
    "is 7 mm out for a cone and a cylinder",
    spoiling((manifolds, at, { types }) => deepen(manifolds, at, types.join() === "cylinder,cone" ? 0.007 : 0)),
  ),
  broken(
    "narrow-phase/points",
    "puts the points of two boxes on the second",
    spoiling((manifolds, at, { types }) => shift(manifolds, at, types.join() === "box,box" ? 0.5 : 0)),
  ),
  broken(
    "narrow-phase/symmetry",
    "forgets to flip the normal for a box and a sphere",
    spoiling(({ normal }, at, { types }) => {
      if (types.join() === "box,sphere") for (let i = at; i < at + 3; i++) normal[i] = -normal[i];
    }),
  ),
  broken(
    "narrow-phase/far-away",
    "works on poses in 32 bits, twice rounded",
    altered(gjk, (inner, state) => ({
      collide() {
        const { pose } = state.colliders.columns;
        pose.set(pose.map((x) => Math.fround(Math.fround(3 * x) - 2 * Math.fround(x))));
        inner.collide();
      },
    })),
  ),
  broken(
    "narrow-phase/sizes",
    "has a tolerance that grows with the arm",
    spoiling((manifolds, at) => deepen(manifolds, at, 1e-6 * Math.abs(manifolds.armA[at + 2]))),
  ),
  broken(
    "narrow-phase/apart",
    "sets a trigger off by boxes alone",
    altered(gjk, (inner, { contacts }) => ({
      collide() {
        inner.collide();
        const { flags, separation } = contacts.columns;
        for (let row = 0; row < contacts.count; row++) if (flags[row] & ContactFlag.trigger) separation[row] = -0.001;
      },
    })),
  ),
  broken(
    "narrow-phase/degenerate",
    "divides by the distance between two spheres' centres",
    spoiling(({ normal }, at, { types, state }) => {
      const { pose } = state.colliders.columns;
      const between = [0, 1, 2].map((axis) => pose[7 + axis] - pose[axis]);
      const unit = between.map((x) => x / Math.hypot(...between));
      if (types.join() === "sphere,sphere") normal.set(unit, at);
    }),
  ),
  broken(
    "narrow-phase/groove",
    "keeps one patch",
    spoiling((_, __, { contact, services }) => services.resolve(CONTACT_RECORD).resize(contact, 1)),
  ),
  broken(
    "narrow-phase/support",
    "keeps three points",
    spoiling(({ pointCount }, at) => {
      pointCount[at] = Math.min(pointCount[at], 3);
    }),
  ),
  broken(
    "narrow-phase/feature-ids",
    "names points after where they are",
    spoiling(({ feature, armA }, at) => {
      for (let k = 0; k < 4; k++) feature[at + k] = 4 * Math.round(20 * armA[at + 3 * k]) + k;
    }),
  ),
  broken(
    "narrow-phase/loads",
    "clears the fourth load",
    spoiling(({ normalLoad }, at) => {
      normalLoad[at + 3] = 0;
    }),
  ),
  broken(
    "narrow-phase/tracking",
    "keeps a manifold for six steps",
    altered(gjk, (inner, state) => ({
      collide() {
        const isFresh = state.contacts.columns.flags[state.activeContacts.columns.row[0]] & ContactFlag.fresh;
        if (isFresh || Math.round(60 * state.clock.columns.time[0]) % 6 === 0) inner.collide();
      },
    })),
  ),
  broken(
    "narrow-phase/time-of-impact",
    "is 2% early",
    altered(gjk, (inner) => ({ timeOfImpact: (...args) => 0.98 * inner.timeOfImpact(...args) })),
  ),
];
