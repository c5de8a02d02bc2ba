/** The product of six numbers from `a[i]` on and six from `b[j]` on. */
export function dot6(a: Float64Array, i: number, b: Float64Array, j: number): number {
  return (
    a[i] * b[j] +
    a[i + 1] * b[j + 1] +
    a[i + 2] * b[j + 2] +
    a[i + 3] * b[j + 3] +
    a[i + 4] * b[j + 4] +
    a[i + 5] * b[j + 5]
  );
}
