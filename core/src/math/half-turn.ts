/** Below this squared angle, the short series here are exact to rounding. */
const SMALL = 1 / 1600;
const MOST_HALVINGS = 64;

/**
 * For a turn by the angle θ with the square `squared`, writes `sin(θ / 2) / θ` and `cos(θ / 2)`: the factor of the
 * rotation vector in its quaternion, and the real part. The angle is halved until it is small, and doubled back.
 *
 * Every line runs for every angle. V8 throws a loop's compiled code away when it first reaches a line that had not run.
 */
export function halfTurn(squared: number, out: Float64Array): void {
  let s = squared / 4;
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
  out[0] = k;
  out[1] = w;
}
