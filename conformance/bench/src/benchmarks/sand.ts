import type { Bench, Figure } from "../harness/bench.js";
import { judge, type Timing, timeCollapse } from "../harness/particles.js";

export const description = "a collapsing column of 10,000 grains, 5 cm apart, at the default settings";

export const time = (count: number): Timing => timeCollapse("sand", count);

export const run = (bench: Bench): Promise<Figure[]> =>
  judge(bench, time, [10_000, 100_000], { what: "10,000 grains", atMost: 3 });
