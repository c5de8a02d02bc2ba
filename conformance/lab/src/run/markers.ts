import { type Body, type Quat, quat, type Vec3, vec3, type World } from "@trunnion/core";
import type { Example } from "@trunnion/scenes";
import type { Frame } from "./job.js";

/** An object made of points, such as a cloth. */
interface Points {
  readonly removed: boolean;
  readonly positions: ArrayLike<number>;
  readonly velocities: ArrayLike<number>;
}

/** Of bodies, and of the points of objects. More are thinned out evenly. */
const MOST_FOLLOWED = 100;

export const pointObjects = (world: World): Points[] =>
  world.objects.filter((object) => "positions" in object && "velocities" in object) as unknown as Points[];

function thin<T>(items: readonly T[], most: number): T[] {
  const stride = Math.ceil(items.length / most);
  return items.filter((_, index) => index % stride === 0);
}

/** Four corners of a tetrahedron about the centre of mass, at the radius of gyration, so that a turn counts too. */
function markersOf({ centerOfMass, inertia, mass }: Body): Vec3[] {
  const reach = Math.sqrt((inertia[0] + inertia[1] + inertia[2]) / (2 * mass) / 3);
  const corners = [1, -1].flatMap((x) => [1, -1].map((y) => [x, y, x * y]));
  return corners.map((corner) => vec3.addScaled(centerOfMass, corner, reach));
}

const place = (local: Vec3, position: Vec3, rotation: Quat): Vec3 => vec3.add(position, quat.rotate(rotation, local));

/** Points that are fixed in what a world has at its start, by which two runs are compared. */
export class Markers {
  private readonly bodies: (readonly [Body, Vec3[]])[];
  private readonly objects: (readonly [Points, number[]])[];

  constructor(world: World) {
    const moving = world.bodies.filter(({ type }) => type === "dynamic");
    this.bodies = thin(moving, MOST_FOLLOWED).map((body) => [body, markersOf(body)]);
    const objects = thin(pointObjects(world), MOST_FOLLOWED);
    this.objects = objects.map((object) => {
      const starts = Array.from({ length: object.positions.length / 3 }, (_, point) => 3 * point);
      return [object, thin(starts, MOST_FOLLOWED / objects.length)];
    });
  }

  /** x, y and z of each. NaN for one that is gone. */
  read(what: "positions" | "velocities"): number[] {
    const ofBodies = this.bodies.flatMap(([body, markers]) => {
      if (body.removed) return markers.flatMap(() => [NaN, NaN, NaN]);
      const points = markers.map((local) => place(local, body.position, body.rotation));
      return points.flatMap((point) => (what === "positions" ? point : body.velocityAt(point)));
    });
    const ofObjects = this.objects.flatMap(([object, starts]) => {
      const values = object.removed ? [] : object[what];
      return starts.flatMap((at) => (at < values.length ? vec3.read(values, at) : [NaN, NaN, NaN]));
    });
    return [...ofBodies, ...ofObjects];
  }
}

/** The root mean square distance between the markers that two frames both have. NaN if there are none. */
export function distanceBetween(a: Frame, b: Frame): number {
  let [sum, count] = [0, 0];
  for (const [index, x] of a.entries()) {
    const y = b[index];
    if (x === null || y === null || y === undefined) continue;
    sum += (x - y) ** 2;
    count++;
  }
  return Math.sqrt((3 * sum) / count);
}

/** The same distance, from a closed form. */
export function exactError(world: World, exact: NonNullable<Example["exact"]>): number {
  const [ours, ideal]: number[][] = [[], []];
  for (const [name, { position, rotation }] of Object.entries(exact(world.time))) {
    const body = world.body(name);
    for (const local of markersOf(body)) {
      ours.push(...place(local, body.position, body.rotation));
      ideal.push(...place(local, position, rotation ?? body.rotation));
    }
  }
  return distanceBetween(ours, ideal);
}
