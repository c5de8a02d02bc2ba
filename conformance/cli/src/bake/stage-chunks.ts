import type { World } from "@trunnion/core";
import type { BakedChunk, BakedObject, BakeFrame } from "@trunnion/gltf";
import type { Stage, StageSystem } from "@trunnion/stage";

const isDestructible = ({ type }: { readonly type: string }): boolean => type === "destructible";

interface Destructible {
  readonly removed: boolean;
  readonly body?: { readonly name?: string };
  readonly chunks: readonly BakedChunk[];
}

function withChunks(system: StageSystem, object: Destructible, stage: Stage): BakedObject {
  const whole = object.body?.name;
  return {
    ...system,
    extras: stage.objects.find(({ name }) => name === whole)?.extras ?? system.extras,
    get chunks() {
      return object.removed ? [] : object.chunks;
    },
  };
}

/**
 * Gives what a baker is to see of a stage at its frame. The caches hold broken pieces only as colliders, so the chunks
 * of destructibles, which keep their model's looks, are read from the worlds. The stage must be at frame 0 now.
 */
export function viewWithChunks(stage: Stage, worlds: () => readonly World[]): () => Omit<BakeFrame, "time"> {
  const originals = worlds().flatMap(({ objects }) => objects.filter(isDestructible));
  const objects: BakedObject[] = stage.systems.map((system) =>
    isDestructible(system) ? withChunks(system, originals.shift() as unknown as Destructible, stage) : system,
  );
  const keyOf = ({ id, position }: { readonly id: number; readonly position: unknown }): string => `${id} ${position}`;
  return () => {
    if (objects.some(isDestructible)) worlds();
    const carriers = new Set(
      objects.flatMap(({ chunks = [] }) => chunks.flatMap(({ body }) => (body ? keyOf(body) : []))),
    );
    return { objects, bodies: stage.bodies.filter((body) => "role" in body || !carriers.has(keyOf(body))) };
  };
}
