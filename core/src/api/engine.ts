import { pathTo, TrunnionError } from "../errors.js";
import type { Scene } from "../input/descriptions.js";
import { checkRoom } from "../input/entries.js";
import { isRecord } from "../input/extras.js";
import { sceneOutline } from "../input/scene-schema.js";
import { parse } from "../input/schema.js";
import { quote } from "../input/suggest.js";
import { Kernel } from "../kernel.js";
import { type Config, readConfig } from "../wiring/config.js";
import type { OptionSchema } from "../wiring/options.js";
import { type Claims, type Plugin, SLOTS } from "../wiring/plugin.js";
import type { Catalog } from "../wiring/setup.js";
import { World } from "./world.js";

/** A plugin as plain JSON. */
export interface PluginInfo {
  readonly slot: Plugin["slot"];
  readonly name: string;
  readonly description: string;
  readonly claims: Claims;
  readonly options: OptionSchema;
}

/** The ways into a world, over one catalog of plugins and presets. */
export interface Engine {
  /** Makes an empty world. */
  createWorld(config?: Config): World;
  /** Makes a world of a scene. `config` overrides the scene's own. */
  loadScene(scene: Scene, config?: Config): World;
  /** The catalog's plugins, by slot and then by name. */
  listPlugins(): PluginInfo[];
}

const SCENE_VERSION = 1;

const ORDER: readonly string[] = [...SLOTS, "system"];

const bySlotAndName = (a: Plugin, b: Plugin): number =>
  ORDER.indexOf(a.slot) - ORDER.indexOf(b.slot) || (a.name < b.name ? -1 : 1);

/** What a body comes to need, with its contacts, the triangles under it and the gaps that growing tables leave. */
const BYTES_PER_BODY = 32_768;
const MOST_BYTES_AHEAD = 128 * 1024 * 1024;

const ENDS = ["a", "b", "jointA", "jointB"];

function load(catalog: Catalog, scene: unknown, overrides: Config): World {
  if (!isRecord(scene)) throw new TrunnionError("invalid-value", "scene", `expected an object, got ${quote(scene)}`);
  if (typeof scene.version === "number" && scene.version > SCENE_VERSION) {
    const reason = `is ${scene.version}, and this release reads scenes up to version ${SCENE_VERSION}`;
    throw new TrunnionError("unsupported", "version", reason);
  }
  for (const kind of ["bodies", "joints", "objects"]) {
    const entries = scene[kind];
    if (Array.isArray(entries)) checkRoom(entries.length, kind, kind);
  }
  const { gravity, dt, sleep, config = {}, bodies, joints, objects } = parse(sceneOutline, scene, "");
  const layers = [readConfig({ gravity, dt, sleep }, ""), readConfig(config, "config"), readConfig(overrides, "")];
  const kernel = new Kernel(catalog, layers);
  kernel.store.expect(Math.min(BYTES_PER_BODY * bodies.length, MOST_BYTES_AHEAD));
  kernel.shapes.batch(() => {
    for (const [index, body] of bodies.entries()) kernel.bodyEditor.add(body, pathTo("bodies", index));
    // A joint on a body that an object makes has to wait for that object.
    const waiting: number[] = [];
    const waits = (joint: unknown): boolean =>
      objects.length > 0 &&
      isRecord(joint) &&
      ENDS.some((end) => typeof joint[end] === "string" && !kernel.names.has(joint[end]));
    for (const [index, joint] of joints.entries()) {
      if (waits(joint)) waiting.push(index);
      else kernel.jointEditor.add(joint, pathTo("joints", index));
    }
    for (const [index, object] of objects.entries()) kernel.objectEditor.add(object, pathTo("objects", index));
    for (const index of waiting) kernel.jointEditor.add(joints[index], pathTo("joints", index));
  });
  return new World(kernel);
}

/** Makes an engine that knows the plugins and presets of a catalog by name. */
export function createEngine(catalog: Catalog): Engine {
  return {
    createWorld: (config = {}) => new World(new Kernel(catalog, [readConfig(config, "")])),
    loadScene: (scene, config = {}) => load(catalog, scene, config),
    listPlugins: () =>
      [...(catalog.plugins ?? [])]
        .sort(bySlotAndName)
        .map(({ slot, name, description = "", claims = {}, options = {} }) =>
          structuredClone({ slot, name, description, claims, options }),
        ),
  };
}

/** Makes an empty world. The kernel knows no plugin by name, so `config` gives them, or a preset, as values. */
export function createWorld(config: Config): World {
  return createEngine({}).createWorld(config);
}

/** Makes a world of a scene, with plugins given as for {@link createWorld}. */
export function loadScene(scene: Scene, config: Config): World {
  return createEngine({}).loadScene(scene, config);
}
