import { BodyPoint, Caster, Frame, Vector } from "@trunnion/collision";
import type { Candidates, Hit, Probe, Shape, ShapeLibrary, ShapeTests, State, SystemHost } from "@trunnion/core";
import { BodyFlag, ColliderFlag, cos, NONE, sin } from "@trunnion/core";
import { type Surface, SurfacePatch, shapeTypes, Triangle } from "@trunnion/shapes";
import type { Chassis } from "./chassis.js";
import type { Corner } from "./corner.js";
import type { WheelColumns } from "./storage.js";

/** A surface that faces the suspension with a cosine below this is a wall, which is the chassis's to meet. */
const WALL = 0.2;

/** A sleeping vehicle wakes when the ground under a wheel has moved by this share of the wheel's radius. */
const STIR = 0.005;

/** Prepared spheres are kept for no more radii than this. */
const MOST_BALLS = 256;

const isRoad = ({ distance, normal }: Hit, { direction }: Probe): boolean =>
  distance > 0 && normal[0] * direction[0] + normal[1] * direction[1] + normal[2] * direction[2] < -WALL;

/** Finds what the wheels are on, and pushes back on it. */
export class Road {
  private readonly caster: Caster;
  private readonly ground: BodyPoint;
  private readonly balls = new Map<number, Shape>();
  /** By wheel. They affect no result, and so are no part of the state. */
  private readonly patches: SurfacePatch[] = [];
  private readonly box = new Float64Array(6);
  private readonly triangle = new Triangle();
  private readonly frame = new Frame();
  private readonly u = new Vector();
  private readonly v = new Vector();

  constructor(
    private readonly state: State,
    private readonly host: SystemHost,
    private readonly library: ShapeLibrary,
    candidates: Candidates,
    tests: ShapeTests,
    private readonly wheels: WheelColumns,
    private readonly chassis: Chassis,
  ) {
    this.caster = new Caster(state, candidates, library, tests, isRoad);
    this.ground = new BodyPoint(state);
  }

  /** Lists what is near the wheels from `first` on. They meet what the chassis's first collider does. */
  begin(first: number): void {
    const { caster, chassis, u, box, wheels } = this;
    const { group, mask } = this.state.colliders.columns;
    const collider = this.state.bodies.columns.firstCollider[chassis.body];
    caster.exclude = chassis.body;
    caster.group = collider === NONE ? 1 : group[collider];
    caster.mask = collider === NONE ? -1 : mask[collider];
    u.scaled(chassis.up, -1).write(caster.probe.direction, 0);
    for (let wheel = first; wheel !== NONE; wheel = wheels.next[wheel]) {
      chassis.frame.pointOut(u.read(wheels.hub, 3 * wheel), u).write(caster.probe.origin, 0);
      for (let k = 0; k < 3; k++) {
        const middle = caster.probe.origin[k];
        const half = wheels.travel[wheel] * Math.abs(caster.probe.direction[k]) + 1.01 * wheels.radius[wheel];
        if (wheel === first || middle - half < box[k]) box[k] = middle - half;
        if (wheel === first || middle + half > box[k + 3]) box[k + 3] = middle + half;
      }
    }
    caster.confine(box);
  }

  /** Lets go of the ground that a wheel knew. */
  forget(wheel: number): void {
    this.patches[wheel]?.attach(undefined);
  }

  /** Casts a wheel down from the top of its travel. Sets its compression and its ground, and prepares its rows. */
  find(corner: Corner, spherical: boolean): void {
    const { caster, chassis, wheels, u } = this;
    const { wheel, radius } = corner;
    const travel = wheels.travel[wheel];
    chassis.frame
      .pointOut(u.read(wheels.hub, 3 * wheel), u)
      .along(u, chassis.up, travel)
      .write(caster.probe.origin, 0);
    this.patches[wheel] ??= new SurfacePatch();
    caster.patch = this.patches[wheel];
    // A sphere that starts in a wall finds nothing of that mesh, where a ray still does.
    const rolled = spherical && caster.cast(2 * travel, this.ballOf(radius));
    if (!rolled && !caster.cast(2 * travel + radius)) {
      corner.ground = NONE;
      wheels.groundId[wheel] = 0;
      wheels.compression[wheel] = -travel;
      return;
    }
    const { hit, collider } = caster;
    const { body, id, pose } = this.state.colliders.columns;
    corner.ground = body[collider];
    corner.point.read(hit.point, 0).write(wheels.contact, 6 * wheel);
    corner.grip = Math.sqrt(wheels.friction[wheel] * this.frictionAt(collider, hit.triangle));
    corner.groundVelocity.copy(this.ground.locate(corner.ground, corner.point).velocity);
    if (wheels.groundId[wheel] === 0 || !this.ground.dynamic)
      corner.groundVelocity.write(wheels.groundVelocity, 3 * wheel);
    this.frame
      .read(pose, 7 * collider)
      .pointIn(corner.point, u)
      .write(wheels.contact, 6 * wheel + 3);
    wheels.ground[wheel] = collider;
    wheels.groundId[wheel] = id[collider];
    wheels.compression[wheel] = travel - hit.distance + (rolled ? 0 : radius);
    corner.normal.direction.read(hit.normal, 0);
  }

