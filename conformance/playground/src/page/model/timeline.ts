import type { Vec3 } from "@trunnion/core";

/** One view at one time. */
export interface Sample {
  /** None if the view had stopped. */
  readonly snapshot?: Uint8Array;
  /** J. */
  readonly energy?: number;
  /** The mean of the steps since the sample before (ms). */
  readonly stepTime?: number;
  /** Where the bodies whose paths are traced were, by id. */
  readonly places: ReadonlyMap<number, Vec3>;
}

export interface Moment {
  readonly time: number;
  /** One for each view. */
  readonly samples: Sample[];
}

/** Past either, the past is kept at wider intervals. */
export const TIMELINE_LIMITS = { moments: 2000, bytes: 256e6 };

const sizeOf = ({ samples }: Moment): number => samples.reduce((sum, { snapshot }) => sum + (snapshot?.length ?? 0), 0);

/** The moments that can be gone back to, in order. It always reaches back to the start. */
export class Timeline {
  moments: Moment[] = [];

  constructor(private readonly limits = TIMELINE_LIMITS) {}

  get end(): number {
    return this.moments.at(-1)?.time ?? 0;
  }

  /** Adds a moment in place of all those that are not before it. */
  record(moment: Moment): void {
    while (this.moments.length > 0 && this.end >= moment.time) this.moments.pop();
    this.moments.push(moment);
    while (this.moments.length > 2 && this.isFull()) this.thin();
  }

  /** Forgets what came after a time. */
  cut(time: number): void {
    while (this.moments.length > 1 && this.end > time) this.moments.pop();
  }

  /** The place in `moments` of the one nearest to a time. */
  nearest(time: number): number {
    const gap = (index: number): number => Math.abs(this.moments[index].time - time);
    return this.moments.reduce((best, _, index) => (gap(index) < gap(best) ? index : best), 0);
  }

  private isFull(): boolean {
    const { moments, limits } = this;
    return moments.length > limits.moments || moments.reduce((sum, moment) => sum + sizeOf(moment), 0) > limits.bytes;
  }

  /** Drops the moment that leaves the least gap for its age, so that the recent past stays the densest. */
  private thin(): void {
    const { moments, end } = this;
    const loss = (at: number): number =>
      (moments[at + 1].time - moments[at - 1].time) / Math.sqrt(end - moments[at].time);
    let least = 1;
    for (let at = 2; at + 1 < moments.length; at++) if (loss(at) < loss(least)) least = at;
    moments.splice(least, 1);
  }
}
