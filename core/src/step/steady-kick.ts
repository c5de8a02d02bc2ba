import type { Integrator, Motion } from "../slots/integrator.js";

/** The coordinates of so many movers stay in the processor's first cache while an integrator works on them. */
const BLOCK = 6 * 128;

/** Writes a constant acceleration, less damping if there are `rates`: one for every three coordinates. */
export function accelerateSteadily(
  out: Float64Array,
  constant: Float64Array,
  rates: Float64Array | undefined,
  velocity: Float64Array,
): void {
  if (!rates) {
    out.set(constant);
    return;
  }
  for (let vector = 0, i = 0, end = rates.length; vector < end; vector++, i += 3) {
    const rate = rates[vector];
    out[i] = constant[i] - rate * velocity[i];
    out[i + 1] = constant[i + 1] - rate * velocity[i + 1];
    out[i + 2] = constant[i + 2] - rate * velocity[i + 2];
  }
}

class SteadyMotion implements Motion {
  constructor(
    readonly position: Float64Array,
    readonly velocity: Float64Array,
    readonly acceleration: Float64Array,
    readonly rates: Float64Array | undefined,
  ) {}

  accelerate(out: Float64Array): void {
    accelerateSteadily(out, this.acceleration, this.rates, this.velocity);
  }
}

/**
 * A kick under constant accelerations and damping, as in most steps. The integrator then gets the constrained
 * movers a block at a time, with positions to throw away, which spares it most of its trips to memory.
 */
export class SteadyKick {
  private readonly discarded = new Float64Array(BLOCK);
  /** The whole blocks of `velocity` and `acceleration` that have been needed so far. */
  private readonly blocks: SteadyMotion[] = [];
  private readonly motions: SteadyMotion[] = [];
  private free: SteadyMotion | undefined;
  private velocity: Float64Array | undefined;
  private acceleration: Float64Array | undefined;
  private rates: Float64Array | undefined;
  private constrained = 0;

  /** `acceleration` has six numbers for each moving body and `rates` two, each from the start of its buffer. */
  view(
    position: Float64Array,
    velocity: Float64Array,
    acceleration: Float64Array,
    rates: Float64Array | undefined,
    constrained: number,
  ): void {
    const isAlike = velocity === this.velocity && acceleration === this.acceleration && rates === this.rates;
    if (isAlike && constrained === this.constrained) return;
    const { blocks, motions } = this;
    const hasMoved = acceleration.buffer !== this.acceleration?.buffer || rates?.buffer !== this.rates?.buffer;
    if (hasMoved || velocity !== this.velocity) blocks.length = 0;
    this.velocity = velocity;
    this.acceleration = acceleration;
    this.rates = rates;
    this.constrained = constrained;
    const part = (positions: Float64Array, from: number, to: number): SteadyMotion =>
      new SteadyMotion(
        positions,
        velocity.subarray(from, to),
        acceleration.subarray(from, to),
        rates?.subarray(from / 3, to / 3),
      );
    const end = 6 * constrained;
    motions.length = 0;
    let at = 0;
    for (; at + BLOCK <= end; at += BLOCK) {
      blocks[motions.length] ??= part(this.discarded, at, at + BLOCK);
      motions.push(blocks[motions.length]);
    }
    if (at < end) motions.push(part(this.discarded.subarray(0, end - at), at, end));
    const { length } = acceleration;
    this.free = length > end ? part(position.subarray(end, length), end, length) : undefined;
  }

  run(integrator: Integrator, h: number): void {
    const { motions } = this;
    for (let i = 0; i < motions.length; i++) {
      motions[i].position.fill(0);
      integrator.advance(motions[i], h);
    }
    if (this.free) integrator.advance(this.free, h);
  }
}
