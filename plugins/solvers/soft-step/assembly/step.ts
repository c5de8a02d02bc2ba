// What the calls of one step share. It lies at the start of `workspace`, before the temporaries and the bodies.

import { splat } from "@trunnion/simd/lanes";
import { after, resetTemporaries } from "@trunnion/simd/temporaries";
import { LINE_BYTES, workspace } from "layout";

/** The most that a bundle needs is under half of this. The buckets of the sort borrow it. */
const TEMPORARY_BYTES: usize = 16384;

/** A rigid constraint made into a damped spring. Its impulse becomes `scale (λ - m (v + bias x))`. */
@unmanaged
export class Softness {
  /** The share of an error that is pushed out in a second. */
  bias: v128;
  scale: v128;

  /** `cycles` is the spring's natural frequency, in cycles per substep. */
  tune(cycles: f32, dampingRatio: f32, rate: v128): void {
    const phase: f32 = 2 * Mathf.PI * cycles;
    const drag: f32 = 2 * dampingRatio + phase;
    this.bias = splat(phase / drag) * rate;
    this.scale = splat((phase * drag) / (1 + phase * drag));
  }
}

@unmanaged
export class Step {
  /** Movers below this are dynamic and have a constraint. */
  constrained: i32;
  /** Movers from this on are at rest. */
  moving: i32;
  /** The length of the list `marks.jointed`. */
  jointedCount: i32;
  /** The place in `queue` of the first gear. */
  firstGear: i32;
  /** The contact bundles that have restitution. */
  bouncyCount: i32;
  impactRounds: i32;
  /** The share of a kick that a bounce reflects. */
  lead: f32;
  /** Where the bundles of each kind start, which is where those of the kind before end. */
  contacts: usize;
  joints: usize;
  gears: usize;
  end: usize;
  /** The last bundle of joints, or 0. */
  lastJoint: usize;
  /** The substep (s). */
  h: v128;
  /** 1 / h. */
  rate: v128;

  @inline get pairSoftness(): Softness {
    return after<Step, Softness>(this);
  }
  @inline get anchorSoftness(): Softness {
    return after<Softness, Softness>(this.pairSoftness);
  }
  @inline get jointSoftness(): Softness {
    return after<Softness, Softness>(this.anchorSoftness);
  }
  @inline get temporaries(): usize {
    return changetype<usize>(this) + STEP_BYTES;
  }

  /** Gives up all temporaries. */
  @inline reset(): void {
    resetTemporaries(this.temporaries);
  }
}

const STEP_BYTES: usize = (offsetof<Step>() + 3 * offsetof<Softness>() + LINE_BYTES - 1) & -LINE_BYTES;

/** The bytes of `workspace` before the bodies. */
export const HEADER_BYTES: usize = STEP_BYTES + TEMPORARY_BYTES;

/* @inline */ export function currentStep(): Step {
  return changetype<Step>(workspace.lineAt(0));
}
