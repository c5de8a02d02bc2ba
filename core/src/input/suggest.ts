import { closest, distance } from "fastest-levenshtein";

const LONGEST_QUOTE = 60;
const MOST_CANDIDATES = 5000;
/** A name that is more edits than this from any known one is no slip of the finger. */
const MOST_SLIPS = 2;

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
  const typed = name.slice(0, LONGEST_QUOTE).toLowerCase();
  const nearest = closest(typed, folded);
  // Other engines' `linearVelocity` is `velocity`, though `angularVelocity` is spelt more like it.
  const isLastWord = (each: string): boolean => name.endsWith(each.charAt(0).toUpperCase() + each.slice(1));
  const ending = distance(typed, nearest) > MOST_SLIPS ? names.find(isLastWord) : undefined;
  return `; did you mean ${quote(ending ?? names[folded.indexOf(nearest)])}?`;
}
