import { quote, TrunnionError } from "@trunnion/core";

/** Reads a flag's number. A fraction such as `1/240` is the natural way to write a time step. */
export function readFlagNumber(text: string, flag: string): number {
  const [numerator, denominator = 1, ...rest] = text.split("/").map((part) => (part.trim() ? Number(part) : NaN));
  const value = numerator / denominator;
  if (rest.length === 0 && Number.isFinite(value)) return value;
  throw new TrunnionError("invalid-value", flag, `expected a number, got ${quote(text)}`);
}

/** Gathers the values of a flag that may be repeated. */
export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}
