import { type ShapeDescription, type Vec3, vec3 } from "@trunnion/core";
import { fitBox } from "@trunnion/shapes";
import type { Container } from "../file/container.js";
import type { Hierarchy } from "../file/hierarchy.js";
import { type MeshData, type MeshUse, readMeshes } from "../file/meshes.js";
import { meshesOfNode } from "../file/node-meshes.js";
import { applyBasis, type Basis, diagonalOf, isDiagonal, isMirrored } from "../file/placement.js";
import type { MeshShape } from "../physics/model.js";
import { remembered } from "../remembered.js";
import type { Warn } from "../warnings.js";
import type { ShapeUse } from "./primitives.js";

interface Parts {
  readonly name: string;
  readonly parts: readonly MeshUse[];
}

/** A mesh for drawing repeats a vertex for each normal that it has. */
function distinctPoints(vertices: readonly number[]): Vec3[] {
  const points = new Map<string, Vec3>();
  for (let at = 0; at < vertices.length; at += 3) {
    const point = vec3.read(vertices, at);
    points.set(String(point), point);
  }
  return [...points.values()];
}

function useOf(type: MeshShape["type"], { vertices, indices }: MeshData): ShapeUse {
  if (type === "mesh" || vertices.length === 0) return { shape: { type: "mesh", vertices, indices } };
  if (type === "hull") return { shape: { type, points: distinctPoints(vertices) } };
  const { shape, position } = fitBox(vertices);
  return { shape: shape as ShapeDescription, offset: position };
}

function stretchMesh(mesh: MeshData, stretch: Basis): MeshData {
  const vertices: number[] = [];
  for (let at = 0; at < mesh.vertices.length; at += 3)
    vertices.push(...applyBasis(stretch, vec3.read(mesh.vertices, at)));
  // A mirror turns each triangle inside out, and reversing the whole list turns each back.
  return { ...mesh, vertices, indices: isMirrored(stretch) ? [...mesh.indices].reverse() : mesh.indices };
}

/** Makes shapes of a file's meshes. Nodes that use one mesh share its description, and each has its own scale. */
export class MeshShapes {
  private readonly sources = new Map<string, Parts>();
  private readonly meshes = new Map<string, MeshData>();
  private readonly uses = new Map<string, ShapeUse>();

  constructor(
    private readonly container: Container,
    private readonly hierarchy: Hierarchy,
  ) {}

  async stretch({ type, source }: MeshShape, stretch: Basis, warn: Warn): Promise<ShapeUse> {
    const { name, parts } = remembered(this.sources, JSON.stringify(source), () => this.partsOf(source));
    const mesh = this.meshes.get(name) ?? (await readMeshes(this.container, parts));
    this.meshes.set(name, mesh);
    for (const omission of mesh.omissions) warn(omission);
    const scale = diagonalOf(stretch);
    const isPlain = type !== "bounds" && isDiagonal(stretch) && scale.every((factor) => factor > 0);
    const key = `${type} ${name} ${isPlain ? "" : stretch}`;
    const use = this.uses.get(key) ?? useOf(type, isPlain ? mesh : stretchMesh(mesh, stretch));
    this.uses.set(key, use);
    return isPlain && scale.some((factor) => factor !== 1) ? { ...use, scale } : use;
  }

  /** Nodes that show a mesh unmoved, with the same weights, get one name. */
  private partsOf(source: MeshShape["source"]): Parts {
    const { container, hierarchy } = this;
    const parts =
      "mesh" in source ? [source] : meshesOfNode(container, hierarchy, hierarchy.at(source.node), source.deep);
    return { name: JSON.stringify(parts.some((part) => "move" in part) ? source : parts), parts };
  }
}
