import { distance } from "fastest-levenshtein";
import * as v from "valibot";
import { pathTo, TrunnionError } from "../errors.js";
import { isRecord } from "./extras.js";
import { parse } from "./schema.js";
import { quote, suggest } from "./suggest.js";

/** A description of which the kernel knows some fields, and a kit or a system the rest. */
export interface Split<Own> {
  readonly own: Own;
  /** Hands the other fields to their checker. A key that it does not know may be a slip for one of the kernel's. */
  rest<T>(check: (others: Record<string, unknown>) => T): T;
}

export function split<E extends v.ObjectEntries>(
  entries: E,
  description: unknown,
  path: string,
): Split<v.InferOutput<v.ObjectSchema<E, undefined>>> {
  if (!isRecord(description)) {
    throw new TrunnionError("invalid-value", path, `expected a description, got ${quote(description)}`);
  }
  const others = Object.fromEntries(Object.entries(description).filter(([key]) => !Object.hasOwn(entries, key)));
  return {
    own: parse(v.object(entries), description, path),
    rest(check) {
      try {
        return check(others);
      } catch (error) {
        if (!(error instanceof TrunnionError) || error.code !== "unknown-key") throw error;
        const key = Object.keys(others).find((other) => pathTo(path, other) === error.path) ?? "";
        const near = Object.keys(entries).filter((known) => distance(known, key) <= key.length / 2);
        const offered = /"([^"]*)"\?$/.exec(error.reason);
        if (offered) near.push(offered[1]);
        throw key ? new TrunnionError(error.code, error.path, `unknown key${suggest(key, near)}`) : error;
      }
    },
  };
}
