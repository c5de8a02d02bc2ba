import type { Shape, State, Vec3 } from "@trunnion/core";
import { ColliderFlag, cos, Hit, NONE, Probe, quat, sin, vec3 } from "@trunnion/core";
import { hashedUniform } from "@trunnion/particles";
import { closestPoint, raycast, shapeTypes } from "@trunnion/shapes";
import type { Emitter } from "./description.js";

/** After so many misses a particle is born at the emitter's `position`. */
const MOST_TRIES = 1000;

const UNMOVED = Float64Array.of(0, 0, 0, 0, 0, 0, 1);

/** A shape and where it is. */
type Part = readonly [shape: Shape, pose: Float64Array];

/** Draws where particles are born, how fast they leave and how long they live. */
export class Nursery {
  /** Of the last birth, in the world. */
  position: Vec3 = [0, 0, 0];
  velocity: Vec3 = [0, 0, 0];
  lifetime = 0;
  private settings!: Readonly<Emitter>;
  private body = NONE;
  /** The emitter's own shape in its frame, or the body's colliders in the body's. */
  private parts: Part[] = [];
  /** The box round them. */
  private readonly box = new Float64Array(6);
  private readonly hit = new Hit();
  private readonly ray = new Probe();
  private serial = 0;
  private draws = 0;

  constructor(
    private readonly state: State,
    private readonly shapes: readonly (Shape | undefined)[],
  ) {}

  /** Call it before an emitter's births. `body` is a row or `NONE`. */
  prepare(settings: Readonly<Emitter>, body: number, shape: Shape | undefined): void {
    this.settings = settings;
    this.body = body;
    this.parts = shape ? [[shape, UNMOVED]] : settings.shape === "body" ? this.colliders() : [];
    const [box, own] = [this.box.fill(Infinity, 0, 3).fill(-Infinity, 3), new Float64Array(6)];
    for (const [part, pose] of this.parts) {
      shapeTypes.bound(part, pose, 0, own);
      for (let k = 0; k < 6; k++) box[k] = k < 3 ? Math.min(box[k], own[k]) : Math.max(box[k], own[k]);
    }
  }

  /** The birth with a number, which took place `age` seconds ago. */
  bear(serial: number, age: number): void {
    const { velocity, spread, speedSpread, lifetime, lifetimeSpread } = this.settings;
    this.serial = serial;
    this.draws = 0;
    this.lifetime = lifetime * (1 + lifetimeSpread * this.signed());
    const speed = vec3.length(velocity);
    const aimed = spread > 0 && speed > 0 ? vec3.scale(this.within(vec3.unit(velocity), spread), speed) : velocity;
    this.velocity = vec3.scale(aimed, 1 + speedSpread * this.signed());
    this.position = this.place();
    if (this.body !== NONE) this.ride(age);
  }

  private uniform(): number {
    return hashedUniform(this.settings.seed, this.serial, this.draws++);
  }

  private signed(): number {
    return 2 * this.uniform() - 1;
  }

  /** A unit vector within an angle of another, evenly over that cap. */
  private within(axis: Vec3, angle: number): Vec3 {
    const along = 1 - this.uniform() * (1 - cos(angle));
    return vec3.addScaled(vec3.scale(axis, along), this.across(axis), Math.sqrt(1 - along * along));
  }

  private across(axis: Vec3): Vec3 {
    const first = vec3.unit(vec3.cross(axis, Math.abs(axis[2]) < 0.7 ? [0, 0, 1] : [1, 0, 0]));
    const turn = 2 * Math.PI * this.uniform();
    return vec3.addScaled(vec3.scale(first, cos(turn)), vec3.cross(axis, first), sin(turn));
  }

  private place(): Vec3 {
    const { position, rotation, shape } = this.settings;
    for (let tries = 0; tries < MOST_TRIES && this.parts.length > 0; tries++) {
      const point = shape === "body" || this.parts[0][0].concave ? this.onSurface() : this.inVolume();
      if (point) return shape === "body" ? point : vec3.add(position, quat.rotate(rotation, point));
    }
    return position;
  }

  private inVolume(): Vec3 | undefined {
    const { box, hit } = this;
    const point = this.ray.origin;
    for (let axis = 0; axis < 3; axis++) point[axis] = box[axis] + this.uniform() * (box[3 + axis] - box[axis]);
    return closestPoint(this.parts[0][0], UNMOVED, 0, point, 0, hit) ? vec3.read(point) : undefined;
  }

  /** Lines of every direction and offset meet a convex surface evenly (Cauchy and Crofton), and any other's outside. */
  private onSurface(): Vec3 | undefined {
    const { box, hit, ray } = this;
    const half = vec3.scale(vec3.sub(box.subarray(3), box), 0.5);
    const reach = vec3.length(half);
    const direction = this.within([0, 1, 0], Math.PI);
    const beside = vec3.addScaled(vec3.add(box, half), this.across(direction), reach * Math.sqrt(this.uniform()));
    ray.origin.set(vec3.addScaled(beside, direction, -2 * reach));
    ray.direction.set(direction);
    hit.distance = Infinity;
    for (const [part, pose] of this.parts) raycast(part, pose, 0, ray, Math.min(hit.distance, 4 * reach), hit);
    return hit.distance < Infinity ? vec3.addScaled(hit.point, hit.normal, this.settings.radius) : undefined;
  }

  private colliders(): Part[] {
    const { flags, next, shape, localPose } = this.state.colliders.columns;
    const parts: Part[] = [];
    for (let row = this.state.bodies.columns.firstCollider[this.body]; row !== NONE; row = next[row]) {
      const part = this.shapes[shape[row]] as Shape;
      const isFit = !(flags[row] & ColliderFlag.trigger) && part.volume < Infinity;
      if (isFit) parts.push([part, localPose.slice(7 * row, 7 * row + 7)]);
    }
    return parts;
  }

  /** Takes the birth from the body's frame to the world, where the body was `age` seconds ago. */
  private ride(age: number): void {
    const { body } = this;
    const { position, rotation, center, velocity } = this.state.bodies.columns;
    const turn = quat.read(rotation, 4 * body);
    const place = vec3.add(vec3.read(position, 3 * body), quat.rotate(turn, this.position));
    const swing = vec3.cross(vec3.read(velocity, 6 * body + 3), vec3.sub(place, vec3.read(center, 3 * body)));
    const carried = vec3.add(vec3.read(velocity, 6 * body), swing);
    this.position = vec3.addScaled(place, carried, -age);
    this.velocity = vec3.add(carried, quat.rotate(turn, this.velocity));
  }
}
