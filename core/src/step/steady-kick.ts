import type { Integrator, Motion } from "../slots/integrator.js";

/** The coordinates of so many movers stay in the processor's first cache while an integrator works on them. */
const BLOCK = 128;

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

type Cutter = (begin: number, end: number) => SteadyMotion;

/** Cuts a range of movers at the multiples of `BLOCK`, and keeps the motions, so that a steady step makes few new ones. */
class Blocks {
  private readonly whole: (SteadyMotion | undefined)[] = [];
  private readonly motions: SteadyMotion[] = [];
  private begin = 0;
  private end = 0;

  constructor(private readonly cut: Cutter) {}

  forget(): void {
    this.whole.length = this.motions.length = this.begin = this.end = 0;
  }

  of(begin: number, end: number): readonly SteadyMotion[] {
    const { whole, motions } = this;
    if (begin === this.begin && end === this.end) return motions;
    this.begin = begin;
    this.end = end;
    let count = 0;
    for (let from = begin, block = Math.floor(begin / BLOCK); from < end; from = ++block * BLOCK) {
      const to = Math.min((block + 1) * BLOCK, end);
      if (to - from === BLOCK) whole[block] ??= this.cut(from, to);
      motions[count++] = to - from === BLOCK ? (whole[block] as SteadyMotion) : this.cut(from, to);
    }
    motions.length = count;
    return motions;
  }
}

/**
 * A kick under constant accelerations and damping, as in most steps. The integrator then gets the movers a block at a time,
 * which spares it most of its trips to memory.
 */
export class SteadyKick {
  private position: Float64Array = new Float64Array(0);
  private velocity: Float64Array = new Float64Array(0);
  private acceleration: Float64Array = new Float64Array(0);
  private rates: Float64Array | undefined;
  private readonly discarded = new Float64Array(6 * BLOCK);
  private readonly held = new Blocks((begin, end) =>
    this.cut(begin, end, this.discarded.subarray(0, 6 * (end - begin))),
  );
  private readonly free = new Blocks((begin, end) => this.cut(begin, end, this.position.subarray(6 * begin, 6 * end)));

  /** `acceleration` has six numbers for each moving body and `rates` two, each from the start of its buffer. */
  view(position: Float64Array, velocity: Float64Array, acceleration: Float64Array, rates?: Float64Array): void {
    if (velocity === this.velocity && acceleration === this.acceleration && rates === this.rates) return;
    const hasMoved = acceleration.buffer !== this.acceleration.buffer || rates?.buffer !== this.rates?.buffer;
    if (hasMoved || velocity !== this.velocity) {
      this.held.forget();
      this.free.forget();
    }
    this.position = position;
    this.velocity = velocity;
    this.acceleration = acceleration;
    this.rates = rates;
  }

  /** Gives the movers `[begin, end)` their new velocities, and leaves them where they are. */
  accelerate(integrator: Integrator, h: number, begin: number, end: number): void {
    const motions = this.held.of(begin, end);
    for (let i = 0; i < motions.length; i++) {
      motions[i].position.fill(0);
      integrator.advance(motions[i], h);
    }
  }

  /** Moves them too. */
  advance(integrator: Integrator, h: number, begin: number, end: number): void {
    const motions = this.free.of(begin, end);
    for (let i = 0; i < motions.length; i++) integrator.advance(motions[i], h);
  }

  private cut(begin: number, end: number, position: Float64Array): SteadyMotion {
    return new SteadyMotion(
      position,
      this.velocity.subarray(6 * begin, 6 * end),
      this.acceleration.subarray(6 * begin, 6 * end),
      this.rates?.subarray(2 * begin, 2 * end),
    );
  }
}
