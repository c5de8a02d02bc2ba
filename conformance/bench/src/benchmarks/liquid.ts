import type { Bench, Figure } from "../harness/bench.js";
import { judge, type Timing, timeCollapse } from "../harness/particles.js";

export const description = "a dam break of 10,000 points, 5 cm apart, at the default settings";

export const time = (count: number): Timing => timeCollapse("liquid", count);

export const run = (bench: Bench): Promise<Figure[]> =>
  judge(bench, time, [10_000, 100_000], { what: "10,000 liquid particles", atMost: 3 });
