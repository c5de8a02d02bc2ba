import type { Body, Vec3 } from "@trunnion/core";
import { invertTensorInto, JointFlag, NONE, quat, tensor, vec3, WORLD_BODY } from "@trunnion/core";
import { type Bulk, bulkOf, Mould, materialOf, solidsOf, traitsOf } from "./bodies.js";
import type { Outcome } from "./damage.js";
import type { Storage } from "./storage.js";

/**
 * The spin that gives the chunks the body's angular momentum. Their inertia differs from the body's where a round shape
 * has become facets or the user gave one, and then the spin is cut back rather than add energy.
 */
function spinOf(body: Body, { inertia }: Bulk, heft: number): Vec3 {
  const { rotation, angularVelocity } = body;
  const before = quat.unrotate(rotation, angularVelocity);
  if (body.type !== "dynamic" || vec3.length(before) === 0) return angularVelocity;
  const momentum = tensor.apply(body.inertia, before);
  const inverse = new Float64Array(6);
  invertTensorInto(inertia, 0, inverse, 0);
  const after = vec3.scale(tensor.apply(inverse, momentum), 1 / heft);
  const room = vec3.dot(before, momentum) / vec3.dot(after, momentum);
  return room > 0 ? quat.rotate(rotation, vec3.scale(after, Math.min(1, Math.sqrt(room)))) : angularVelocity;
}

/** Whether anything else knows the body's frame, and where the oldest of its joints is in that frame. */
function tiesOf({ state, objects }: Storage, piece: number, object: number): { isTied: boolean; anchor?: Vec3 } {
  const { next, flags, owner, bodyA, frameA, frameB } = state.joints.columns;
  const ties: ReturnType<typeof tiesOf> = { isTied: false };
  for (let edge = state.bodies.columns.firstJoint[piece]; edge !== NONE; edge = next[edge]) {
    const joint = edge >> 1;
    ties.isTied ||= owner[joint] !== objects.columns.id[object] || bodyA[joint] !== WORLD_BODY;
    if (!(flags[joint] & JointFlag.link)) ties.anchor = vec3.read(edge & 1 ? frameB : frameA, 7 * joint);
  }
  return ties;
}

/**
 * Makes a body of each group, moving as that part of the piece did, and gives their rows in the order of the groups.
 * The piece's own body goes on as one of them, whose place is `heir`.
 */
export function split(storage: Storage, { piece, groups, anchored }: Outcome): { rows: number[]; heir: number } {
  const { host, time } = storage;
  const object = storage.objectOf(piece);
  const id = storage.objects.columns.id[object];
  const model = storage.model(object);
  const body = storage.handleOf(piece);
  const chunks = storage.chunksOf(piece);
  const solids = solidsOf(body);
  let { materials } = storage.settings.get(object);
  if (!materials) {
    const sources = solids.slice(0, storage.recipes.get(object).isOfColliders ? undefined : 1);
    materials = sources.length > 0 ? sources.map(materialOf) : [{}];
    storage.settings.set(object, { ...storage.settings.get(object), materials });
  }

  const whole = bulkOf(model, chunks);
  const heft = body.mass / whole.mass;
  const mould = new Mould(model, materials, heft, solids[0]?.extras);
  const bulks = groups.map((members) => bulkOf(model, members));
  const { linearDamping, angularDamping, gravityScale, ccd, lock } = traitsOf(body);
  const { rotation, position, extras } = body;
  const origin = storage.originOf(piece);
  const angularVelocity = spinOf(body, whole, heft);
  const velocity = body.type === "dynamic" ? body.velocity : body.velocityAt(storage.toWorld(piece, whole.center));
  const placeOf = (point: Vec3): Vec3 => vec3.add(position, quat.rotate(rotation, vec3.sub(point, origin)));
  const velocityOf = ({ center }: Bulk): Vec3 =>
    vec3.add(velocity, vec3.cross(angularVelocity, quat.rotate(rotation, vec3.sub(center, whole.center))));

  const { isTied, anchor } = tiesOf(storage, piece, object);
  let heir = anchored;
  if (heir === NONE && anchor) {
    const jointed = model.locate(chunks, vec3.add(origin, anchor));
    heir = groups.findIndex((members) => members.includes(jointed));
  }
  if (heir === NONE) heir = bulks.reduce((best, { mass }, group) => (mass > bulks[best].mass ? group : best), 0);

  const isLoose = anchored === NONE;
  const keepsFrame = !isLoose || isTied || solids.length < body.colliders.length;
  const heirOrigin = keepsFrame ? origin : bulks[heir].center;
  const matter = mould.describe(groups[heir], heirOrigin, bulks[heir]);
  host.rebuildBody(piece, { ...matter, position: keepsFrame ? position : placeOf(heirOrigin) });
  if (isLoose) body.type = "dynamic";
  body.velocity = velocityOf(bulks[heir]);
  body.angularVelocity = angularVelocity;
  storage.assign(piece, object, groups[heir], heirOrigin, time);

  const rows = groups.map((members, group) => {
    if (group === heir) return piece;
    const bulk = bulks[group];
    const { mass, centerOfMass, inertia, colliders } = mould.describe(members, bulk.center, bulk);
    // One literal, since objects that are merged or spread are many times slower to make and to read.
    const description = {
      position: placeOf(bulk.center),
      rotation,
      velocity: velocityOf(bulk),
      angularVelocity,
      mass,
      centerOfMass,
      inertia,
      colliders,
      linearDamping,
      angularDamping,
      gravityScale,
      ccd,
      lock,
      extras,
    };
    const row = host.bodyRow(host.addBody(description, id, ""), "");
    storage.assign(row, object, members, bulk.center, time);
    return row;
  });
  return { rows, heir };
}