  /** Prepares the rows of a wheel that is on the ground, once it has been steered. */
  aim(corner: Corner): void {
    const { chassis, u } = this;
    const { normal, rolling, lateral, groundVelocity } = corner;
    const angle = this.wheels.steerAngle[corner.wheel];
    u.copy(chassis.left);
    if (angle !== 0) u.scaled(u, cos(angle)).along(u, chassis.ahead, -sin(angle));
    rolling.direction.cross(u, normal.direction).normalize();
    lateral.direction.cross(normal.direction, rolling.direction);
    u.difference(corner.point, chassis.center);
    normal.prepare(u, groundVelocity);
    rolling.prepare(u, groundVelocity);
    lateral.prepare(u, groundVelocity);
  }

  /**
   * A wheel takes its ground for immovable, and would shake a light one apart by answering its every jolt. So it follows
   * the velocity of dynamic ground only as fast as their masses would share it. `sharers` wheels are on that one body.
   */
  smooth(corner: Corner, sharers: number): void {
    const { ground, wheels, u } = this;
    const { wheel, groundVelocity, normal, rolling, lateral } = corner;
    ground.locate(corner.ground, corner.point);
    const theirs = Math.max(
      ground.inverseMass(normal.direction),
      ground.inverseMass(rolling.direction),
      ground.inverseMass(lateral.direction),
    );
    const ours = Math.min(normal.response, rolling.response, lateral.response) || 1 / this.chassis.mass;
    groundVelocity.between(u.read(wheels.groundVelocity, 3 * wheel), groundVelocity, ours / (ours + sharers * theirs));
    groundVelocity.write(wheels.groundVelocity, 3 * wheel);
    normal.rideOn(groundVelocity);
    rolling.rideOn(groundVelocity);
    lateral.rideOn(groundVelocity);
  }

  /** Applies a solved wheel's force to the chassis and the ground. A chassis that `stirs` keeps the ground awake. */
  press(corner: Corner, stirs: boolean, dt: number): void {
    const { u, v, ground } = this;
    const { normal, rolling, lateral, point } = corner;
    u.scaled(normal.direction, normal.impulse / dt);
    u.along(u, rolling.direction, rolling.impulse / dt).along(u, lateral.direction, lateral.impulse / dt);
    v.scaled(u, -1).write(this.wheels.reaction, 3 * corner.wheel);
    ground.locate(this.chassis.body, point).push(u, 1);
    if (!(this.state.bodies.columns.flags[corner.ground] & BodyFlag.dynamic)) return;
    if (stirs) this.host.wake(corner.ground);
    ground.locate(corner.ground, point).push(v, 1);
  }

  /** For a wheel of a sleeping vehicle: whether its ground has gone or moved, or is being driven from under it. */
  hasStirred(wheel: number): boolean {
    const { wheels, u, v } = this;
    if (wheels.groundId[wheel] === 0) return false;
    const { id, flags, pose, body } = this.state.colliders.columns;
    const collider = wheels.ground[wheel];
    if (id[collider] !== wheels.groundId[wheel] || !(flags[collider] & ColliderFlag.present)) return true;
    this.frame.read(pose, 7 * collider).pointOut(u.read(wheels.contact, 6 * wheel + 3), u);
    const stir = STIR * wheels.radius[wheel];
    if (u.squaredDistance(v.read(wheels.contact, 6 * wheel)) > stir * stir) return true;
    return this.ground.locate(body[collider], v).velocity.length() > (this.ground.dynamic ? 0.05 : 0);
  }

  /** A sleeping vehicle goes on weighing on ground that is awake. */
  rest(wheel: number): void {
    const { wheels, u, v } = this;
    if (wheels.groundId[wheel] === 0) return;
    const body = this.state.colliders.columns.body[wheels.ground[wheel]];
    this.ground.locate(body, u.read(wheels.contact, 6 * wheel)).push(v.read(wheels.reaction, 3 * wheel), 1);
  }

  private frictionAt(collider: number, index: number): number {
    const { shape: shapeRow, friction } = this.state.colliders.columns;
    const shape = this.library.rows[shapeRow[collider]] as Surface;
    if (index === NONE || shape.materials.length === 0) return friction[collider];
    shape.triangle(index, this.triangle);
    return shape.materials[this.triangle.material]?.friction ?? friction[collider];
  }

  private ballOf(radius: number): Shape {
    const known = this.balls.get(radius);
    if (known) return known;
    if (this.balls.size === MOST_BALLS) this.balls.clear();
    const ball = shapeTypes.prepare(shapeTypes.parse({ type: "sphere", radius }, ""), [1, 1, 1], "");
    this.balls.set(radius, ball);
    return ball;
  }
}
