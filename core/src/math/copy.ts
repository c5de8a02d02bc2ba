// V8 does not unroll a loop, and a short one costs twice what its turns do.

export function copyFour(from: Float64Array, at: number, to: Float64Array, toAt: number): void {
  to[toAt] = from[at];
  to[toAt + 1] = from[at + 1];
  to[toAt + 2] = from[at + 2];
  to[toAt + 3] = from[at + 3];
}

export function copySix(from: Float64Array, at: number, to: Float64Array, toAt: number): void {
  copyFour(from, at, to, toAt);
  to[toAt + 4] = from[at + 4];
  to[toAt + 5] = from[at + 5];
}
