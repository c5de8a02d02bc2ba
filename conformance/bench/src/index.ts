// `npm run bench`.
import { availableParallelism, cpus } from "node:os";
import { Argument, Command, InvalidArgumentError } from "commander";
import { ENGINES } from "./engines/index.js";
import { Bench, type Benchmark, type Options } from "./harness/bench.js";
import { CPU_CLOCK } from "./harness/clock.js";
import { benchmarkNames, benchmarkUrl } from "./harness/paths.js";
import { installPeers, peerVersions } from "./harness/peers.js";
import { meetsTarget, printFigures, printSheet } from "./harness/print.js";
import { FURTHER_SCENES, SCENES } from "./scenes/index.js";

const ALL_SCENES = [...SCENES, ...FURTHER_SCENES];

const listOf =
  (known: readonly string[]) =>
  (text: string): string[] => {
    if (text.split(",").every((name) => known.includes(name))) return text.split(",");
    throw new InvalidArgumentError(`Choose from ${known.join(", ")}.`);
  };

function positive(text: string): number {
  if (Number(text) > 0 && Number(text) < Infinity) return Number(text);
  throw new InvalidArgumentError("Expected a number above 0.");
}

function count(text: string): number {
  if (Number.isInteger(positive(text))) return Number(text);
  throw new InvalidArgumentError("Expected a whole number.");
}

function json(text: string): object {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InvalidArgumentError(String(error));
  }
}

async function runOne(name: string, options: Options & { json?: boolean }): Promise<object> {
  const benchmark: Benchmark = await import(benchmarkUrl(name));
  const bench = new Bench(options, name, benchmark);
  const { description } = benchmark;
  try {
    const figures = await benchmark.run(bench);
    if (!options.json) {
      for (const sheet of bench.sheets) printSheet(sheet);
      printFigures(`${name}: ${description}`, figures);
    }
    const judged = figures.map((figure) => ({ ...figure, met: meetsTarget(figure) }));
    return { name, description, figures: judged, tables: bench.sheets, laps: bench.laps };
  } catch (error) {
    console.error(`${name} failed: ${error}`);
    process.exitCode = 1;
    return { name, description, error: String(error) };
  }
}

async function main(names: string[], options: Options & { json?: boolean }): Promise<void> {
  installPeers();
  if (options.cpu) process.env[CPU_CLOCK] = "1";
  const machine = { node: process.version, cpu: cpus()[0]?.model, cores: availableParallelism() };
  const clock = options.cpu ? "CPU time" : "wall clock";
  if (!options.json) console.log(`Node ${machine.node}, ${machine.cores} cores of ${machine.cpu}, ${clock}`);
  const benchmarks: object[] = [];
  for (const name of names.includes("all") ? benchmarkNames() : names) benchmarks.push(await runOne(name, options));
  if (options.json) console.log(JSON.stringify({ machine, peers: peerVersions(), options, benchmarks }, null, 2));
}

await new Command("npm run bench --")
  .description("Times Trunnion and its peers, each in a process of its own. Only ratios from one run mean anything.")
  .addArgument(new Argument("[benchmarks...]").choices([...benchmarkNames(), "all"]).default(["speed"], "speed"))
  .option("--scenes <a,b>", `of ${ALL_SCENES.join(", ")}`, listOf(ALL_SCENES))
  .option("--engines <a,b>", "which engines race", listOf(ENGINES), ENGINES)
  .option("--scale <k>", "multiplies the number of bodies", positive, 1)
  .option("--rounds <n>", "engines take turns, and the best round counts", count, 3)
  .option("--threads <n>", "for Trunnion; the peers have one", count, 1)
  .option("--config <json>", 'for Trunnion, such as {"preset":"precise"}', json, {})
  .option("--cap <seconds>", "when to give up on an engine's run of a scene", positive, 60)
  .option("--cpu", "take CPU time and not the wall clock's, for a busy machine", false)
  .option("--chart <file.svg>", "where `speed` draws its chart")
  .option("--json", "print one JSON document")
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .action(main)
  .parseAsync();
