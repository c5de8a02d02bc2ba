/** Below this squared angle, the short series here are exact to rounding. */
const SMALL = 1 / 1600;
const MOST_HALVINGS = 64;

/**
 * For a turn by the angle θ whose square is `half[0]`, writes `sin(θ / 2) / θ` and `cos(θ / 2)` to `half`: the factor of
 * the rotation vector in its quaternion, and the real part. The angle is halved until it is small, and doubled back.
 * As an argument the square would be boxed, whenever V8 chose not to inline the call.
 *
 * Every line runs for every angle. V8 throws a loop's compiled code away when it first reaches a line that had not run.
 */
export function halfTurn(half: Float64Array): void {
  let s = half[0] / 4;
  let halvings = 0;
  do s /= 4;
  while (++halvings < MOST_HALVINGS && s > SMALL);
  let k = 1 / 2 - s * (1 / 12) + s * s * (1 / 240 - s * (1 / 10080));
  let w = 1 - s / 2 + s * s * (1 / 24 - s * (1 / 720));
  do {
    const doubled = 1 - 8 * s * (k * k);
    k *= w;
    w = doubled;
    s *= 4;
  } while (--halvings > 0);
  half[0] = k;
  half[1] = w;
}
