import { BodyPoint, Caster, Frame, Vector } from "@trunnion/collision";
import type { Candidates, ShapeLibrary, ShapeTests, State, SystemHost } from "@trunnion/core";
import { atan2, BodyFlag, cos, NONE, vec3 } from "@trunnion/core";
import { type Convex, SurfacePatch } from "@trunnion/shapes";
import { Contacts } from "./contacts.js";
import { TOP_SPEED } from "./description.js";
import { rotationOf } from "./figure.js";
import { Footing } from "./footing.js";
import { Rescuer } from "./rescuer.js";
import { type CharacterTable, Status } from "./storage.js";
import { Surroundings } from "./surroundings.js";
import { Sweeper } from "./sweeper.js";
import { Build, type Touch } from "./touch.js";
import { Walker } from "./walker.js";

/** A character that would move less than this in a step stays where it is, bit for bit (m). */
const STILL = 1e-8;

/** The steepest slope counts as this when lengths are worked out from its tangent. */
const STEEPEST_TANGENT = 10;

/**
 * Takes one character at a time through a step. It runs after the bodies have moved, so a rider follows the very motion
 * of its platform, of whatever type. Its vectors are in the character's frame.
 */
export class Stepper {
  readonly contacts: Contacts;

  /** By row. They affect no result, and so are no part of the state. */
  private readonly patches: SurfacePatch[] = [];
  private readonly build = new Build();
  private readonly caster: Caster;
  private readonly around: Surroundings;
  private readonly sweeper: Sweeper;
  private readonly walker: Walker;
  private readonly rescuer: Rescuer;
  private readonly point: BodyPoint;
  private readonly before = new Frame();
  private readonly after = new Frame();
  private readonly gravity = new Vector();
  private readonly walk = new Vector();
  private readonly fall = new Vector();
  private readonly carry = new Vector();
  /** Where the feet were once they had been carried and freed. */
  private readonly start = new Vector();
  private readonly shift = new Vector();
  private readonly u = new Vector();
  private grounded = false;
  private ground = NONE;
  /** How far the ground turned it about its up. */
  private turn = 0;

  constructor(
    private readonly state: State,
    private readonly host: SystemHost,
    private readonly table: CharacterTable,
    private readonly library: ShapeLibrary,
    candidates: Candidates,
    tests: ShapeTests,
  ) {
    const { build } = this;
    this.caster = new Caster(state, candidates, library, tests);
    this.around = new Surroundings(state, candidates, library, this.caster, build);
    const { frame } = this.around;
    this.contacts = new Contacts(state, host, table, frame, build);
    this.sweeper = new Sweeper(this.around, build);
    this.walker = new Walker(this.sweeper, new Footing(this.caster, frame, build), build, this.contacts);
    this.rescuer = new Rescuer(state, library, this.around, this.walker, build);
    this.point = new BodyPoint(state);
  }

  /** Whether a character would overlap nothing that it does not now, with another shape whose origin is at `lift`. */
  fits(row: number, shape: Convex, lift: ArrayLike<number>, height: number): boolean {
    const { rescuer, walker, build } = this;
    this.begin(row);
    rescuer.findDeepest(walker.feet, 0, false);
    const allowed = rescuer.deepest.gap - build.offset / 10;
    build.height = height;
    this.around.begin(this.table.columns.pose, 7 * row, shape, lift, 0);
    return !rescuer.findDeepest(walker.feet, allowed, false);
  }

  /** Lets go of the ground that a character knew. */
  forget(row: number): void {
    this.patches[row]?.attach(undefined);
  }

  /** Whether there is ground right under a character that has just been placed. */
  hasGround(row: number): boolean {
    this.begin(row);
    return this.walker.drop(2 * this.build.offset, 0, -Infinity);
  }

