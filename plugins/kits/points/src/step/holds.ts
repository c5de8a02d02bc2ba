import { rotateInto, type State } from "@trunnion/core";
import type { Store } from "../storage/store.js";
import type { BodyCopies } from "./body-copies.js";
import type { Machine } from "./machine.js";

/** A dragged point weighs this share of its object, so that the constraints bring the rest along. */
const HAND_SHARE = 0.5;
/** The hand closes its distance at this rate (1/s), with no more than this acceleration (m/s²) and speed (m/s). */
const HAND_RATE = 20;
const HAND_ACCELERATION = 200;
const HAND_SPEED = 10;

/** What holds working points from outside: ties to bodies, and the hand that drags. */
export class Holds {
  /** Pairs of an object and the working point that is dragged. */
  private readonly drags: [row: number, point: number][] = [];
  /** For each body, its ties among the working points. */
  private readonly tieCounts = new Map<number, number>();
  private readonly place = new Float64Array(3);

  constructor(
    private readonly machine: Machine,
    private readonly store: Store,
    private readonly state: State,
    private readonly bodies: BodyCopies,
  ) {}

  /** Call it when the points of `rows` have been loaded. May move tables. */
  load(rows: readonly number[]): void {
    const { ties, points } = this.store;
    const { tieCounts } = this;
    let total = 0;
    this.drags.length = 0;
    tieCounts.clear();
    for (const row of rows) {
      const { body } = ties.columns;
      for (let tie = ties.start(row), end = tie + ties.count(row); tie < end; tie++, total++) {
        tieCounts.set(body[tie], (tieCounts.get(body[tie]) ?? 0) + 1);
      }
    }
    this.machine.ties.count = 0;
    this.machine.ties.resize(total);
    let [base, next] = [0, 0];
    for (const row of rows) {
      this.loadDrag(row, base);
      for (let tie = ties.start(row), end = tie + ties.count(row); tie < end; tie++)
        this.loadTie(next++, tie, row, base);
      base += points.count(row);
    }
  }

  /** Steers the dragged points for the next substep. */
  steer(): void {
    const { position, velocity } = this.machine.work.columns;
    const { origin, h } = this.machine.job.columns;
    const { target } = this.store.objects.columns;
    const rate = Math.min(HAND_RATE, 1 / h[0]);
    for (const [row, point] of this.drags) {
      const gap = [0, 1, 2].map((axis) => target[3 * row + axis] - origin[axis] - position[4 * point + axis]);
      const wanted = within(gap, rate, HAND_SPEED).map((speed, axis) => speed - velocity[4 * point + axis]);
      for (const [axis, change] of within(wanted, 1, HAND_ACCELERATION * h[0]).entries()) {
        velocity[4 * point + axis] += change;
      }
    }
  }

  /** Puts an object's tied points exactly where their bodies now have them. */
  snap(row: number): void {
    const { ties, points } = this.store;
    const { point, body, anchor } = ties.columns;
    const { position, rotation } = this.state.bodies.columns;
    const { place } = this;
    for (let tie = ties.start(row), end = tie + ties.count(row); tie < end; tie++) {
      rotateInto(rotation, 4 * body[tie], anchor[3 * tie], anchor[3 * tie + 1], anchor[3 * tie + 2], place, 0);
      const at = 3 * (points.start(row) + point[tie]);
      for (let axis = 0; axis < 3; axis++)
        points.columns.position[at + axis] = position[3 * body[tie] + axis] + place[axis];
    }
  }

  private loadDrag(row: number, base: number): void {
    const index = this.store.objects.columns.dragged[row] - 1;
    const { position } = this.machine.work.columns;
    const at = 4 * (base + index) + 3;
    if (index < 0 || index >= this.store.points.count(row) || position[at] === 0) return;
    position[at] = Math.min(position[at], 1 / (HAND_SHARE * this.store.massOf(row)));
    this.drags.push([row, base + index]);
  }

  private loadTie(index: number, tie: number, row: number, base: number): void {
    const { work, ties } = this.machine;
    const stored = this.store.ties.columns;
    const body = stored.body[tie];
    const copy = this.bodies.of(body);
    const at = ties.layout.stride.arm * index;
    const point = base + stored.point[tie];
    let squaredArm = 0;
    for (let axis = 0; axis < 3; axis++) {
      const arm = stored.anchor[3 * tie + axis] - this.state.bodies.columns.localCenter[3 * body + axis];
      ties.columns.arm[at + axis] = arm;
      squaredArm += arm * arm;
    }
    const own = this.store.points.columns.mass[this.store.points.start(row) + stored.point[tie]];
    const isDynamic = this.bodies.isDynamic(body);
    const sharers = this.tieCounts.get(body) as number;
    const lent = isDynamic ? 1 / (sharers * this.bodies.greatestMobility(body, squaredArm)) : Infinity;
    ties.columns.point[at] = point;
    ties.columns.body[at] = copy;
    ties.columns.lent[at] = lent;
    ties.columns.share[at] = 1 / (1 + own / lent);
    work.columns.position[4 * point + 3] = 1 / (own + lent);
    // A ball that it never leaves keeps it from gathering contacts.
    work.columns.ball[4 * point + 3] = Infinity;
  }
}

/** `vector` times `scale`, but no longer than `most`. */
function within(vector: readonly number[], scale: number, most: number): number[] {
  const length = Math.sqrt(vector.reduce((sum, x) => sum + x * x, 0));
  return vector.map((x) => x * Math.min(scale, most / length));
}
