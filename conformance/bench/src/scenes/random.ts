import { type Quat, quat, type Vec3, vec3 } from "@trunnion/core";

/** A linear congruential generator: the same seed always gives the same scene. */
export class Random {
  constructor(private state: number) {}

  between(low: number, high: number): number {
    this.state = (Math.imul(this.state, 1_664_525) + 1_013_904_223) >>> 0;
    return low + (high - low) * (this.state / 2 ** 32);
  }

  /** A point of the cube from `-reach` to `reach`. */
  within(reach: number): Vec3 {
    return [this.between(-reach, reach), this.between(-reach, reach), this.between(-reach, reach)];
  }

  direction(): Vec3 {
    return vec3.unit(this.inBall(3));
  }

  rotation(): Quat {
    return quat.unit(this.inBall(4));
  }

  private inBall(dimensions: number): number[] {
    for (;;) {
      const point = Array.from({ length: dimensions }, () => this.between(-1, 1));
      const norm = Math.hypot(...point);
      if (norm > 0.1 && norm <= 1) return point;
    }
  }
}
