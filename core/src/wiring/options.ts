import * as v from "valibot";
import { token } from "../di.js";
import { fields, parse } from "../input/schema.js";

/** One option of a plugin, as plain data that feeds validation, listings and controls. */
export type Option = { readonly description: string } & (
  | { readonly default: number; readonly min: number; readonly max: number; readonly integer?: boolean }
  | { readonly default: boolean }
  | { readonly default: string; readonly choices: readonly string[] }
);

/** The options of a plugin, by name. */
export type OptionSchema = Readonly<Record<string, Option>>;

/** The values that a schema of options gives, as in `OptionValues<typeof options>`. */
export type OptionValues<S extends OptionSchema = OptionSchema> = {
  readonly [Name in keyof S]: S[Name] extends { readonly choices: readonly (infer Choice)[] }
    ? Choice
    : S[Name]["default"] extends number
      ? number
      : S[Name]["default"] extends boolean
        ? boolean
        : S[Name]["default"];
};

/** The checked options of the plugin that asks, with defaults filled in. */
export const OPTIONS = token<OptionValues>("options");

function schemaOf(option: Option): v.GenericSchema {
  if ("choices" in option) return v.picklist(option.choices);
  if (typeof option.default === "boolean") return v.boolean();
  const { min = -Number.MAX_VALUE, max = Number.MAX_VALUE, integer } = option as Extract<Option, { default: number }>;
  return integer ? fields.integer(min, max) : fields.between(min, max);
}

export function parseOptions(schema: OptionSchema, given: unknown, path: string): OptionValues {
  const entries = Object.entries(schema).map(([name, option]) => [name, v.optional(schemaOf(option), option.default)]);
  return parse(v.strictObject(Object.fromEntries(entries)), given, path) as OptionValues;
}
