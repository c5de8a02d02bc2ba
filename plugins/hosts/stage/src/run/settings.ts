import type { World } from "@trunnion/core";
import type { KeyValue } from "../input/description.js";
import { within, withSetting } from "../input/plain.js";
import { SURFACE_SETTINGS } from "../input/schema.js";
import { isSame, type Track, valueAt } from "../keys.js";
import type { Entry, SimulationPlan } from "../plan/simulations.js";
import type { Built } from "./build.js";

/** A keyed setting of something in a world. */
export interface Setting {
  /** Of its keys, in the stage. */
  readonly path: string;
  readonly track: Track;
  /** Does nothing once its owner is removed. */
  assign(value: KeyValue): void;
}

function assign(handle: object, setting: string, value: KeyValue): void {
  const [head] = setting.split(".");
  const fields = handle as Record<string, unknown>;
  fields[head] = withSetting({ [head]: setting === head ? undefined : fields[head] }, setting, value)[head];
}

function memberSettings(world: World, { members }: SimulationPlan): Setting[] {
  return members.flatMap(({ node: { name, definition } }) =>
    Object.entries(definition.settings).map(([setting, track]) => ({
      path: `${definition.path}.keys.${setting}`,
      track,
      assign(value) {
        if (!world.has(name)) return;
        if (definition.field) return assign(world.object(name), setting.slice("field.".length), value);
        const body = world.body(name);
        for (const handle of SURFACE_SETTINGS.includes(setting) ? body.colliders : [body])
          assign(handle, setting, value);
      },
    })),
  );
}

function entrySettings(
  entries: readonly Entry[],
  ids: readonly number[],
  all: () => readonly { id: number }[],
): Setting[] {
  return entries.flatMap(({ path, keys }, at) =>
    Object.entries(keys).map(([setting, track]) => ({
      path: `${path}.keys.${setting}`,
      track,
      assign(value) {
        const handle = all().find(({ id }) => id === ids[at]);
        if (handle) assign(handle, setting, value);
      },
    })),
  );
}

/** All that is keyed in a simulation, but for poses, strengths and `enabled`. */
export function settingsOf({ world, jointIds, systemIds }: Built, plan: SimulationPlan): Setting[] {
  const gravity: Setting = {
    path: `${plan.path}.keys.gravity`,
    track: plan.gravity,
    assign: (value) => world.configure({ gravity: value as number[] }),
  };
  return [
    gravity,
    ...memberSettings(world, plan),
    ...entrySettings(plan.joints, jointIds, () => world.joints),
    ...entrySettings(plan.systems, systemIds, () => world.objects),
  ].filter(({ track }) => track.length > 1);
}

/** Has the world try every key, so that a bad one is refused now and not in the midst of a bake. */
export function tryKeys(settings: readonly Setting[]): void {
  // Copies share their keys.
  for (const setting of new Map(settings.map((one) => [one.path, one])).values()) {
    for (const { frame, value } of setting.track) {
      within(
        setting.path,
        () => setting.assign(value),
        () => `frame ${frame}`,
      );
    }
  }
}

/** Assigns what has changed between two frames. Assigning wakes bodies, so the rest is left alone. */
export function applySettings(settings: readonly Setting[], before: number, now: number): void {
  for (const setting of settings) {
    const value = valueAt(setting.track, now);
    if (!isSame(value, valueAt(setting.track, before))) setting.assign(value);
  }
}
