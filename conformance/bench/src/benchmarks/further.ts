import type { Bench, Figure } from "../harness/bench.js";
import { FURTHER_SCENES } from "../scenes/index.js";
import { raceOn } from "./speed.js";

export const description = "as `speed`, on the scenes that are hardest for Trunnion";

export async function run(bench: Bench): Promise<Figure[]> {
  return (await raceOn(bench, FURTHER_SCENES)).slice(0, -1);
}
