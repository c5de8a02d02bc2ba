import { quote, type ResolvedConfig, type Scene, SLOTS, suggest, TrunnionError } from "@trunnion/core";
import { type Example, examples } from "@trunnion/scenes";
import { describeStep, fairnessNotes, findConvergence, labelOf, markBest } from "./analysis.js";
import type { Comparison, Run } from "./comparison.js";
import { type CompareOptions, LAB_LIMITS, type Options, readOptions } from "./plan/options.js";
import { FINER, finerConfig, groupByPhysics } from "./plan/reference.js";
import { planVariants, resolveConfig, type Variant } from "./plan/variants.js";
import { finiteOrNull, type Job, type Outcome, sampleSteps } from "./run/job.js";
import { distanceBetween } from "./run/markers.js";
import { BUILT_IN, ERROR, TIME_TO_REST } from "./run/metrics.js";
import { keyOf, loadOutside, type Outside } from "./run/outside.js";
import { runAll } from "./run/runners.js";
import { VERSION } from "./version.js";

/** A run that is to be made, and the finer one that judges it. */
interface Entry {
  readonly variant: Variant;
  readonly job: Job;
  readonly reference?: Job;
}

function findExample(name: string): Example {
  const example = examples.find((candidate) => candidate.name === name);
  if (example) return example;
  const names = examples.map((candidate) => candidate.name);
  throw new TrunnionError("unknown-name", "scene", `no example is called ${quote(name)}${suggest(name, names)}`);
}

function countSteps(seconds: number, dt: number): number {
  const steps = Math.max(1, Math.round(seconds / dt));
  if (steps <= LAB_LIMITS.steps) return steps;
  throw new TrunnionError("limit", "seconds", `a run would take ${steps} steps; the limit is ${LAB_LIMITS.steps}`);
}

/** A worker is asked only for the plugins that a run uses. Any system may make objects of another, so all count. */
function needsOf(config: ResolvedConfig, { plugins, metrics, digests }: Outside): Job["needs"] {
  const used = plugins.filter(({ slot, name }) => slot === "system" || config[slot].use === name);
  return Object.fromEntries([...used, ...metrics].map(keyOf).map((key) => [key, digests[key]]));
}

const sampleTimes = ({ steps, config }: Job): number[] => sampleSteps(steps).map((step) => step * config.dt);

function planEntries(scene: Scene, example: Example | undefined, options: Options, outside: Outside): Entry[] {
  const { seconds, timeLimit, retime, reference } = options;
  const variants = planVariants(scene, options, outside.plugins);
  const entries = groupByPhysics(variants).flatMap((group): Entry[] => {
    const [first] = group;
    const isUnchanged =
      first.scene === scene && String(first.config.gravity) === String(resolveConfig(scene, outside.plugins).gravity);
    const exact = Boolean(example?.exact) && isUnchanged && !reference;
    const track = !exact && reference !== false;
    const common = { version: VERSION, scene: { ...first.scene, config: undefined }, example: example?.name, exact };
    const jobs = group.map(({ config }): Job => {
      const [steps, needs] = [countSteps(seconds, config.dt), needsOf(config, outside)];
      return { ...common, config, steps, needs, track, isReference: false, timeLimit, retime };
    });
    if (!track) return group.map((variant, index) => ({ variant, job: jobs[index] }));

    const config = finerConfig(group, outside.plugins, reference || {});
    const moments = [...new Set(jobs.flatMap(sampleTimes))].sort((a, b) => a - b);
    const finer: Job = {
      ...common,
      config,
      steps: Math.ceil(moments[moments.length - 1] / config.dt - 1e-7),
      needs: needsOf(config, { ...outside, metrics: [] }),
      track: moments,
      isReference: true,
      timeLimit: FINER.steps * timeLimit,
      retime: 0,
    };
    return group.map((variant, index) => ({ variant, job: jobs[index], reference: finer }));
  });
  return entries.sort((a, b) => variants.indexOf(a.variant) - variants.indexOf(b.variant));
}

