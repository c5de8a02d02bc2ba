import { fields, parse, quote, TrunnionError } from "@trunnion/core";

/** Reads a flag's number. A fraction such as `1/240` is the natural way to write a time step. */
export function readFlagNumber(text: string, flag: string): number {
  const [numerator, denominator = 1, ...rest] = text.split("/").map((part) => (part.trim() ? Number(part) : NaN));
  const value = numerator / denominator;
  if (rest.length === 0 && Number.isFinite(value)) return value;
  throw new TrunnionError("invalid-value", flag, `expected a number, got ${quote(text)}`);
}

/** Reads the value of `--seconds`. */
export function readSeconds(text: string, longest: number): number {
  return parse(fields.between(0, Math.floor(longest)), readFlagNumber(text, "--seconds"), "--seconds");
}

/** Gathers the values of a flag that may be repeated. */
export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}
