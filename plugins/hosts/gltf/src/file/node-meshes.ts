import { TrunnionError, type Vec3, vec3 } from "@trunnion/core";
import { readNumbers } from "./accessors.js";
import type { Container } from "./container.js";
import { lookUp, nodePath } from "./format.js";
import type { Hierarchy, SceneNode } from "./hierarchy.js";
import type { MeshUse } from "./meshes.js";
import { compose, isMirrored, ORIGIN, type Placement, place, placementOfMatrix, unplace } from "./placement.js";

const INFLUENCES = 4;

/** The bones of a skin place its vertices in the world, whatever the node that shows it. They come back as `root` sees them. */
function skinning(
  container: Container,
  nodes: Hierarchy,
  node: number,
  skin: number,
  root: SceneNode,
): MeshUse["move"] {
  const { joints, inverseBindMatrices } = lookUp(container.json.skins, skin, nodePath(node, "skin"));
  const field = `skins[${skin}].inverseBindMatrices`;
  return async (vertices, { attributes }, path) => {
    if (attributes.JOINTS_0 === undefined) return;
    const matrices =
      inverseBindMatrices === undefined ? undefined : await readNumbers(container, inverseBindMatrices, "MAT4", field);
    if (matrices && matrices.length < 16 * joints.length) {
      throw new TrunnionError("invalid-file", field, `expected ${joints.length} matrices`);
    }
    const bones = joints.map((joint, k) =>
      compose(
        nodes.at(joint, `skins[${skin}].joints`).placement,
        matrices ? placementOfMatrix([...matrices.subarray(16 * k, 16 * k + 16)]) : ORIGIN,
      ),
    );
    const count = vertices.length / 3;
    const influences = async (name: string): Promise<Float64Array> => {
      const from = `${path}.attributes.${name}`;
      const numbers = name in attributes ? await readNumbers(container, attributes[name], "VEC4", from) : undefined;
      if (numbers?.length === INFLUENCES * count) return numbers;
      throw new TrunnionError("invalid-file", from, `expected ${count} vertices`);
    };
    const sets: Float64Array[][] = [];
    for (let set = 0; `JOINTS_${set}` in attributes; set++) {
      sets.push([await influences(`JOINTS_${set}`), await influences(`WEIGHTS_${set}`)]);
    }
    for (let vertex = 0; vertex < count; vertex++) {
      const rest = vec3.read(vertices, 3 * vertex);
      let sum: Vec3 = [0, 0, 0];
      for (const [numbers, weights] of sets) {
        for (let at = INFLUENCES * vertex; at < INFLUENCES * (vertex + 1); at++) {
          if (weights[at] === 0) continue;
          const bone = bones[numbers[at]];
          if (!bone) throw new TrunnionError("invalid-file", path, `its skin has no joint ${numbers[at]}`);
          sum = vec3.addScaled(sum, place(bone, rest), weights[at]);
        }
      }
      vertices.set(unplace(root.placement, sum), 3 * vertex);
    }
  };
}

function placing(placement: Placement): Pick<MeshUse, "move" | "mirrored"> {
  if (placement === ORIGIN) return {};
  return {
    mirrored: isMirrored(placement.stretch),
    move(vertices) {
      for (let at = 0; at < vertices.length; at += 3) vertices.set(place(placement, vec3.read(vertices, at)), at);
    },
  };
}

/** The mesh that a node shows and, if `deep`, those of its descendants, all in that node's space. */
export function meshesOfNode(container: Container, nodes: Hierarchy, root: SceneNode, deep: boolean): MeshUse[] {
  const { json } = container;
  const uses: MeshUse[] = [];
  const pending = [{ index: root.index, placement: ORIGIN }];
  for (const { index, placement } of pending) {
    const { mesh, skin, weights, children } = json.nodes[index];
    if (mesh !== undefined) {
      lookUp(json.meshes, mesh, nodePath(index, "mesh"));
      const moving = skin === undefined ? placing(placement) : { move: skinning(container, nodes, index, skin, root) };
      uses.push({ mesh, weights, ...moving });
    }
    if (!deep) break;
    for (const child of children) pending.push({ index: child, placement: compose(placement, nodes.at(child).local) });
  }
  return uses;
}
