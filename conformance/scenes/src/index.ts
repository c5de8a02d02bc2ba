/**
 * The scenes that the command line knows by name.
 * @module scenes
 */

import { arch } from "./arch.js";
import { billiards } from "./billiards.js";
import { bridge } from "./bridge.js";
import { cards } from "./cards.js";
import { character } from "./character.js";
import { chimes } from "./chimes.js";
import { cape, drape, tearing } from "./cloth.js";
import { cradle } from "./cradle.js";
import { cannonWall, fallingTower, shotWindow, voxelDig } from "./destructible.js";
import { dominoes } from "./dominoes.js";
import { drop } from "./drop.js";
import { everySystem } from "./every-system.js";
import { everything } from "./everything.js";
import { flock } from "./flock.js";
import { gears } from "./gears.js";
import { crash, truss } from "./lattice.js";
import { orbit } from "./orbit.js";
import { damBreak, fountain, hourglass, sandcastle } from "./particles.js";
import type { Controls, Example } from "./parts.js";
import { pendulum } from "./pendulum.js";
import { ragdoll } from "./ragdoll.js";
import { plume, windTunnel } from "./smoke.js";
import { jelly } from "./soft-body.js";
import { heavyBox, pyramid, stack } from "./stacks.js";
import { stiffSpring } from "./stiff-spring.js";
import { hair, rope } from "./strand.js";
import { tHandle } from "./t-handle.js";
import { terrain } from "./terrain.js";
import { vehicle } from "./vehicle.js";
import { pond } from "./water.js";

export { energyOf, type Totals, totalsOf } from "./energy.js";
export type { ExactPose } from "./parts.js";
export { times } from "./parts.js";
export { checkSceneFileSize, FILE_LIMITS, formatSceneFile, parseSceneFile } from "./scene-file.js";
export type { Controls, Example };

/** The built-in examples. */
export const examples: readonly Example[] = [
  drop,
  stack,
  pyramid,
  heavyBox,
  cards,
  arch,
  billiards,
  cradle,
  pendulum,
  bridge,
  dominoes,
  gears,
  orbit,
  stiffSpring,
  tHandle,
  terrain,
  character,
  vehicle,
  drape,
  tearing,
  cape,
  rope,
  hair,
  truss,
  crash,
  flock,
  ragdoll,
  chimes,
  cannonWall,
  shotWindow,
  fallingTower,
  voxelDig,
  jelly,
  everySystem,
  fountain,
  damBreak,
  hourglass,
  sandcastle,
  plume,
  windTunnel,
  pond,
  everything,
];
