import { type Body, quat, type Vec3, vec3, type World } from "@trunnion/core";

/** Marks what the pointer has put into a world, so that it can be taken out of a restored one. */
const MARK = "held by the pointer";

/** Something that the pointer has hold of in one world. */
export interface Hold {
  move(target: Vec3): void;
  /** Lets go. What was held keeps its velocity, which is how it is thrown. */
  release(): void;
}

/** What a ray has met. */
export interface Pick {
  readonly point: Vec3;
  readonly distance: number;
  /** Takes hold of the same spot of the same thing in any world of the scene, if that world has it. */
  hold(world: World): Hold | undefined;
}

function holdBody(world: World, body: Body, local: Vec3): Hold {
  const anchor = vec3.add(body.position, quat.rotate(body.rotation, local));
  const joint = world.addJoint({ type: "grab", b: body, anchor, extras: MARK });
  return {
    move(target) {
      if (!joint.removed) joint.target = target;
    },
    release: () => world.removeJoint(joint),
  };
}

function pickBody(world: World, origin: Vec3, direction: Vec3): Pick | undefined {
  const hit = world.raycast({ origin, direction, maxDistance: 1e5, filter: ({ body }) => body.type === "dynamic" });
  if (!hit) return undefined;
  const { id, position, rotation } = hit.body;
  const local = quat.unrotate(rotation, vec3.sub(hit.point, position));
  return {
    point: hit.point,
    distance: hit.distance,
    hold(other) {
      const body = other.bodies.find((candidate) => candidate.id === id);
      return body?.type === "dynamic" ? holdBody(other, body, local) : undefined;
    },
  };
}

/** What the handle of an object has if it can be dragged, as those made of points can. */
interface Draggable {
  readonly id: number;
  readonly removed: boolean;
  pick(ray: { origin: Vec3; direction: Vec3 }): { index: number; distance: number; position: Vec3 } | null;
  drag(index: number, target: Vec3): void;
  release(): void;
}

const draggablesOf = ({ objects }: World): Draggable[] =>
  objects.filter((object) =>
    ["pick", "drag", "release"].every((method) => typeof object[method] === "function"),
  ) as unknown as Draggable[];

function pickPoint(object: Draggable, origin: Vec3, direction: Vec3): Pick | undefined {
  const hit = object.pick({ origin, direction });
  if (!hit) return undefined;
  return {
    point: hit.position,
    distance: hit.distance,
    hold(world) {
      const twin = draggablesOf(world).find(({ id }) => id === object.id);
      if (!twin) return undefined;
      twin.drag(hit.index, hit.position);
      return {
        move: (target) => twin.removed || twin.drag(hit.index, target),
        release: () => twin.removed || twin.release(),
      };
    },
  };
}

/** The nearest thing along a ray that can be dragged. `direction` is a unit vector. */
export function pick(world: World, origin: Vec3, direction: Vec3): Pick | undefined {
  const points = draggablesOf(world).map((object) => pickPoint(object, origin, direction));
  const picks = [pickBody(world, origin, direction), ...points].filter((found) => found !== undefined);
  return picks.sort((a, b) => a.distance - b.distance)[0];
}

/** Lets go of whatever the pointer held when a snapshot was taken. */
export function dropHolds(world: World): void {
  for (const joint of world.joints) if (joint.extras === MARK) world.removeJoint(joint);
  for (const object of draggablesOf(world)) object.release();
}

/** Throws a ball that suits a scene seen from `distance` away. */
export function throwBall(world: World, origin: Vec3, direction: Vec3, distance: number): void {
  const speed = 9 * Math.sqrt(distance);
  // Aimed high by what it falls on the way.
  const velocity = vec3.addScaled(vec3.scale(direction, speed), world.config.gravity, (-0.4 * distance) / speed);
  world.addBody({
    position: vec3.addScaled(origin, direction, 0.2 * distance),
    velocity,
    ccd: true,
    colliders: [{ shape: { type: "sphere", radius: distance / 50 }, density: 3000, restitution: 0.2 }],
    extras: { color: "#e9eef5" },
  });
}
