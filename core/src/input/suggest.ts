import { closest } from "fastest-levenshtein";

const LONGEST_QUOTE = 60;
const MOST_CANDIDATES = 5000;

/** A user's value, short enough for a message. */
export function quote(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, LONGEST_QUOTE));
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return `a list of ${(value as unknown[]).length}`;
  if (typeof value === "function") return "a function";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

/** The end of a message that offers the known name nearest to a mistyped one. */
export function suggest(name: unknown, known: Iterable<string>): string {
  const names = [...known].slice(0, MOST_CANDIDATES);
  if (typeof name !== "string" || names.length === 0) return "";
  const folded = names.map((each) => each.toLowerCase());
  const nearest = closest(name.slice(0, LONGEST_QUOTE).toLowerCase(), folded);
  return `; did you mean ${quote(names[folded.indexOf(nearest)])}?`;
}
