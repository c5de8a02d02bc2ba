import { type Body, ColliderFlag, SHAPE_LIBRARY, STATE, type World } from "@trunnion/core";
import type { Geometry } from "@trunnion/shapes";
import { type BufferGeometry, Color, Group, type Material, Matrix4, Vector3 } from "three";
import { geometryOf } from "../geometries.js";
import { IdIndex, type Poses, poseMatrix } from "../poses.js";
import { ASLEEP, FIXTURE, GROUND, KINEMATIC, type Look, lookOf, paletteColor, TRIGGER } from "./colors.js";
import { Instances } from "./instances.js";
import { Pattern, solidMaterial } from "./materials.js";

/** A larger static shape is taken for the ground, and is darker than what stands on it (m). */
const GROUND_RADIUS = 12;
const TRIGGER_OPACITY = 0.2;
/** How far a sleeper's colour goes towards grey. */
const DIMMING = 0.75;

/** The colliders that one geometry serves, by material. */
interface Batch {
  readonly geometry: BufferGeometry;
  readonly instances: Map<Material, Instances>;
}

const [bodyMatrix, matrix, color, scale] = [new Matrix4(), new Matrix4(), new Color(), new Vector3()];

/** Sets `scale` to what stretches the unit shape of this type to `shape`, if one unit shape serves for all. */
function stretch(shape: Geometry): boolean {
  scale.setScalar(1);
  if (shape.type === "box") scale.fromArray(shape.halfExtents);
  else if (shape.type === "sphere") scale.setScalar(shape.radius);
  else if (shape.type === "cylinder" || shape.type === "cone") scale.set(shape.radius, shape.halfHeight, shape.radius);
  else return false;
  return true;
}

function patternOf({ type }: Geometry, isStatic: boolean): Pattern {
  if (isStatic && ["box", "plane", "heightfield", "mesh"].includes(type)) return Pattern.grid;
  if (type === "box") return Pattern.edges;
  return !isStatic && ["sphere", "capsule", "cylinder", "cone"].includes(type) ? Pattern.quarters : Pattern.none;
}

const UNIT: object = { radius: 1, halfHeight: 1, halfExtents: [1, 1, 1] };

/** Sets `color` to that of a collider, and gives its opacity. */
function paint(body: Body, shape: Geometry, trigger: boolean, look: Look): number {
  if (look.color !== undefined) color.setHex(look.color);
  else if (trigger) color.copy(TRIGGER);
  else if (body.type === "dynamic") color.copy(paletteColor((body.owner ?? body).id));
  else if (body.type === "kinematic") color.copy(KINEMATIC);
  else color.copy(shape.outerRadius > GROUND_RADIUS ? GROUND : FIXTURE);
  return look.opacity ?? (trigger ? TRIGGER_OPACITY : 1);
}

/** The colliders of a world. All boxes of one look are one draw call, and likewise spheres, cylinders and cones. */
export class ShapeView extends Group {
  private readonly batches = new Map<Geometry | string, Batch>();
  private readonly rows = new IdIndex();

  constructor(private readonly world: World) {
    super();
  }

  update(poses: Poses, dimSleepers: boolean): void {
    const { colliders } = this.world.service(STATE);
    const { id, flags, shape, localPose } = colliders.columns;
    const shapes = this.world.service(SHAPE_LIBRARY).rows as readonly Geometry[];
    for (const body of this.world.bodies) {
      if (!body.enabled || body.diverged) continue;
      poses.matrix(body, bodyMatrix);
      const look = lookOf(body, lookOf(body.owner));
      for (const collider of body.colliders) {
        const row = this.rows.find(id, colliders.count, collider.id);
        const opacity = paint(
          body,
          shapes[shape[row]],
          (flags[row] & ColliderFlag.trigger) !== 0,
          lookOf(collider, look),
        );
        if (dimSleepers && body.sleeping) color.lerp(ASLEEP, DIMMING);
        const instances = this.instancesOf(shapes[shape[row]], body.type === "static", opacity);
        instances.add(poseMatrix(localPose, 7 * row, matrix, scale).premultiply(bodyMatrix), color);
      }
    }
    this.flush();
  }

  /** Shows what has been added since the last call, and frees the geometries that nothing has. */
  flush(): void {
    for (const [key, { geometry, instances }] of this.batches) {
      for (const [material, used] of instances) {
        if (used.flush() > 0) continue;
        used.dispose();
        instances.delete(material);
      }
      if (instances.size > 0) continue;
      geometry.dispose();
      this.batches.delete(key);
    }
  }

  private instancesOf(shape: Geometry, isStatic: boolean, opacity: number): Instances {
    const isShared = stretch(shape);
    const key = isShared ? shape.type : shape;
    const batch = this.batches.get(key) ?? {
      geometry: geometryOf(isShared ? ({ type: shape.type, ...UNIT } as Geometry) : shape),
      instances: new Map<Material, Instances>(),
    };
    this.batches.set(key, batch);
    const material = solidMaterial(patternOf(shape, isStatic), opacity, shape.concave);
    const instances = batch.instances.get(material) ?? new Instances(this, batch.geometry, material);
    batch.instances.set(material, instances);
    return instances;
  }
}
