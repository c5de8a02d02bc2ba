import { TrunnionError, type World } from "@trunnion/core";
import type { GltfScene } from "@trunnion/gltf";
import { loadStage, type Stage, type StageBody, type StageDescription } from "@trunnion/stage";
import { readSeconds } from "../input/arguments.js";
import type { ConfigFlags } from "../input/config-flags.js";
import { applyStageFlags } from "../input/stage-flags.js";
import type { Divergence } from "../output/notices.js";
import { printNotice } from "../output/print.js";
import { MOST_FRAMES, type Source, type Timing } from "./source.js";
import { viewWithChunks } from "./stage-chunks.js";

/** Says so if the model and the stage do not belong together. */
function checkModel(stage: Stage, { scene: { bodies = [] } }: GltfScene): void {
  const names = new Set<unknown>(stage.objects.map(({ name }) => name));
  const absent = bodies.filter(({ name }) => !names.has(name));
  if (absent.length === bodies.length) {
    const reason = "has no body with the name of an object of the stage; a model without physics needs --colliders";
    throw new TrunnionError("invalid-value", "--model", reason);
  }
  for (const { name } of absent) printNotice(`warning: the stage has no object "${name}", so that node is hidden`);
}

/** The frames of a stage, from 0 to its last. `model` is the file whose nodes are to show its objects. */
export async function stageSource(
  stated: StageDescription,
  model: GltfScene | undefined,
  flags: ConfigFlags,
  timing: Timing,
): Promise<Source> {
  if (timing.fps !== undefined) {
    throw new TrunnionError("invalid-value", "--fps", 'a stage counts its keys in frames, so set "fps" in its file');
  }
  const { stage: description, config } = await applyStageFlags(stated, flags);
  const stage = loadStage(description, { config });
  const { fps } = stage;
  const [diverged, lost] = [[] as Divergence[], new Set<StageBody>()];
  let frame = 0;
  try {
    if (timing.seconds) stage.edit({ frames: Math.round(fps * readSeconds(timing.seconds, MOST_FRAMES / fps)) });
    if (model) checkModel(stage, model);
  } catch (error) {
    stage.dispose();
    throw error;
  }
  const worlds = (): World[] => stage.simulations.map((simulation) => simulation.world());
  const view = viewWithChunks(stage, worlds);
  return {
    frames: stage.frames + 1,
    seconds: stage.frames / fps,
    diverged,
    next() {
      stage.seek(frame);
      const time = frame++ / fps;
      for (const body of stage.objects.filter((object) => object.diverged && !lost.has(object))) {
        lost.add(body);
        diverged.push({ body, time });
      }
      return { time, ...view() };
    },
    worlds,
    dispose: () => stage.dispose(),
  };
}