  step(row: number, dt: number): void {
    const { walker, around, walk, fall, carry, gravity, shift, start, build } = this;
    const { feet, support } = walker;
    const { frame } = around;
    const columns = this.table.columns;
    const placed = (columns.status[row] & Status.placed) !== 0;
    this.begin(row);
    frame.directionIn(walk.read(columns.walk, 3 * row), walk);
    frame.directionIn(fall.read(columns.fall, 3 * row), fall);
    frame.directionIn(carry.read(columns.carry, 3 * row), carry);
    frame.directionIn(gravity.read(this.state.settings.gravity, 0), gravity).scaled(gravity, columns.gravityScale[row]);
    frame.directionIn(support.normal.read(columns.groundNormal, 3 * row), support.normal);
    frame.directionOut(shift.set(walk.x, 0, walk.z), this.contacts.wish);

    this.ride(row, dt);
    around.gather(feet, shift.along(walk, fall, 1).scaled(shift, dt));
    start.copy(feet);
    this.rescuer.separate(placed, this.pushed);
    if (placed) this.rescuer.escape(start);
    if (placed && fall.y + carry.y <= 0 && walker.drop(2 * build.offset, 0, -Infinity)) this.grounded = true;
    else support.level = feet.y + columns.groundLevel[row];
    start.copy(feet);

    const wasGrounded = this.grounded;
    const rises = gravity.y > 0 || (walk.y > 1e-6 && walk.dot(support.normal) > 0.1 * walk.y);
    shift.set(walk.x * dt, 0, walk.z * dt);
    if (wasGrounded && !rises) this.grounded = walker.walk(shift);
    else {
      walker.steer(shift);
      this.fly(dt);
    }
    if (!wasGrounded) columns.sink[row] = fall.y + carry.y;
    this.finish(row, wasGrounded, dt);
  }

  private begin(row: number): void {
    const { build, caster } = this;
    const columns = this.table.columns;
    const colliders = this.state.colliders.columns;
    const own = this.state.bodies.columns.firstCollider[columns.body[row]];
    build.radius = columns.radius[row];
    build.height = columns.height[row];
    build.offset = columns.offset[row];
    build.stepHeight = columns.stepHeight[row];
    // A slope of just the greatest angle is walkable, whatever rounding does to its normal.
    build.cosine = Math.max(cos(columns.maxSlope[row]) - 1e-6, 0.01);
    build.tangent = Math.min(Math.sqrt(1 - build.cosine * build.cosine) / build.cosine, STEEPEST_TANGENT);
    caster.exclude = columns.body[row];
    caster.group = colliders.group[own];
    caster.mask = colliders.mask[own];
    const shape = this.library.rows[colliders.shape[own]] as Convex;
    this.patches[row] ??= new SurfacePatch();
    this.around.patch = this.patches[row];
    this.around.begin(columns.pose, 7 * row, shape, colliders.localPose, 7 * own);
    this.walker.begin();
    this.contacts.begin(row);
  }

  /** Moves it with its ground or, in the air, with the velocity that it took from there. */
  private ride(row: number, dt: number): void {
    const { shift, carry, walker, sweeper } = this;
    const { status, groundBody, groundId } = this.table.columns;
    const { id, flags } = this.state.bodies.columns;
    const ground = groundBody[row];
    const present = id[ground] === groundId[row] && !(flags[ground] & (BodyFlag.disabled | BodyFlag.diverged));
    this.turn = 0;
    this.grounded = (status[row] & Status.grounded) !== 0 && present && this.follow(row, ground, dt);
    this.ground = this.grounded ? ground : NONE;
    if (!this.grounded) shift.scaled(carry, dt);
    if (shift.dot(shift) > 0) {
      sweeper.ignores = this.hasMoved;
      walker.slide(shift, false);
      sweeper.ignores = undefined;
    }
    if (this.grounded) carry.scaled(walker.feet, 1 / dt);
    else if (shift.dot(shift) > 0) walker.planes.project(carry, carry);
  }

  /** Sets `shift` and `turn` to the ground's motion. False if that was a leap, which leaves the character behind. */
  private follow(row: number, ground: number, dt: number): boolean {
    const { before, after, shift, u } = this;
    const { frame } = this.around;
    const { groundPose } = this.table.columns;
    const { position, rotation } = this.state.bodies.columns;
    let same = true;
    for (let k = 0; k < 3; k++) same &&= groundPose[7 * row + k] === position[3 * ground + k];
    for (let k = 0; k < 4; k++) same &&= groundPose[7 * row + 3 + k] === rotation[4 * ground + k];
    shift.set(0, 0, 0);
    if (same) return true;
    before.read(groundPose, 7 * row);
    this.noteGroundPose(row, ground);
    after.read(groundPose, 7 * row);
    after.pointOut(before.pointIn(frame.origin, u), u);
    const speed = this.point.locate(ground, u).velocity.length();
    if (frame.pointIn(u, shift).length() > 2 * speed * dt + 2 * this.build.radius) return false;
    frame.directionIn(after.directionOut(before.directionIn(frame.z, u), u), u);
    if (Math.abs(u.x) > 1e-12) this.turn = atan2(u.x, u.z);
    return true;
  }

