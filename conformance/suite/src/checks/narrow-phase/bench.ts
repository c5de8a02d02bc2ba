import {
  type BodyDescription,
  DYNAMICS,
  defineSolver,
  MANIFOLD_STRIDE,
  NONE,
  quat,
  STATE,
  type State,
  type Vec3,
  vec3,
  type World,
} from "@trunnion/core";
import { demand, type Trial } from "../../check.js";
import { distance, sceneOf, ZERO } from "../../scenes.js";
import type { Placed } from "./oracle.js";

/** A contact point, in world space. Its normal goes from the first shape that was given to the second. */
export interface Point {
  readonly position: Vec3;
  readonly normal: Vec3;
  readonly separation: number;
  readonly feature: number;
  /** Its place in the columns of `manifolds` that have a number for each point. */
  readonly at: number;
}

/** Lets every body keep its velocity, so that a pair goes where a check sends it. */
const coasting = defineSolver({
  name: "coasting",
  useFactory(services) {
    const dynamics = services.resolve(DYNAMICS);
    return {
      solve(dt) {
        dynamics.advance(dt, { addForces() {} });
        dynamics.turn(dt);
      },
    };
  },
});

function bodyOf({ shape, position, rotation }: Placed, trigger = false): BodyDescription {
  const isGround = shape.type === "plane" || shape.type === "heightfield";
  const mass = { mass: 1, centerOfMass: ZERO, inertia: [1, 1, 1, 0, 0, 0] };
  return { ...(isGround ? { type: "static" } : mass), position, rotation, colliders: [{ shape, trigger }] };
}

export const deepest = (points: readonly Point[]): Point | undefined =>
  points.reduce<Point | undefined>((best, p) => (best && best.separation <= p.separation ? best : p), undefined);

/** Puts one pair at a time before a narrow phase, and reads what it writes. */
export class Bench {
  readonly world: World;
  readonly state: State;
  private readonly config: unknown;

  constructor(private readonly trial: Trial) {
    this.world = trial.load(sceneOf([], { gravity: ZERO }));
    this.config = (trial.case as { config: unknown }).config;
    this.world.configure({ solver: coasting });
    this.state = this.world.service(STATE);
  }

  /** Replaces the pair. `motion` is added to the description of b. */
  set(a: Placed, b: Placed, motion: BodyDescription = {}, trigger = false): void {
    const bodies = [bodyOf(a, trigger), { ...bodyOf(b), ...motion }];
    this.trial.case = { ...sceneOf(bodies, { gravity: ZERO }), config: this.config };
    // The row that was freed last is taken first, so in this order the first shape is always side a.
    for (const body of [...this.world.bodies].reverse()) this.world.removeBody(body);
    for (const body of bodies) this.world.addBody(body);
  }

  /** The row of the pair's contact, or `NONE`. */
  get contact(): number {
    const { activeContacts } = this.state;
    return activeContacts.count > 0 ? activeContacts.columns.row[0] : NONE;
  }

  /** Takes a step, and gives the points of the poses from which it started. */
  step(): Point[] {
    const centers = this.world.bodies.map((body) =>
      vec3.add(body.position, quat.rotate(body.rotation, body.centerOfMass)),
    );
    this.world.step();
    const { contact, state } = this;
    if (contact === NONE) return [];
    const contacts = state.contacts.columns;
    const isInOrder = state.bodies.columns.id[contacts.bodyA[contact]] === this.world.bodies[0].id;
    const [centerA, centerB] = isInOrder ? centers : centers.reverse();
    const { normal, pointCount, armA, armB, separation, feature, next } = state.manifolds.columns;
    const points: Point[] = [];
    for (let row = contacts.manifold[contact]; row !== NONE; row = next[row * MANIFOLD_STRIDE]) {
      const at = row * MANIFOLD_STRIDE;
      for (let k = 0; k < pointCount[at]; k++) {
        const [fromA, fromB] = [vec3.read(armA, at + 3 * k), vec3.read(armB, at + 3 * k)];
        const [onA, onB] = [vec3.add(centerA, fromA), vec3.add(centerB, fromB)];
        const direction = vec3.scale(vec3.read(normal, at), isInOrder ? 1 : -1);
        demand(Math.abs(vec3.length(direction) - 1) < 1e-4, `the normal ${direction} is no unit vector`);
        demand(distance(onA, onB) < 0.005, `armA and armB lead to different points: ${onA} and ${onB}`);
        // Arms are 32-bit, so the shorter is the more exact.
        const position = vec3.length(fromA) < vec3.length(fromB) ? onA : onB;
        points.push({
          position,
          normal: direction,
          separation: separation[at + k],
          feature: feature[at + k],
          at: at + k,
        });
      }
    }
    const least = deepest(points)?.separation ?? Infinity;
    const stated = contacts.separation[contact];
    demand(stated === least || Math.abs(stated - least) < 1e-6, `the contact's separation is ${stated}, not ${least}`);
    return points;
  }

  collide(a: Placed, b: Placed): Point[] {
    this.set(a, b);
    return this.step();
  }

  /** The deepest point of a pair that must have one. */
  touch(a: Placed, b: Placed): Point {
    const point = deepest(this.collide(a, b));
    demand(point, `it gives no point for a ${a.shape.type} and a ${b.shape.type}`);
    return point;
  }
}
