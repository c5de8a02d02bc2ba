import type { Integrator, Motion } from "../slots/integrator.js";

/** The coordinates of so many movers stay in the processor's first cache while an integrator works on them. */
const BLOCK = 6 * 128;

class SteadyMotion implements Motion {
  constructor(
    readonly position: Float64Array,
    readonly velocity: Float64Array,
    readonly acceleration: Float64Array,
  ) {}

  accelerate(out: Float64Array): void {
    out.set(this.acceleration);
  }
}

/**
 * A kick under accelerations that depend on no body's state, as in most steps. The integrator then gets the constrained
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
  private constrained = 0;

  /** `acceleration` has six numbers for each moving body, from the start of its buffer. */
  view(position: Float64Array, velocity: Float64Array, acceleration: Float64Array, constrained: number): void {
    if (velocity === this.velocity && acceleration === this.acceleration && constrained === this.constrained) return;
    const { blocks, motions } = this;
    if (velocity !== this.velocity || acceleration.buffer !== this.acceleration?.buffer) blocks.length = 0;
    this.velocity = velocity;
    this.acceleration = acceleration;
    this.constrained = constrained;
    const part = (positions: Float64Array, from: number, to: number): SteadyMotion =>
      new SteadyMotion(positions, velocity.subarray(from, to), acceleration.subarray(from, to));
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
