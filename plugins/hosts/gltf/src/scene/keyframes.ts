import { fields, parse, quat, TrunnionError, vec3 } from "@trunnion/core";
import type { SceneNode } from "../file/hierarchy.js";
import { posing } from "../file/posing.js";
import type { Model } from "./build.js";

/** The motion of one animated body, as the fields of a stage's object. */
export interface BodyKeyframes {
  /** The dynamic body that it rides on, in whose frame the keys are. Without one they are in world space. */
  readonly parent?: string;
  readonly keys: Readonly<Record<"position" | "rotation", readonly { frame: number; value: number[] }[]>>;
}

/** Of all bodies together, before those that add nothing are dropped. */
const MOST_SAMPLES = 5_000_000;
/** Steps from frame to frame that differ by less than this are those of one straight line. */
const SAME_STEP = 1e-12;

/** The keys at which a run of equal steps ends. */
function corners(values: readonly number[][]): { frame: number; value: number[] }[] {
  const stepAfter = (frame: number): number[] => values[frame].map((value, k) => values[frame + 1][k] - value);
  const kept = [0];
  for (let frame = 1; frame + 1 < values.length; frame++) {
    const run = stepAfter(kept[kept.length - 1]);
    if (stepAfter(frame).some((step, k) => Math.abs(step - run[k]) > SAME_STEP)) kept.push(frame);
  }
  if (String(values.at(-1)) !== String(values[kept[kept.length - 1]])) kept.push(values.length - 1);
  return kept.map((frame) => ({ frame, value: values[frame] }));
}

/** Samples the file's animations at every frame. */
export function keyframesOf({ drafts, animation }: Model, fps: number): Map<string, BodyKeyframes> {
  const frames = Math.ceil(animation.duration * parse(fields.positive, fps, "fps")) + 1;
  const all = [...drafts.values()];
  const free = all.filter(({ animated, body }) => !animated && body.type !== "static");
  const names = new Map(free.map(({ node, body }) => [node.index, body.name]));
  const carrierOf = (node: SceneNode): SceneNode | undefined => {
    let above = node.parent;
    while (above && !names.has(above.index)) above = above.parent;
    return above;
  };
  const takes = all
    .filter(({ animated }) => animated)
    .map((draft) => ({ ...draft, carrier: carrierOf(draft.node), places: [] as number[][], turns: [] as number[][] }));
  if (frames * takes.length > MOST_SAMPLES) {
    throw new TrunnionError("limit", "fps", `makes ${frames * takes.length} keys; the limit is ${MOST_SAMPLES}`);
  }
  for (let frame = 0; frame < frames && takes.length > 0; frame++) {
    const placementOf = posing(animation, frame / fps);
    for (const { node, carrier, places, turns } of takes) {
      const [own, base] = [placementOf(node), placementOf(carrier)];
      places.push(quat.unrotate(base.rotation, vec3.sub(own.position, base.position)));
      turns.push(quat.multiply(quat.inverse(base.rotation), own.rotation));
    }
  }
  return new Map(
    takes.map(({ body, carrier, places, turns }) => [
      body.name,
      {
        ...(carrier && { parent: names.get(carrier.index) }),
        keys: { position: corners(places), rotation: corners(turns) },
      },
    ]),
  );
}
