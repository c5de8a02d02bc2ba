import { BodyPoint, Caster, Frame, Vector } from "@trunnion/collision";
import type { Hit, Probe, Services, Shape, ShapeLibrary, State, SystemHost, TableOf } from "@trunnion/core";
import {
  BodyFlag,
  CANDIDATES,
  ColliderFlag,
  NONE,
  SHAPE_LIBRARY,
  SHAPE_TESTS,
  STATE,
  SYSTEM_HOST,
  worldInverseInertia,
} from "@trunnion/core";
import { type Surface, SurfacePatch, shapeTypes, Triangle } from "@trunnion/shapes";
import { layout } from "./layout.js";
import type { WheelColumns } from "./storage.js";

/** A surface that faces the suspension with a cosine below this is a wall, which is the chassis's to meet. */
const WALL = 0.2;

/** A sleeping vehicle wakes when the ground under a wheel has moved by this share of the wheel's radius. */
const STIR = 0.005;

/** Prepared spheres are kept for no more radii than this. */
const MOST_BALLS = 256;

const isRoad = ({ distance, normal }: Hit, { direction }: Probe): boolean =>
  distance > 0 && normal[0] * direction[0] + normal[1] * direction[1] + normal[2] * direction[2] < -WALL;

type Casts = TableOf<typeof layout.tables.casts>["columns"];
type Rides = TableOf<typeof layout.tables.rides>["columns"];

/** Where a wheel's row starts among the doubles of `casts`, and among its whole numbers. */
const { origin: DOUBLES, ground: WORDS } = layout.tables.casts.stride;

/** Finds what the wheels are on. */
export class Road {
  private readonly state: State;
  private readonly host: SystemHost;
  private readonly library: ShapeLibrary;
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
  /** Whether the chassis in hand is too fast to fall asleep. It then keeps its ground awake. */
  private stirs = false;

  constructor(
    services: Services,
    private readonly wheels: WheelColumns,
    private readonly casts: Casts,
  ) {
    this.state = services.resolve(STATE);
    this.host = services.resolve(SYSTEM_HOST);
    this.library = services.resolve(SHAPE_LIBRARY);
    this.caster = new Caster(
      this.state,
      services.resolve(CANDIDATES),
      this.library,
      services.resolve(SHAPE_TESTS),
      isRoad,
    );
    this.ground = new BodyPoint(this.state);
  }

  /** Lists what is near the wheels of the ride that starts at `at`. They meet what the chassis's first collider does. */
  begin(chassis: number, rides: Rides, at: number): void {
    const { caster, box } = this;
    const { group, mask } = this.state.colliders.columns;
    const { firstCollider, stillTime } = this.state.bodies.columns;
    const collider = firstCollider[chassis];
    this.stirs = stillTime[chassis] === 0;
    caster.exclude = chassis;
    caster.group = collider === NONE ? 1 : group[collider];
    caster.mask = collider === NONE ? -1 : mask[collider];
    for (let k = 0; k < 3; k++) caster.probe.direction[k] = rides.down[at + k];
    for (let k = 0; k < 6; k++) box[k] = rides.box[at + k];
    caster.confine(box);
  }

  /** Lets go of the ground that a wheel knew. */
  forget(wheel: number): void {
    this.patches[wheel]?.attach(undefined);
  }

  /** Casts a wheel down from the top of its travel. Sets its compression, and its row of `casts`. May move tables. */
  find(wheel: number, spherical: boolean): void {
    const { caster, wheels, casts } = this;
    const radius = wheels.radius[wheel];
    const travel = wheels.travel[wheel];
    const at = DOUBLES * wheel;
    for (let k = 0; k < 3; k++) caster.probe.origin[k] = casts.origin[at + k];
    this.patches[wheel] ??= new SurfacePatch();
    caster.patch = this.patches[wheel];
    // A sphere that starts in a wall finds nothing of that mesh, where a ray still does.
    const rolled = spherical && caster.cast(2 * travel, this.ballOf(radius));
    if (!rolled && !caster.cast(2 * travel + radius)) {
      casts.ground[WORDS * wheel] = NONE;
      wheels.groundId[wheel] = 0;
      wheels.compression[wheel] = -travel;
      return;
    }
    const { hit, collider } = caster;
    const { body, id } = this.state.colliders.columns;
    const bodies = this.state.bodies.columns;
    const ground = body[collider];
    for (let k = 0; k < 3; k++) {
      casts.point[at + k] = hit.point[k];
      casts.normal[at + k] = hit.normal[k];
    }
    casts.friction[at] = this.frictionAt(collider, hit.triangle);
    casts.ground[WORDS * wheel] = ground;
    casts.lands[WORDS * wheel] = +(wheels.groundId[wheel] === 0);
    wheels.ground[wheel] = collider;
    wheels.groundId[wheel] = id[collider];
    wheels.compression[wheel] = travel - hit.distance + (rolled ? 0 : radius);
    if (!this.stirs) this.mark(wheel, collider);
    if (!(bodies.flags[ground] & BodyFlag.dynamic)) return;
    worldInverseInertia(bodies, ground, bodies.rotation, 4 * ground, casts.inverseInertia, at);
    if (this.stirs) this.host.wake(ground);
  }

  /** Notes where a wheel stands, in case its vehicle falls asleep there. */
  private mark(wheel: number, collider: number): void {
    const { contact } = this.wheels;
    this.u.read(this.caster.hit.point, 0).write(contact, 6 * wheel);
    this.frame.read(this.state.colliders.columns.pose, 7 * collider);
    this.frame.pointIn(this.u, this.u).write(contact, 6 * wheel + 3);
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
