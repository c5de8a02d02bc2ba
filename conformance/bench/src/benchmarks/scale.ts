import type { Bench, Figure } from "../harness/bench.js";
import { bestOfPeers, validTime } from "../harness/lap.js";
import { SCENES } from "../scenes/index.js";

export const description =
  "growth for ten times the bodies; the limit on time is 13, or the best peer's if that is more";

/** Ten times the bodies would leave these two minutes behind. `speed --scale 10` runs them too. */
const SLOW = ["crashcat", "cannon"];

export async function run(bench: Bench): Promise<Figure[]> {
  const { scenes = SCENES, scale, cap } = bench.options;
  const peers = bench.options.engines.filter((engine) => engine !== "trunnion" && !SLOW.includes(engine));
  const engines = ["trunnion" as const, ...peers];
  const rows: (string | number)[][] = [["scene", "engine", "ms", "ms, tenfold", "MB", "MB, tenfold"]];
  const figures: Figure[] = [];
  for (const scene of scenes) {
    const wishes = [1, 10].flatMap((k) => engines.map((engine) => ({ engine, scene, scale: k * scale, cap: k * cap })));
    const laps = await bench.race(wishes);
    const [few, many] = [laps.slice(0, engines.length), laps.slice(engines.length)];
    for (const [i, engine] of engines.entries()) {
      rows.push([scene, engine, validTime(few[i]), validTime(many[i]), few[i].megabytes, many[i].megabytes]);
    }
    const [ours, ...theirs] = engines.map((_, i) => validTime(many[i]) / validTime(few[i]));
    const known = theirs.filter(Number.isFinite);
    const atMost = known.length > 0 ? Math.max(13, Math.min(...known)) : 13;
    figures.push(
      { what: `${scene}, time`, value: ours, unit: "×", atMost },
      { what: `${scene}, memory`, value: many[0].megabytes / few[0].megabytes, unit: "×", atMost: 11 },
    );
    const lead = bestOfPeers(many) / validTime(many[0]);
    if (known.length > 0) figures.push({ what: `${scene}, lead at that size`, value: lead, unit: "×", atLeast: 1 });
  }
  bench.sheets.push({ title: "Time per step, and growth of the resident size", rows });
  return figures;
}
