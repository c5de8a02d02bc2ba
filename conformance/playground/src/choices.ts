import { type Config, SLOTS } from "@trunnion/core";

/**
 * What a view changes of its scene, keyed as `--set` is: `preset`, `solver`, `solver.iterations`, `dt`, or a field of
 * every object of a type, such as `cloth.method`.
 */
export type Choices = Readonly<Record<string, unknown>>;

const isSlot = (name: string): boolean => (SLOTS as readonly string[]).includes(name);

/** Whether a key is for objects, and not for the config. */
export const isFieldKey = (key: string): boolean => key.includes(".") && !isSlot(key.split(".")[0]);

/** The choices that come to a config whose plugins are given by name. */
export function choicesOf({ plugins: _, ...config }: Config): Choices {
  const entries = Object.entries(config).flatMap(([key, value]) =>
    isSlot(key) && typeof value === "object"
      ? Object.entries(value).map(([option, given]) => [option === "use" ? key : `${key}.${option}`, given])
      : [[key, value]],
  );
  return Object.fromEntries(entries);
}

/** The config that choices come to. */
export function configOf(choices: Choices): Config {
  const config = new Map<string, unknown>();
  for (const [key, value] of Object.entries(choices)) {
    if (isFieldKey(key)) continue;
    const [name, option = "use"] = key.split(".");
    config.set(name, isSlot(name) ? { ...(config.get(name) as object), [option]: value } : value);
  }
  return Object.fromEntries(config);
}

/** Adds a choice, and drops those that `world.configure` resets when it is given that one. */
export function withChoice(choices: Choices, key: string, value: unknown): Choices {
  const isReset = (other: string): boolean => {
    const [name] = other.split(".");
    if (other === "substeps") return key === "preset" || key === "solver";
    return isSlot(name) && (key === "preset" || key === name);
  };
  return { ...Object.fromEntries(Object.entries(choices).filter(([other]) => !isReset(other))), [key]: value };
}
