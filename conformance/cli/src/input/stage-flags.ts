import type { Config } from "@trunnion/core";
import type { StageDescription } from "@trunnion/stage";
import type { ConfigFlags } from "./config-flags.js";
import { applyFlags } from "./scene-argument.js";

/** What to give `loadStage` for a stage and the config flags, which bear on every simulation. */
export async function applyStageFlags(
  stage: StageDescription,
  flags: ConfigFlags,
): Promise<{ stage: StageDescription; config: Config }> {
  // The stage is not checked yet.
  const simulations: StageDescription["simulations"] = Array.isArray(stage.simulations) ? stage.simulations : [];
  const lists = simulations.map((simulation) => (Array.isArray(simulation?.systems) ? simulation.systems : []));
  const { scene, config } = await applyFlags({ version: 1, objects: lists.flat() }, flags);
  const systems = [...(scene.objects ?? [])];
  if (systems.length === 0) return { stage, config };
  const changed = simulations.map((simulation, at) =>
    lists[at].length > 0 ? { ...simulation, systems: systems.splice(0, lists[at].length) } : simulation,
  );
  return { stage: { ...stage, simulations: changed }, config };
}
