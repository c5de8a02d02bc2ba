// The transcendental functions of `Math` differ between JavaScript engines in their last bits. These are built from
// arithmetic and square roots, which IEEE 754 fixes, and are within a few units in the last place.

/** π/2 in two parts. The first has 33 bits, so its product with a count of quarter turns is exact (Cody and Waite). */
const QUARTER_TURN_HIGH = 1.5707963267341256;
const QUARTER_TURN_LOW = 6.077100506506192e-11;

/** Taylor series, for |x| ≤ π/4. */
function sineSeries(x: number): number {
  const s = x * x;
  const tail = 1 / 362880 + s * (-1 / 39916800 + s * (1 / 6227020800 - s * (1 / 1307674368000)));
  return x + x * s * (-1 / 6 + s * (1 / 120 + s * (-1 / 5040 + s * tail)));
}

function cosineSeries(x: number): number {
  const s = x * x;
  const tail = -1 / 3628800 + s * (1 / 479001600 + s * (-1 / 87178291200 + s * (1 / 20922789888000)));
  return 1 + s * (-1 / 2 + s * (1 / 24 + s * (-1 / 720 + s * (1 / 40320 + s * tail))));
}

function sineAfter(x: number, extraQuarters: number): number {
  const quarters = Math.round(x * (2 / Math.PI));
  const rest = x - quarters * QUARTER_TURN_HIGH - quarters * QUARTER_TURN_LOW;
  const quadrant = (quarters + extraQuarters) & 3;
  const value = quadrant & 1 ? cosineSeries(rest) : sineSeries(rest);
  return quadrant & 2 ? -value : value;
}

/** The sine, with the same bits on every JavaScript engine. */
export function sin(x: number): number {
  return sineAfter(x, 0);
}

/** The cosine, with the same bits on every JavaScript engine. */
export function cos(x: number): number {
  return sineAfter(x, 1);
}

/** The Taylor series, for |x| ≤ 1/16. */
function arctangentSeries(x: number): number {
  const s = x * x;
  return x + x * s * (-1 / 3 + s * (1 / 5) + s * s * (-1 / 7 + s * (1 / 9) + s * s * (-1 / 11 + s * (1 / 13))));
}

/** The arctangents of 0, 1/8 and so on up to 1. Halving an angle four times brings it within reach of the series. */
const EIGHTHS = Float64Array.from({ length: 9 }, (_, eighths) => {
  let t = eighths / 8;
  for (let i = 0; i < 4; i++) t /= 1 + Math.sqrt(1 + t * t);
  return 16 * arctangentSeries(t);
});

/** For 0 ≤ t ≤ 1, from the nearest eighth. */
function arctangent(t: number): number {
  const eighths = (8 * t + 0.5) | 0;
  return EIGHTHS[eighths] + arctangentSeries((8 * t - eighths) / (8 + t * eighths));
}

/** The angle of the point (x, y), from -π to π, with the same bits on every JavaScript engine. */
export function atan2(y: number, x: number): number {
  const across = Math.abs(x);
  const up = Math.abs(y);
  if (up === 0) return x < 0 ? Math.PI : 0;
  const least = arctangent(up <= across ? up / across : across / up);
  const acute = up <= across ? least : Math.PI / 2 - least;
  const angle = x < 0 ? Math.PI - acute : acute;
  return y < 0 ? -angle : angle;
}
