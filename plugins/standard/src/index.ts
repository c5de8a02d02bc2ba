/**
 * Trunnion, with every built-in plugin and preset known by name.
 * @module trunnion
 */
import { collisionKits } from "@trunnion/collision";
import { type Config, createEngine, type Plugin, type PluginInfo, type Scene, type World } from "@trunnion/core";
import { jointKit } from "@trunnion/joints";
import { game } from "./game.js";
import { loadPlugins } from "./load-plugins.js";

export type {
  AnyObject,
  AxisDescription,
  Body,
  BodyDescription,
  BodyReference,
  BodyType,
  Collider,
  ColliderDescription,
  ColliderPair,
  CombineRule,
  Config,
  Contact,
  ContactHook,
  ContactStart,
  Drawing,
  Entry,
  ErrorCode,
  Joint,
  JointDescription,
  Labels,
  Lock,
  MotorDescription,
  NumberSink,
  ObjectDescription,
  Overlap,
  OverlapQuery,
  PendingContact,
  Plugin,
  PluginInfo,
  PointQuery,
  Quat,
  QuatLike,
  QueryFilter,
  QueryHit,
  RadialImpulse,
  Range,
  RayBatch,
  RayBatchHits,
  RayQuery,
  ResolvedConfig,
  RotationMotorDescription,
  Scene,
  ShapeDescription,
  Slot,
  SlotChoice,
  StageTimes,
  Stats,
  SurfaceMaterial,
  SweepQuery,
  TriangleMaterials,
  Vec3,
  Vec3Like,
  World,
  WorldEvents,
  WorldObject,
} from "@trunnion/core";
export { inject, injectable, LIMITS, startThreads, TrunnionError } from "@trunnion/core";
export { fitBox, fitCapsule, fitKDop, fitOrientedBox, fitSphere } from "@trunnion/shapes";

/** The built-in presets, by name. */
export const presets: Readonly<Record<string, Config>> = {
  game,
  get precise() {
    return loadPlugins().precise;
  },
  get reference() {
    return loadPlugins().reference;
  },
};

const pluginsAmong = (values: object): Plugin[] => Object.values(values).filter((value) => "slot" in value);

/** Those of `game` come first, so that a world which uses no other never waits for the rest to load. */
function* everyPlugin(): Generator<Plugin> {
  const first = pluginsAmong(game);
  yield* first;
  yield* pluginsAmong(loadPlugins()).filter((plugin) => !first.includes(plugin));
}

/** The built-in plugins as values. */
export const builtInPlugins: Iterable<Plugin> = { [Symbol.iterator]: everyPlugin };

const engine = createEngine({
  plugins: builtInPlugins,
  presets,
  defaultPreset: "game",
  kits: [...collisionKits, jointKit],
});

/** Makes an empty world. */
export function createWorld(config?: Config): World {
  return engine.createWorld(config);
}

/** Makes a world of a scene. `config` overrides the scene's own. */
export function loadScene(scene: Scene, config?: Config): World {
  return engine.loadScene(scene, config);
}

/** The built-in plugins, by slot and then by name. */
export function listPlugins(): PluginInfo[] {
  return engine.listPlugins();
}