function withErrorAgainst(outcome: Outcome, moments: Job["track"], { frames }: Outcome): Outcome {
  const { times, values } = outcome.series;
  const places = new Map((moments as number[]).map((time, index) => [time, index]));
  const errors = outcome.frames.map((frame, sample) =>
    finiteOrNull(distanceBetween(frame, frames[places.get(times[sample]) ?? -1] ?? [])),
  );
  const known = errors.filter((error) => error !== null);
  if (known.length === 0) return outcome;
  const metrics = { error: Math.max(...known), ...outcome.metrics };
  return { ...outcome, metrics, series: { times, values: { error: errors, ...values } } };
}

function toRun({ values, config }: Variant, { frames: _, ...outcome }: Outcome, names: readonly string[]): Run {
  const { substeps, solver, dt } = config;
  const msPerStep = outcome.stages?.total ?? null;
  return {
    label: labelOf(values) || solver.use,
    values,
    config,
    substeps,
    iterations: typeof solver.iterations === "number" ? solver.iterations : null,
    msPerStep,
    msPerSecond: msPerStep === null ? null : msPerStep / dt,
    best: false,
    ...outcome,
    metrics: Object.fromEntries(names.map((name) => [name, outcome.metrics[name] ?? null])),
  };
}

function describeReference({ config }: Job): string {
  const { solver, integrator, dt, substeps } = config;
  return `a finer run (${solver.use}, ${integrator.use}, dt ${describeStep(dt)}, ${substeps} substeps)`;
}

function unusedPlugins(entries: readonly Entry[], { plugins }: Outside): string[] {
  const isUsed = (key: string): boolean =>
    entries.some(({ job, reference }) => key in { ...job.needs, ...reference?.needs });
  const idle = plugins.filter((plugin) => SLOTS.some((slot) => slot === plugin.slot) && !isUsed(keyOf(plugin)));
  return idle.map(({ slot, name }) => `The ${slot} ${quote(name)} is loaded, but no run names it.`);
}

/**
 * Runs a scene under every combination of some values. A run that diverges, throws or hangs is a row with its reason.
 * It rejects, with a `TrunnionError`, only for bad input or a queue that cannot be reached.
 */
export async function compare(given: CompareOptions): Promise<Comparison> {
  const options = readOptions(given);
  const example = typeof options.scene === "string" ? findExample(options.scene) : undefined;
  const outside = await loadOutside(options);
  const entries = planEntries(example?.scene() ?? (options.scene as Scene), example, options, outside);
  const references = [...new Set(entries.flatMap(({ reference }) => reference ?? []))];
  const outcomes = await runAll([...references, ...entries.map(({ job }) => job)], options, outside);
  const outcomeOf = (job: Job): Outcome => outcomes.get(job) as Outcome;

  const metrics = [ERROR, ...BUILT_IN, TIME_TO_REST, ...outside.metrics].map(
    ({ name, unit = "", description = "" }) => ({
      name,
      unit: String(unit),
      description: String(description),
    }),
  );
  const names = metrics.map(({ name }) => name);
  const runs = markBest(
    entries.map(({ variant, job, reference }) => {
      const judged = reference && withErrorAgainst(outcomeOf(job), reference.track, outcomeOf(reference));
      return toRun(variant, judged ?? outcomeOf(job), names);
    }),
  );
  const judges = entries.map(({ job, reference }) =>
    job.exact ? "the closed form" : reference && describeReference(reference),
  );
  const failedReferences = references.map(outcomeOf).filter(({ status }) => status !== "ok");
  const { scene, seconds, config, vary, reference } = options;
  const varied = Object.keys(vary).filter((key) => vary[key].length > 1);
  return {
    version: VERSION,
    name: options.name ?? example?.name ?? "scene",
    description: example?.description ?? "",
    recipe: { scene, seconds, config, vary, ...(reference !== undefined && { reference }) },
    modules: outside.digests,
    varied,
    metrics,
    errorAgainst: [...new Set(judges.filter(Boolean))].join(" or ") || null,
    runs,
    convergence: findConvergence(runs),
    notes: [
      ...fairnessNotes(runs, varied),
      ...failedReferences.map(({ reason }) => `The finer run failed, so errors are missing: ${reason}.`),
      ...unusedPlugins(entries, outside),
    ],
  };
}
