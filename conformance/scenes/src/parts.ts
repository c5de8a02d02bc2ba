import {
  type BodyDescription,
  type ColliderDescription,
  type Quat,
  quat,
  type Scene,
  type Vec3,
  type World,
} from "@trunnion/core";

/** How an example is played from the keyboard. */
export interface Controls {
  /** One line, such as "W A S D walk, Space jumps". */
  readonly help: string;
  /**
   * Called before each step with the keys that are held, named as by `KeyboardEvent.code` ("KeyW", "Space"); the arrows
   * come as W, A, S and D. With none held it plays a script of `world.time`. It keeps nothing between calls, as it
   * serves several worlds that may go back in time.
   */
  apply(world: World, keys: ReadonlySet<string>): void;
}

/** Where a body ought to be. Without a rotation, only its position is judged. */
export interface ExactPose {
  readonly position: Vec3;
  readonly rotation?: Quat;
}

/** A built-in scene. A viewer paints an entry that has `extras: {color: "#rrggbb"}` in that colour. */
export interface Example {
  readonly name: string;
  /** One line on what it shows. */
  readonly description: string;
  /** Makes it anew, as plain JSON with the same bits on every JavaScript engine. */
  scene(): Scene;
  /** Where a viewer's camera starts, and the point that it looks at. Without it, all that moves is framed. */
  readonly camera?: { readonly position: Vec3; readonly target: Vec3 };
  /** The name of a body, or of an object with a `position` or `positions`, that the camera moves along with. */
  readonly follow?: string;
  readonly controls?: Controls;
  /** The closed form of its motion: where some of its bodies, by name, ought to be after so many seconds. */
  exact?(time: number): Readonly<Record<string, ExactPose>>;
}

type Properties = Omit<ColliderDescription, "shape">;

export function box(halfExtents: Vec3, properties?: Properties): ColliderDescription {
  return { shape: { type: "box", halfExtents }, ...properties };
}

export function sphere(radius: number, properties?: Properties): ColliderDescription {
  return { shape: { type: "sphere", radius }, ...properties };
}

export function round(
  type: "capsule" | "cylinder" | "cone",
  radius: number,
  halfHeight: number,
  properties?: Properties,
): ColliderDescription {
  return { shape: { type, radius, halfHeight }, ...properties };
}

/** A slab whose top is at y = 0. */
export function ground(): BodyDescription {
  return { name: "ground", type: "static", position: [0, -0.5, 0], colliders: [box([50, 0.5, 50])] };
}

/** Adding 0 turns -0, which JSON cannot hold and a hash tells apart, into 0. */
const turn = (axis: Vec3, angle: number): Quat => quat.read(quat.fromAxisAngle(axis, angle).map((part) => part + 0));

export const turnX = (angle: number): Quat => turn([1, 0, 0], angle);
export const turnY = (angle: number): Quat => turn([0, 1, 0], angle);
export const turnZ = (angle: number): Quat => turn([0, 0, 1], angle);

/** What `make` gives for each of 0, 1, ... up to `count`. */
export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** An example in equilibrium, whose closed form is that nothing moves. */
export function standing(example: Example): Example {
  let poses: Record<string, ExactPose> | undefined;
  const startOf = ({ name, position, rotation = [0, 0, 0, 1] }: BodyDescription): unknown[] => [
    name,
    { position, rotation },
  ];
  const movers = (): BodyDescription[] => (example.scene().bodies ?? []).filter(({ type }) => type !== "static");
  return { ...example, exact: () => (poses ??= Object.fromEntries(movers().map(startOf))) };
}
