import { Vector } from "@trunnion/collision";

/** Rounding may leave a way this far into a plane, as a share of its length. */
const GRAZING = 1e-7;

/** The planes that the character is sliding on. No more than three can hold it at once. */
export class Cone {
  private readonly normals = [new Vector(), new Vector(), new Vector(), new Vector()];
  private count = 0;
  private readonly crease = new Vector();
  private readonly trial = new Vector();
  private readonly best = new Vector();

  clear(): void {
    this.count = 0;
  }

  /** `normal` is a unit vector. A fourth plane takes the place of the oldest. */
  add(normal: Vector): void {
    const { normals } = this;
    if (this.count === 3) for (let i = 0; i < 2; i++) normals[i].copy(normals[i + 1]);
    else this.count++;
    normals[this.count - 1].copy(normal);
  }

  /**
   * Writes the nearest vector to `wish` that goes into no plane: `wish`, or along a plane, or along a crease, or zero.
   * Projecting the wish itself, and not the last slide, is what keeps the character still in a corner of any angle.
   */
  project(wish: Vector, out: Vector): Vector {
    const { normals, count, crease, trial } = this;
    const slack = GRAZING * wish.length();
    this.best.set(0, 0, 0);
    this.offer(wish, slack);
    for (let i = 0; i < count; i++) {
      this.offer(trial.along(wish, normals[i], -wish.dot(normals[i])), slack);
      for (let j = 0; j < i; j++) {
        const squared = crease.cross(normals[i], normals[j]).dot(crease);
        if (squared > 1e-12) this.offer(trial.scaled(crease, wish.dot(crease) / squared), slack);
      }
    }
    return out.copy(this.best);
  }

  /** Of projections of one vector on subspaces, the longest is the nearest to it. */
  private offer(way: Vector, slack: number): void {
    for (let i = 0; i < this.count; i++) if (way.dot(this.normals[i]) < -slack) return;
    if (way.dot(way) > this.best.dot(this.best)) this.best.copy(way);
  }
}
