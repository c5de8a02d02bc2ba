import type { Body, BodyDescription, Collider, ColliderDescription, Tensor, Vec3 } from "@trunnion/core";
import { LIMITS, tensor, vec3 } from "@trunnion/core";
import type { FractureGrid } from "@trunnion/fracture";
import type { ChunkMaterial } from "./description.js";
import type { Model } from "./model.js";

/** Of some chunks together, in the frame of the whole, at the densities of the recipe. */
export interface Bulk {
  readonly mass: number;
  readonly center: Vec3;
  readonly inertia: Tensor;
}

export function bulkOf({ chunks }: Model, members: readonly number[]): Bulk {
  if (members.length === 1) return chunks[members[0]];
  let mass = 0;
  let center: Vec3 = [0, 0, 0];
  for (const member of members) {
    mass += chunks[member].mass;
    center = vec3.addScaled(center, vec3.sub(chunks[member].center, center), chunks[member].mass / mass);
  }
  const inertia: Tensor = [0, 0, 0, 0, 0, 0];
  for (const member of members) {
    const chunk = chunks[member];
    const shifted = tensor.ofPoint(vec3.sub(chunk.center, center));
    for (let k = 0; k < 6; k++) inertia[k] += chunk.inertia[k] + chunk.mass * shifted[k];
  }
  return { mass, center, inertia };
}

export const solidsOf = (body: Body): Collider[] => body.colliders.filter(({ trigger }) => !trigger);

export function materialOf(collider: Collider): ChunkMaterial {
  const { friction, staticFriction, rollingFriction, restitution, frictionCombine, restitutionCombine } = collider;
  return {
    ...{ friction, rollingFriction, restitution, frictionCombine, restitutionCombine },
    ...{
      staticFriction: staticFriction === friction ? undefined : staticFriction,
      group: collider.group,
      mask: collider.mask,
    },
  };
}

/** What a piece hands on to those that break off it. */
export function traitsOf(body: Body): BodyDescription {
  const { rotation, linearDamping, angularDamping, gravityScale, ccd, lock } = body;
  const isLocked = [...lock.translation, ...lock.rotation].includes(true);
  return { rotation, linearDamping, angularDamping, gravityScale, ccd, lock: isLocked ? lock : undefined };
}

/** Covers voxels with few boxes: each grows from its first voxel along X, then Y, then Z, as far as it can. */
function mergeVoxels(
  model: Model,
  grid: FractureGrid,
  members: readonly number[],
): { first: number; halves: Vec3; middle: Vec3 }[] {
  const { counts, size, pieces } = grid;
  const strides = [1, counts[0], counts[0] * counts[1]];
  const left = new Set(members);
  const partOf = (chunk: number): number => model.chunks[chunk].hulls[0].part;
  const boxes = [];
  for (const first of left) {
    const span: Vec3 = [1, 1, 1];
    const voxels = [model.voxels[first]];
    const fits = (voxel: number): boolean => left.has(pieces[voxel]) && partOf(pieces[voxel]) === partOf(first);
    for (const [axis, stride] of strides.entries()) {
      const room = counts[axis] - (Math.floor(voxels[0] / stride) % counts[axis]);
      let layer = voxels.map((voxel) => voxel + stride);
      for (; span[axis] < room && layer.every(fits); layer = layer.map((voxel) => voxel + stride)) {
        for (const voxel of layer) voxels.push(voxel);
        span[axis]++;
      }
    }
    for (const voxel of voxels) left.delete(pieces[voxel]);
    const halves = span.map((count, axis) => (count * size[axis]) / 2) as Vec3;
    boxes.push({ first, halves, middle: vec3.add(vec3.addScaled(model.chunks[first].center, size, -0.5), halves) });
  }
  return boxes;
}

/** Describes the matter of pieces of one object. */
export class Mould {
  /** `heft` multiplies the recipe's densities, and `extras` are the colliders'. */
  constructor(
    private readonly model: Model,
    private readonly materials: readonly ChunkMaterial[],
    private readonly heft: number,
    private readonly extras?: unknown,
  ) {}

  /** Hulls may be a little off a chunk's true shape, so the mass properties are given outright. */
  describe(members: readonly number[], origin: Vec3, bulk = bulkOf(this.model, members)): BodyDescription {
    const { heft } = this;
    const inertia = bulk.inertia.map((entry) => entry * heft);
    const isSound = Math.min(inertia[0], inertia[1], inertia[2]) > 1e-30 && tensor.isPositiveDefinite(inertia);
    return {
      mass: Math.min(Math.max(bulk.mass * heft, LIMITS.smallestMass), LIMITS.largestMass),
      centerOfMass: vec3.sub(bulk.center, origin),
      inertia: isSound && Math.max(...inertia) < 1e36 ? inertia : undefined,
      colliders: this.collidersOf(members, origin),
    };
  }

  private collidersOf(members: readonly number[], origin: Vec3): ColliderDescription[] {
    const { model } = this;
    const { grid } = model.cut;
    const colliders: ColliderDescription[] = [];
    const add = (chunk: number, shape: ColliderDescription["shape"], part: number, center: Vec3): void => {
      const { mass, volume } = model.chunks[chunk];
      const density = Math.min((this.heft * mass) / volume, LIMITS.largestMass);
      const position = vec3.sub(center, origin);
      const material = this.materials[part] ?? this.materials[0];
      colliders.push({
        shape,
        position,
        density,
        extras: this.extras,
        friction: material.friction,
        staticFriction: material.staticFriction,
        rollingFriction: material.rollingFriction,
        restitution: material.restitution,
        frictionCombine: material.frictionCombine,
        restitutionCombine: material.restitutionCombine,
        group: material.group,
        mask: material.mask,
      });
    };
    for (const { first, halves, middle } of grid ? mergeVoxels(model, grid, members) : []) {
      add(first, model.box(halves).description, model.chunks[first].hulls[0].part, middle);
    }
    for (const chunk of members) {
      for (const { description, part } of model.shapes[chunk])
        add(chunk, description, part, model.chunks[chunk].center);
    }
    return colliders;
  }
}
