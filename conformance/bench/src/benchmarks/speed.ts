import type { Bench, Figure, Sheet } from "../harness/bench.js";
import { bestOfPeers, type Lap, validTime } from "../harness/lap.js";
import { figure } from "../harness/print.js";
import { SCENES, type SceneName } from "../scenes/index.js";

export { runLap } from "../harness/lap.js";

export const description = "how many times as fast Trunnion is as the fastest peer with a valid result";

/** cannon-es is far behind on every scene, so it is not waited for as long. */
const CANNON_SHARE_OF_CAP = 0.1;

function timesSheet(races: readonly Lap[][]): Sheet {
  const cell = ({ status, ms }: Lap): string => (status === "ok" ? figure(ms) : `${figure(ms)} ${status}`);
  const head = ["scene", ...races[0].map(({ engine }) => engine)];
  return { title: "Milliseconds per step", rows: [head, ...races.map((laps) => [laps[0].scene, ...laps.map(cell)])] };
}

function stagesSheet(laps: readonly Lap[]): Sheet {
  const rows = laps.map(({ scene, stages = {} }) => [scene, ...Object.values<number>({ ...stages })]);
  const title = "Trunnion's milliseconds in each stage, by the wall clock. Ray casts are outside the step.";
  return { title, rows: [["scene", ...Object.keys(laps[0].stages ?? {})], ...rows] };
}

/** Races on the `usual` scenes, unless the options name others. Gives the lead on each, and then their mean. */
export async function raceOn(bench: Bench, usual: readonly SceneName[], chart?: string): Promise<Figure[]> {
  const { engines, scenes = usual, cap } = bench.options;
  const races: Lap[][] = [];
  for (const scene of scenes) {
    const wishes = engines.map((engine) => ({
      engine,
      scene,
      cap: cap * (engine === "cannon" ? CANNON_SHARE_OF_CAP : 1),
    }));
    races.push(await bench.race(wishes));
  }
  bench.sheets.push(timesSheet(races));
  const staged = races.flat().filter(({ stages }) => stages);
  if (staged.length > 0) bench.sheets.push(stagesSheet(staged));
  if (chart) (await import("../harness/chart.js")).writeChart(chart, races);
  if (!engines.includes("trunnion") || engines.length < 2) return [];

  const leads = races.map((laps) => bestOfPeers(laps) / validTime(laps[engines.indexOf("trunnion")]));
  const mean = leads.reduce((product, lead) => product * lead) ** (1 / leads.length);
  return [
    ...leads.map((value, index) => ({ what: scenes[index], value, unit: "×", atLeast: 1.2 })),
    { what: "geometric mean", value: mean, unit: "×", atLeast: 1.6 },
  ];
}

export const run = (bench: Bench): Promise<Figure[]> => raceOn(bench, SCENES, bench.options.chart);
