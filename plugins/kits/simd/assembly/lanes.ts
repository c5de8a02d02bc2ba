// Operations on the four f32 lanes of a v128. The build gives v128 the operators + - * / < > <= >=.

/* @inline */ export function splat(x: f32): v128 {
  return f32x4.splat(x);
}

/** `pmax` is one instruction where `max` is several, as it need not order NaNs and zeros. */
/* @inline */ export function max4(a: v128, b: v128): v128 {
  return f32x4.pmax(a, b);
}

/* @inline */ export function min4(a: v128, b: v128): v128 {
  return f32x4.pmin(a, b);
}

/* @inline */ export function choose(mask: v128, yes: v128, no: v128): v128 {
  return v128.bitselect(yes, no, mask);
}

/** The four doubles from `address` on, rounded to f32. */
/* @inline */ export function loadDoubles(address: usize): v128 {
  const low = f32x4.demote_f64x2_zero(v128.load(address));
  const high = f32x4.demote_f64x2_zero(v128.load(address, 16));
  return v128.shuffle<f32>(low, high, 0, 1, 4, 5);
}

/** `a - b` for the four doubles at each address. Subtracting before rounding keeps it exact far from the origin. */
/* @inline */ export function subtractDoubles(a: usize, b: usize): v128 {
  const low = f32x4.demote_f64x2_zero(f64x2.sub(v128.load(a), v128.load(b)));
  const high = f32x4.demote_f64x2_zero(f64x2.sub(v128.load(a, 16), v128.load(b, 16)));
  return v128.shuffle<f32>(low, high, 0, 1, 4, 5);
}
