import { type ShapeDescription, type Vec3, vec3 } from "@trunnion/core";
import type { Container } from "../file/container.js";
import { type MeshData, readMesh } from "../file/meshes.js";
import { applyBasis, type Basis, diagonalOf, isDiagonal, isMirrored } from "../file/placement.js";
import type { MeshShape } from "../physics/model.js";
import type { Warn } from "../warnings.js";
import type { ShapeUse } from "./primitives.js";

/** A mesh for drawing repeats a vertex for each normal that it has. */
function distinctPoints(vertices: readonly number[]): Vec3[] {
  const points = new Map<string, Vec3>();
  for (let at = 0; at < vertices.length; at += 3) {
    const point = vec3.read(vertices, at);
    points.set(String(point), point);
  }
  return [...points.values()];
}

function shapeOf(type: MeshShape["type"], { vertices, indices }: MeshData): ShapeDescription {
  return type === "hull" ? { type, points: distinctPoints(vertices) } : { type, vertices, indices };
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
  private readonly meshes = new Map<number, MeshData>();
  private readonly shapes = new Map<string, ShapeDescription>();

  constructor(private readonly container: Container) {}

  async stretch({ type, mesh: place }: MeshShape, stretch: Basis, warn: Warn): Promise<ShapeUse> {
    const mesh = this.meshes.get(place) ?? (await readMesh(this.container, place));
    this.meshes.set(place, mesh);
    for (const omission of mesh.omissions) warn(omission);
    const scale = diagonalOf(stretch);
    const isPlain = isDiagonal(stretch) && scale.every((factor) => factor > 0);
    const key = `${type} ${place} ${isPlain ? "" : stretch}`;
    const shape = this.shapes.get(key) ?? shapeOf(type, isPlain ? mesh : stretchMesh(mesh, stretch));
    this.shapes.set(key, shape);
    return isPlain && scale.some((factor) => factor !== 1) ? { shape, scale } : { shape };
  }
}