  /** What has moved in this step is not where it was when the character set out, so it is no obstacle to the ride. */
  private readonly hasMoved = (collider: number): boolean => {
    const body = this.state.colliders.columns.body[collider];
    const { flags, velocity } = this.state.bodies.columns;
    if (body === this.ground) return true;
    if (!(flags[body] & BodyFlag.awake)) return false;
    return this.around.frame.directionIn(this.u.read(velocity, 6 * body), this.u).dot(this.shift) > 0;
  };

  /** In the air, what runs into it shares its speed with it. */
  private readonly pushed = (touch: Touch): void => {
    const { u, carry, fall } = this;
    const { frame } = this.around;
    this.contacts.hit(touch, false);
    const body = this.state.colliders.columns.body[touch.collider];
    if (this.grounded || this.state.bodies.columns.owner[body] !== 0) return;
    frame.directionIn(this.point.locate(body, frame.pointOut(touch.point, u)).velocity, u);
    const closing = u.above(carry, touch.normal) - Math.max(fall.dot(touch.normal), 0);
    if (closing > 0) carry.along(carry, touch.normal, closing);
  };

  private fly(dt: number): void {
    const { fall, gravity, shift, walker } = this;
    shift.along(fall, gravity, dt / 2).y += this.walk.y;
    fall.along(fall, gravity, dt);
    const speed = fall.length();
    if (speed > TOP_SPEED / 2) fall.scaled(fall, TOP_SPEED / 2 / speed);
    this.grounded = walker.slide(shift.scaled(shift, dt), shift.y < 0);
    if (!this.grounded) walker.planes.project(fall, fall);
  }

  private finish(row: number, wasGrounded: boolean, dt: number): void {
    const { contacts, fall, carry, u, shift, grounded } = this;
    const { feet, support } = this.walker;
    const { frame } = this.around;
    const columns = this.table.columns;
    const body = columns.body[row];
    const ground = grounded ? this.state.colliders.columns.body[support.touch.collider] : NONE;
    const velocity = shift.difference(feet, this.start);
    velocity.scaled(velocity, velocity.length() < STILL ? 0 : 1 / dt);
    const walks = velocity.dot(velocity) > 0;
    if (grounded) {
      contacts.hit(support.touch, false);
      contacts.weigh(support.touch, Math.max(-this.gravity.y, 0), !wasGrounded || this.walk.length() > 0, dt);
      if (ground !== this.ground) frame.directionIn(this.point.locate(ground, frame.pointOut(feet, u)).velocity, carry);
      if (!wasGrounded) velocity.y = 0;
      fall.set(0, 0, 0);
      columns.groundBody[row] = ground;
      columns.groundId[row] = this.state.bodies.columns.id[ground];
      columns.groundLevel[row] = support.level - feet.y;
      frame.directionOut(support.normal, u).write(columns.groundNormal, 3 * row);
      this.noteGroundPose(row, ground);
    } else if (walks && !wasGrounded) velocity.y = fall.y + this.walk.y;
    columns.status[row] = grounded ? Status.grounded : 0;
    frame.directionOut(fall, u).write(columns.fall, 3 * row);
    frame.directionOut(carry, u).write(columns.carry, 3 * row);
    contacts.push(feet, ground, dt);
    contacts.report();

    if (feet.length() >= STILL) frame.pointOut(feet, u).write(columns.pose, 7 * row);
    if (this.turn !== 0) {
      columns.heading[row] += this.turn;
      columns.pose.set(rotationOf(vec3.read(columns.up, 3 * row), columns.heading[row]), 7 * row + 3);
    }
    this.host.finishMove(body, columns.pose, 7 * row);
    if (!(this.state.bodies.columns.flags[body] & BodyFlag.awake)) return;
    frame.directionOut(velocity.along(velocity, carry, 1), u).write(this.state.bodies.columns.velocity, 6 * body);
  }

  private noteGroundPose(row: number, ground: number): void {
    const { groundPose } = this.table.columns;
    const { position, rotation } = this.state.bodies.columns;
    for (let k = 0; k < 3; k++) groundPose[7 * row + k] = position[3 * ground + k];
    for (let k = 0; k < 4; k++) groundPose[7 * row + 3 + k] = rotation[4 * ground + k];
  }
}
