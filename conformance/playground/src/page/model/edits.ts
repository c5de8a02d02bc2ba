import { type Body, fields, parse, type Quat, quat, type Scene, type Vec3, vec3, type World } from "@trunnion/core";
import type { Keyframe, Stage, StageDescription, StageObjectDescription } from "@trunnion/stage";

// What the handles do to a scene or a stage. Each edit gives a new description, and leaves the old one as it is.

/** How a body starts, in world space. */
export interface Outset {
  readonly position: Vec3;
  readonly rotation: Quat;
  readonly velocity: Vec3;
  readonly angularVelocity: Vec3;
}

type Pose = Pick<Outset, "position" | "rotation">;

/** A body that the handles can change. */
export interface Subject {
  readonly label: string;
  readonly outset: Outset;
  /** Whether it can be given a velocity and a spin. */
  readonly moves: boolean;
  /** The description, with the body starting otherwise. */
  edited(changes: Partial<Outset>): Scene | StageDescription;
}

const ORIGIN: Pose = { position: [0, 0, 0], rotation: [0, 0, 0, 1] };
const vectorOf = (given: unknown = ORIGIN.position): Vec3 => parse(fields.vector, given, "");
const rotationOf = (given: unknown = ORIGIN.rotation): Quat => parse(fields.rotation, given, "");

/** Joints and springs, with each anchor that is a body's own moved along with it. A shared `anchor` stays in place. */
function carried<Tie extends object>(ties: readonly Tie[], name: unknown, from: Pose, to: Pose): Tie[] {
  const move = (point: unknown): Vec3 =>
    vec3.add(
      to.position,
      quat.rotate(to.rotation, quat.unrotate(from.rotation, vec3.sub(vectorOf(point), from.position))),
    );
  return ties.map((tie) => {
    const { a, b, anchorA, anchorB } = tie as Readonly<Record<string, unknown>>;
    const [ownsA, ownsB] = [a === name && anchorA !== undefined, b === name && anchorB !== undefined];
    if (name === undefined || !(ownsA || ownsB)) return tie;
    return { ...tie, ...(ownsA && { anchorA: move(anchorA) }), ...(ownsB && { anchorB: move(anchorB) }) };
  });
}

/** A body of a world at its start. One that a system or the pointer has made is in no description. */
export function subjectInScene(scene: Scene, world: World, body: Body): Subject | undefined {
  const { bodies = [], joints, objects } = scene;
  const { name, position, rotation, velocity, angularVelocity } = body;
  const place = name ? bodies.findIndex((given) => given.name === name) : world.bodies.indexOf(body);
  if (body.owner || !bodies[place] || (!name && bodies[place].name)) return undefined;
  const outset = { position, rotation, velocity, angularVelocity };
  return {
    label: name || `body ${place}`,
    outset,
    moves: body.type !== "static",
    edited(changes) {
      const carry = <Tie extends object>(ties: readonly Tie[] | undefined): readonly Tie[] | undefined =>
        ties && (changes.position || changes.rotation) ? carried(ties, name, outset, { ...outset, ...changes }) : ties;
      const changed = bodies.map((given, at) => (at === place ? { ...given, ...changes } : given));
      return { ...scene, bodies: changed, joints: carry(joints), objects: carry(objects) };
    },
  };
}

/** A channel of an object, changed in all its keys if it has any, so that a path keeps its form. */
function withChannel<Value extends Vec3 | Quat>(
  object: StageObjectDescription,
  channel: keyof Pose,
  change: (value: unknown) => Value,
): StageObjectDescription {
  const keys = object.keys?.[channel]?.map((key): Keyframe => ({ ...key, value: change(key.value) }));
  return keys
    ? { ...object, keys: { ...object.keys, [channel]: keys } }
    : { ...object, [channel]: change(object[channel]) };
}

/** An object of a stage at frame 0. An edit of a copy is one of its duplicator, and so of all the copies. */
export function subjectInStage(stage: Stage, name: string): Subject {
  const description = stage.toJSON();
  const { objects = [], simulations } = description;
  const { position, rotation, source, role, parent } = stage.object(name);
  const given = objects.find((object) => object.name === source) as StageObjectDescription;
  const frame = (parent ?? ORIGIN).rotation;
  const [velocity, angularVelocity] = [vectorOf(given.velocity), vectorOf(given.angularVelocity)];
  const outset = { position, rotation, velocity, angularVelocity };
  return {
    label: name === source ? name : `${source} (all copies)`,
    outset,
    moves: role === "active",
    edited({ position: place, rotation: facing, ...speeds }) {
      let object = { ...given, ...speeds };
      if (place) {
        const shift = quat.unrotate(frame, vec3.sub(place, position));
        object = withChannel(object, "position", (value) => vec3.add(vectorOf(value), shift));
      }
      if (facing) {
        const turn = quat.multiply(quat.inverse(rotation), facing);
        object = withChannel(object, "rotation", (value) => quat.unit(quat.multiply(rotationOf(value), turn)));
      }
      const to = { position: place ?? position, rotation: facing ?? rotation };
      const carry = <Tie extends object>(ties: readonly Tie[] | undefined): readonly Tie[] | undefined =>
        ties && (place || facing) ? carried(ties, name, outset, to) : ties;
      return {
        ...description,
        objects: objects.map((other) => (other === given ? object : other)),
        simulations: simulations?.map((one) => ({ ...one, joints: carry(one.joints), systems: carry(one.systems) })),
      };
    },
  };
}
