import { Box as BoxLayout, ColliderFlag, SHAPE_LIBRARY, STATE, type World, type WorldObject } from "@trunnion/core";
import { Box3, Vector3 } from "three";

/** A static collider is part of the picture unless it is this many times as large as all that moves. */
const BACKDROP = 3;

/** The axis that is most nearly against gravity. */
export function upOf(world: World): Vector3 {
  const { gravity } = world.config;
  const axis = [1, 2, 0].reduce((best, k) => (Math.abs(gravity[k]) > Math.abs(gravity[best]) ? k : best));
  return new Vector3().setComponent(axis, gravity[axis] > 0 ? -1 : 1);
}

function colliderBoxes(world: World, fixed: boolean): Box3[] {
  const { colliders } = world.service(STATE);
  const { flags, box, shape } = colliders.columns;
  const shapes = world.service(SHAPE_LIBRARY).rows;
  const wanted = ColliderFlag.present | (fixed ? ColliderFlag.fixed : 0);
  const corner = (row: number, at: number): Vector3 => new Vector3().fromArray(box, BoxLayout.stride * row + at);
  return Array.from({ length: colliders.count }, (_, row) => row)
    .filter((row) => (flags[row] & (ColliderFlag.present | ColliderFlag.fixed)) === wanted)
    .filter((row) => shapes[shape[row]]?.volume !== Infinity)
    .map((row) => new Box3(corner(row, BoxLayout.min), corner(row, BoxLayout.max)));
}

/** The box round all that moves, its anchors, the lesser static things, and the ground beneath. */
export function boundsOf(world: World, objects: readonly Pick<WorldObject, "draw">[]): Box3 {
  const bounds = new Box3();
  const sizeOf = (box: Box3): number => box.getSize(new Vector3()).length();
  for (const box of colliderBoxes(world, false)) bounds.union(box);
  for (const { vertices } of objects.flatMap((object) => object.draw())) {
    bounds.union(new Box3().setFromArray(vertices));
  }
  for (const { anchor, anchorA = anchor } of world.joints) if (anchorA) bounds.expandByPoint(new Vector3(...anchorA));
  const largest = BACKDROP * sizeOf(bounds) || Infinity;
  for (const box of colliderBoxes(world, true)) if (sizeOf(box) < largest) bounds.union(box);
  if (bounds.isEmpty()) return bounds.expandByPoint(new Vector3()).expandByScalar(2);
  const ground = world.raycast({
    origin: bounds.getCenter(new Vector3()),
    direction: upOf(world).negate(),
    maxDistance: 20 * sizeOf(bounds) + 1,
    filter: ({ body }) => body.type === "static",
  });
  return ground ? bounds.expandByPoint(new Vector3(...ground.point)) : bounds;
}

/** Where the body or the object of a name is: its `position`, or else the middle of its `positions`. */
export function placeOf(world: World, name: string, alpha: number): Vector3 | undefined {
  const object = world.objects.find((candidate) => candidate.name === name);
  const index = world.bodies.findIndex((body) => body.name === name || (object && body.owner === object));
  if (index >= 0) {
    return new Vector3().fromArray(world.readPoses(new Float64Array(7 * world.bodies.length), alpha), 7 * index);
  }
  const places = (object?.position ?? object?.positions) as ArrayLike<number> | undefined;
  if (!places?.length) return undefined;
  const sum = new Vector3();
  for (let at = 0; at < places.length; at += 3) sum.add({ x: places[at], y: places[at + 1], z: places[at + 2] });
  return sum.multiplyScalar(3 / places.length);
}
