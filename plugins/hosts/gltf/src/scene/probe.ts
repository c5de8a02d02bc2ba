import {
  type BodyDescription,
  quat,
  type Tensor,
  TrunnionError,
  tensor,
  type Vec3,
  vec3,
  type World,
} from "@trunnion/core";
import { createWorld } from "@trunnion/standard";
import type { ShapeUse } from "./primitives.js";

/** How many times heavier a body counts as, in a way that it is locked against. */
const LOCKED = 1e12;

/** In the world. */
export interface MassProperties {
  readonly mass: number;
  readonly center: Vec3;
  readonly inertia: Tensor;
}

/** Asks the engine what only it can tell, of bodies that it is shown one at a time. */
export class Probe {
  private readonly world: World = createWorld({ preset: "reference" });
  private readonly verdicts = new Map<object, string | undefined>();

  /** Why the engine refuses a shape, such as a hull without volume, if it does. */
  refusalOf({ shape, scale }: ShapeUse): string | undefined {
    if (this.verdicts.has(shape)) return this.verdicts.get(shape);
    try {
      this.world.removeBody(this.world.addBody({ type: "static", colliders: [{ shape, scale }] }));
      this.verdicts.set(shape, undefined);
    } catch (error) {
      if (!(error instanceof TrunnionError)) throw error;
      this.verdicts.set(shape, error.message.replace(/^.*?colliders\[0\]\.(shape\.)?/, ""));
    }
    return this.verdicts.get(shape);
  }

  massOf(description: BodyDescription): MassProperties {
    const body = this.world.addBody(description);
    const { mass, position, rotation, centerOfMass, inertia, lock } = body;
    const [fixed, upright] = [lock.translation, lock.rotation].map((axes) => (axes.every(Boolean) ? LOCKED : 1));
    this.world.removeBody(body);
    return {
      mass: fixed * mass,
      center: vec3.add(position, quat.rotate(rotation, centerOfMass)),
      inertia: tensor.rotate(
        inertia.map((entry) => upright * entry),
        rotation,
      ),
    };
  }
}
