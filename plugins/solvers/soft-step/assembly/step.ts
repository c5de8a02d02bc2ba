// What the calls of one step share. It lies at the start of `workspace`, before the bodies.

import { splat } from "@trunnion/simd/lanes";
import { after, resetTemporaries } from "@trunnion/simd/temporaries";
import { bundles, LINE_BYTES, schedule, temporaries, workspace } from "layout";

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

/**
 * Two springs of one stiffness. As a `Softness` it is that of a contact at rest, which is the more heavily damped: sweeps
 * take long to cross a tall pile, and a push that comes sooner than that makes the whole pile heave for good.
 */
@unmanaged
export class ContactSoftness extends Softness {
  deepBias: v128;
  deepScale: v128;
  /** The most negative gap of a contact at rest, but for what `Contact.give` allows. */
  restingGap: v128;
  /** How far a steady impulse compresses the spring, for each m/s that it would give the point (s). */
  sag: v128;

  tuneBoth(step: Step, cycles: f32, restingDamping: f32, deepDamping: f32, restingDepth: f32): void {
    const phase: f32 = 2 * Mathf.PI * cycles;
    this.tune(cycles, restingDamping, step.rate);
    this.deep.tune(cycles, deepDamping, step.rate);
    this.restingGap = splat(-restingDepth);
    this.sag = step.h / splat(phase * phase);
  }

  /** For a greater overlap, which should not linger. */
  @inline get deep(): Softness {
    return after<Softness, Softness>(this);
  }
}

/** Where this thread's temporaries start. */
let floor: usize = 0;

@unmanaged
export class Step {
  /** Movers below this are dynamic and have a constraint. */
  constrained: i32;
  /** Movers from this on are at rest. */
  moving: i32;
  /** The place in `queue` of the first gear. */
  firstGear: i32;
  /** The number of the first bundle of joints, which follows those of contacts. */
  firstJoint: i32;
  /** The rows of `bundles` that the step needs. */
  bundleLines: i32;
  substeps: i32;
  /** Whether the solver kicks and turns the constrained movers itself. */
  isDelegated: bool;
  /** The share of a kick that a bounce reflects. */
  lead: f32;
  impactRounds: i32;
  leanTolerance: f32;
  /** Where the gears start and end in `bundles`. */
  gears: usize;
  end: usize;
  /** The substep (s). */
  h: v128;
  /** 1 / h. */
  rate: v128;
  // V8 builds a constant vector anew at each use, but loads these in one step.
  one: v128;
  /** The most negative bias. */
  fastestPush: v128;

  @inline get pairSoftness(): ContactSoftness {
    return after<Step, ContactSoftness>(this);
  }
  @inline get anchorSoftness(): ContactSoftness {
    return after<ContactSoftness, ContactSoftness>(this.pairSoftness);
  }
  @inline get jointSoftness(): Softness {
    return after<ContactSoftness, Softness>(this.anchorSoftness);
  }

  @inline contactSoftness(anchored: bool): ContactSoftness {
    return anchored ? this.anchorSoftness : this.pairSoftness;
  }

  /** The address of a bundle. */
  @inline bundle(index: i32): usize {
    return bundles.lineAt(0) + <usize>schedule.offset(index);
  }

  /** Gives up all temporaries. */
  @inline reset(): void {
    resetTemporaries(floor);
  }
}

/** The bytes of `workspace` before the bodies. */
export const HEADER_BYTES: usize =
  (offsetof<Step>() + 2 * offsetof<ContactSoftness>() + offsetof<Softness>() + LINE_BYTES - 1) & -LINE_BYTES;

/** Starts a call from outside. */
/* @inline */ export function enter(thread: i32): Step {
  floor = temporaries.bytesAt(thread);
  resetTemporaries(floor);
  return changetype<Step>(workspace.lineAt(0));
}
