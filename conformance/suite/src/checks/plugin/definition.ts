import { type Option, type Plugin, quote, SLOTS, suggest, TrunnionError, type World } from "@trunnion/core";
import { checksOf, demand, KINDS, type Trial } from "../../check.js";
import { CLAIMS } from "../../claims.js";
import { play, workloadsOf } from "./workload.js";

function claimFaults({ slot, claims = {} }: Plugin): string[] {
  const known = CLAIMS.filter((claim) => claim.slot === slot);
  const names = known.map(({ name }) => name);
  return Object.entries(claims).flatMap(([name, value]) => {
    const claim = known.find((each) => each.name === name);
    if (!claim) return `no check measures the claim ${quote(name)}${suggest(name, names)}`;
    if (!claim.range) return typeof value === "boolean" ? [] : `the claim ${name} must be true or false`;
    const [least, greatest] = claim.range;
    const fits = typeof value === "number" && value >= least && value <= greatest;
    return fits ? [] : `the claim ${name} must be from ${least} to ${greatest}`;
  });
}

function optionFaults({ options = {} }: Plugin): string[] {
  return Object.entries(options).flatMap(([name, option]) => [
    ...(option.description ? [] : [`the option ${name} has no description`]),
    ...(name === "use" || name === "slot" ? [`a config cannot set an option named ${name}`] : []),
  ]);
}

/** The figure of a check that lists what is wrong. */
export function countFaults(trial: Trial, faults: readonly string[]): number {
  trial.remark = faults.slice(0, 5).join("; ");
  return faults.length;
}

/** What is wrong with the way in which a call is refused. */
export function refusalFaults(world: World, field: string, what: string, call: () => void): string[] {
  const before = world.hash();
  try {
    call();
  } catch (error) {
    if (!(error instanceof TrunnionError)) return [`${what} throws ${String(error)}, which is no TrunnionError`];
    if (!error.message.includes(field)) return [`${what} is refused without naming ${field}: ${error.message}`];
    return world.hash() === before ? [] : [`${what} is refused, but changes the world`];
  }
  return [`${what} is accepted`];
}

/** Values that an option must refuse, and ones that it offers. A greatest count of iterations would take too long. */
function valuesOf(option: Option): { bad: unknown[]; offered: unknown[] } {
  if ("choices" in option) return { bad: ["?", 1], offered: [...option.choices] };
  if (typeof option.default === "boolean") return { bad: ["yes"], offered: [!option.default] };
  const { min, max, integer } = option as Extract<Option, { default: number }>;
  return {
    bad: [NaN, Infinity, "1", min - 1 - Math.abs(min), max + 1 + Math.abs(max)],
    offered: [min, integer ? Math.min(max, Number(option.default) + 1) : max].filter(Number.isFinite),
  };
}

function tryOptions(trial: Trial): string[] {
  const { plugin } = trial;
  const [workload] = workloadsOf(trial);
  const world = trial.load(workload.scene);
  const start = world.snapshot();
  const set = (name: string, value: unknown) => () =>
    world.configure({ [plugin.slot]: { use: plugin, [name]: value } });
  const faults = refusalFaults(world, "noSuchOption", "an unknown option", set("noSuchOption", 1));
  for (const [name, option] of Object.entries(plugin.options ?? {})) {
    const { bad, offered } = valuesOf(option);
    for (const value of bad) faults.push(...refusalFaults(world, name, `${name} = ${quote(value)}`, set(name, value)));
    for (const value of offered.filter((each) => each !== option.default)) {
      try {
        world.restore(start);
        set(name, value)();
      } catch (error) {
        // Options may rule one another out.
        if (error instanceof TrunnionError) continue;
        throw error;
      }
      try {
        world.step();
        world.step();
        world.closestPoint({ point: [0, 0, 0], maxDistance: 1 });
      } catch (error) {
        faults.push(`${name} = ${quote(value)} is accepted, and then it throws ${String(error)}`);
      }
    }
  }
  return faults;
}

export const definitionChecks = [
  ...checksOf("plugin", KINDS, [
    {
      id: "definition",
      rule:
        "A world can make it and step, the suite knows each of its claims, and its options are described. A " +
        "system has samples, each with an object of its type.",
      measures: "faults",
      limit: 0,
      measure(trial) {
        const { plugin } = trial;
        for (const workload of workloadsOf(trial)) {
          const world = trial.load(workload.scene);
          const isUsed = plugin.slot !== "system" || world.objects.some(({ type }) => type === plugin.name);
          demand(isUsed, `a sample has no object of the type ${quote(plugin.name)}`);
          play(world, workload, 0, 1);
        }
        trial.case = undefined;
        return countFaults(trial, [...claimFaults(plugin), ...optionFaults(plugin)]);
      },
    },
  ]),
  ...checksOf("plugin", SLOTS, [
    {
      id: "options",
      rule: "A bad option is refused by name and changes nothing. Each choice, and the ends of each range, runs or is refused when configured.",
      measures: "faults",
      limit: 0,
      measure: (trial) => countFaults(trial, tryOptions(trial)),
    },
  ]),
];
