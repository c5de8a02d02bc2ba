import { type ColliderDescription, type Quat, quat, vec3 } from "@trunnion/core";
import { type Basis, poseIn } from "../file/placement.js";
import type { Filter, Material, PhysicsNode, Shape } from "../physics/model.js";
import type { Warn } from "../warnings.js";
import type { Assembly } from "./assembly.js";
import { assignFilterBits } from "./filters.js";
import { MeshShapes } from "./mesh-shapes.js";
import { stretchPlane } from "./planes.js";
import { type ShapeUse, stretchPrimitive } from "./primitives.js";
import type { Probe } from "./probe.js";
import { supplemented, supplementOf } from "./supplement.js";

const ROLES = ["collider", "trigger"] as const;
const HALF_TURN: Quat = [1, 0, 0, 0];

type Properties = Partial<ColliderDescription>;

function describeMaterial({ dynamicFriction, restitution, ...rest }: Material, warn: Warn): Properties {
  if (restitution > 1) warn(`its restitution of ${restitution} is lowered to 1`);
  return { friction: dynamicFriction, restitution: Math.min(restitution, 1), ...rest };
}

/** `undefined` if the engine has no use for the shape. */
async function stretchShape(
  shape: Shape,
  stretch: Basis,
  isDynamic: boolean,
  meshes: MeshShapes,
  probe: Probe,
  warn: Warn,
): Promise<ShapeUse | undefined> {
  let use: ShapeUse;
  if ("source" in shape) use = await meshes.stretch(shape, stretch, warn);
  else if (shape.type === "plane") use = stretchPlane(shape, stretch, isDynamic, warn);
  else use = stretchPrimitive(shape, stretch, warn);
  // Preparing a large mesh only to see that it can be done would double the time to load.
  const isSurface = use.shape.type === "mesh" && use.shape.indices?.length !== 0;
  const refusal = isSurface ? undefined : probe.refusalOf(use);
  if (refusal === undefined) return use;
  if (shape.type === "hull") {
    warn(`its mesh gives no hull (${refusal}), so its triangles are used`);
    return stretchShape({ ...shape, type: "mesh" }, stretch, isDynamic, meshes, probe, warn);
  }
  warn(`its ${shape.type} is left out (${refusal})`);
  return undefined;
}

function filtersOf(nodes: readonly PhysicsNode[]): (Filter | undefined)[] {
  return nodes.flatMap((node) => ROLES.flatMap((role) => (node[role] ? [node[role].filter] : [])));
}

/** Gives each body the colliders and triggers of its nodes. */
export async function addColliders(assembly: Assembly): Promise<void> {
  const { container, hierarchy, nodes, bodies, names, probe, warnings } = assembly;
  const meshes = new MeshShapes(container, hierarchy);
  const filterBits = assignFilterBits(filtersOf(nodes));
  const compoundSizes = new Map<PhysicsNode, number>();
  for (const node of nodes) {
    for (const role of ROLES) {
      const volume = node[role];
      // A scale of zero is how a file switches a shape off.
      if (!volume?.shape || node.placement.stretch.flat().every((entry) => entry === 0)) continue;
      const warn = warnings.about(node.index);
      const use = await stretchShape(volume.shape, node.placement.stretch, bodies.isDynamic(node), meshes, probe, warn);
      if (!use) continue;
      const group = bodies.groupOf(node, role);
      const { material = group?.[role]?.material, filter = group?.[role]?.filter } = volume;
      const bits = filter && filterBits.get(filter);
      if (bits?.overflowed)
        warn("the filters tell apart more than 32 kinds of collider, so all of them accept this one");
      const owner = bodies.owning(node, role);
      const { position, rotation } = poseIn(owner.node.placement, node.placement);
      const collider = {
        ...names.labels(node, role),
        shape: use.shape,
        position: use.offset ? vec3.add(position, quat.rotate(rotation, use.offset)) : position,
        rotation: use.inverted ? quat.multiply(rotation, HALF_TURN) : rotation,
        ...(use.scale && { scale: use.scale }),
        ...(role === "trigger" ? { trigger: true } : material && describeMaterial(material, warn)),
        ...(bits && { group: bits.group, mask: bits.mask }),
      };
      owner.body.colliders.push(...supplemented([collider], supplementOf(node, "collider")));
      if (group && role === "trigger") compoundSizes.set(group, (compoundSizes.get(group) ?? 0) + 1);
    }
  }
  for (const [{ index }, size] of compoundSizes) {
    if (size > 1)
      warnings.about(index)(`each of the ${size} parts of its trigger reports entries and exits of its own`);
  }
}
