import { type Option, type Plugin, SLOTS, type World } from "@trunnion/core";
import { presets } from "@trunnion/standard";

/** One control of the panel. */
export interface Field extends Partial<Pick<Extract<Option, { default: number }>, "min" | "max" | "integer">> {
  /** As in a view's choices. */
  readonly key: string;
  readonly label: string;
  readonly value: unknown;
  readonly description?: string;
  /** The values that it may have, or those values by their labels. */
  readonly choices?: readonly string[] | Readonly<Record<string, number>>;
}

export interface Section {
  readonly title: string;
  readonly fields: readonly Field[];
}

const RATES = [15, 30, 60, 120, 240, 480, 1000];
const MOST_SUBSTEPS = 64;
/** The solver comes first, as it is what is swapped most. */
const SLOT_ORDER = ["solver", ...SLOTS.filter((slot) => slot !== "solver")] as const;

const wordsOf = (name: string): string => name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);

function worldSection({ config }: World): Section {
  const { preset = "", substeps, dt, sleep } = config;
  const steps = Object.fromEntries([...RATES, 1 / dt].map((rate) => [`1/${Number(rate.toPrecision(5))} s`, 1 / rate]));
  return {
    title: "world",
    fields: [
      {
        key: "preset",
        label: "preset",
        value: preset,
        choices: Object.keys(presets),
        description: "Resets every slot.",
      },
      { key: "dt", label: "step", value: 1 / (1 / dt), choices: steps },
      {
        key: "substeps",
        label: "substeps",
        value: substeps,
        min: 1,
        max: Math.max(MOST_SUBSTEPS, substeps),
        integer: true,
      },
      { key: "sleep", label: "sleep", value: sleep, description: "Whether bodies at rest fall asleep." },
    ],
  };
}

function slotSections({ config }: World, plugins: readonly Plugin[]): Section[] {
  const fields = SLOT_ORDER.flatMap((slot): Field[] => {
    const { use, ...values } = config[slot];
    const candidates = plugins.filter((plugin) => plugin.slot === slot);
    const { description, options = {} } = candidates.find(({ name }) => name === use) ?? {};
    const own = Object.entries(options).map(([name, option]) => ({
      ...option,
      key: `${slot}.${name}`,
      label: wordsOf(name),
      value: values[name],
    }));
    return [
      { key: slot, label: wordsOf(slot), value: use, description, choices: candidates.map(({ name }) => name) },
      ...own,
    ];
  });
  return [{ title: "plugins", fields }];
}

/** So much of a valibot schema as shows which fields a control can set. */
interface Outline {
  readonly type: string;
  readonly entries?: Readonly<Record<string, Outline>>;
  readonly wrapped?: Outline;
  readonly options?: readonly unknown[];
  readonly json?: { readonly type?: unknown };
}

/** The numbers, switches and words of each type of object, as the first of that type has them. */
function objectSections({ objects }: World, plugins: readonly Plugin[]): Section[] {
  return plugins.flatMap((plugin) => {
    const first = objects.find(({ type }) => type === plugin.name);
    if (plugin.slot !== "system" || !first) return [];
    const schema = plugin.schema as Outline;
    const forms = (schema.entries ? [schema] : (schema.options ?? [])) as readonly Outline[];
    const entries = new Map(forms.flatMap((form) => Object.entries(form.entries ?? {})));
    const fields = [...entries].flatMap(([name, { wrapped, ...plain }]): Field[] => {
      const { type, options, json } = wrapped ?? plain;
      const kind = json?.type ?? type;
      if (!["picklist", "boolean", "number", "integer"].includes(kind as string)) return [];
      const [value, choices] = [first[name], type === "picklist" ? (options as string[]) : undefined];
      if (value === undefined || value === Infinity) return [];
      return [{ key: `${plugin.name}.${name}`, label: wordsOf(name), value, choices, integer: kind === "integer" }];
    });
    return fields.length > 0 ? [{ title: plugin.name, fields }] : [];
  });
}

/** All that can be set in a world, from the schemas of its plugins. */
export function sectionsOf(world: World, plugins: readonly Plugin[]): Section[] {
  return [worldSection(world), ...slotSections(world, plugins), ...objectSections(world, plugins)];
}
