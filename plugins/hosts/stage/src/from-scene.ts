import type { BodyDescription, Scene } from "@trunnion/core";
import type { StageDescription, StageObjectDescription } from "./input/description.js";
import { plainCopy } from "./input/plain.js";

/**
 * A stage that moves as a scene does, with one simulation called `main`. Each body becomes an object, in the same order
 * and under the same name; one without a name is called `body-N`.
 */
export function stageFromScene(scene: Scene, timing: Pick<StageDescription, "fps" | "frames"> = {}): StageDescription {
  const { bodies = [], joints = [], objects: systems = [], gravity, dt, sleep, config = {} } = plainCopy(scene);
  const entries = [...bodies, ...bodies.flatMap(({ colliders = [] }) => colliders), ...joints, ...systems];
  const taken = new Set(entries.map(({ name }) => name));
  const unused = (name: string): string => (taken.has(name) ? unused(`${name}-`) : name);
  const objectOf = ({ name, type = "dynamic", ...body }: BodyDescription, at: number): StageObjectDescription => ({
    name: name || unused(`body-${at}`),
    ...(type !== "dynamic" && { role: "passive" }),
    ...body,
    ...(type === "static" && { velocity: undefined, angularVelocity: undefined }),
  });
  // In a scene, what `config` says comes after the settings beside it.
  const { gravity: ownGravity = gravity, dt: ownStep = dt, sleep: ownSleep = sleep, ...plugins } = config;
  return plainCopy({
    stage: 1,
    ...timing,
    gravity: ownGravity,
    objects: bodies.map(objectOf),
    simulations: [{ name: "main", config: plugins, dt: ownStep, sleep: ownSleep, joints, systems }],
  });
}
