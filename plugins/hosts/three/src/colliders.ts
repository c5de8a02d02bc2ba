import { type ColliderDescription, quote, suggest, TrunnionError } from "@trunnion/core";
import { fitBox, fitCapsule, fitOrientedBox, fitSphere } from "@trunnion/shapes";
import { type BufferGeometry, type InstancedMesh, Matrix4, type Mesh, type Object3D, Quaternion, Vector3 } from "three";

/** What to make of a geometry: its own triangles, its convex hull, or a simple shape round it. */
export type ShapeKind = "mesh" | "hull" | "box" | "oriented-box" | "sphere" | "capsule";

const FITS = { box: fitBox, "oriented-box": fitOrientedBox, sphere: fitSphere, capsule: fitCapsule };
const KINDS = ["mesh", "hull", ...Object.keys(FITS)];

/** The corners of the triangles that three.js would draw, anticlockwise even under a mirroring. */
function cornersOf({ index, attributes, drawRange }: BufferGeometry, mirrored: boolean): number[] {
  const end = Math.min((index ?? attributes.position).count, drawRange.start + drawRange.count);
  const corners: number[] = [];
  for (let at = drawRange.start; at < end; at++) corners.push(index ? index.getX(at) : at);
  return mirrored ? corners.reverse() : corners;
}

/**
 * A collider that fits a geometry, after `transform` if one is given. It is plain JSON, to which a density or a
 * friction can be added. Interleaved, quantised and unindexed geometries all do.
 */
export function colliderFromGeometry(
  geometry: BufferGeometry,
  kind: ShapeKind = "hull",
  transform: Matrix4 = new Matrix4(),
): ColliderDescription {
  if (!KINDS.includes(kind)) {
    throw new TrunnionError("unknown-name", "kind", `no kind of shape is named ${quote(kind)}${suggest(kind, KINDS)}`);
  }
  const position = geometry?.attributes?.position;
  if (!position?.count) throw new TrunnionError("invalid-value", "geometry", "expected a geometry with positions");
  const point = new Vector3();
  const vertex = (index: number): number[] =>
    point.fromBufferAttribute(position, index).applyMatrix4(transform).toArray();
  const indices = cornersOf(geometry, transform.determinant() < 0);
  if (kind === "mesh") {
    const vertices = Array.from({ length: position.count }, (_, index) => vertex(index)).flat();
    return { shape: { type: "mesh", vertices, indices } };
  }
  const points = [...new Set(indices)].map(vertex);
  return kind === "hull" ? { shape: { type: "hull", points } } : FITS[kind](points);
}

function placementsOf(mesh: Mesh | InstancedMesh): Matrix4[] {
  if (!("isInstancedMesh" in mesh)) return [mesh.matrixWorld.clone()];
  return Array.from({ length: mesh.count }, (_, index) =>
    new Matrix4().fromArray(mesh.instanceMatrix.array, 16 * index).premultiply(mesh.matrixWorld),
  );
}

/**
 * A collider for each mesh and instance in an object, for a body at the object's position and rotation in the world.
 * All scales, the object's own and its parents' too, are worked into the shapes.
 */
export function collidersFromObject(object: Object3D, kind: ShapeKind = "hull"): ColliderDescription[] {
  object.updateWorldMatrix(true, true);
  const [position, rotation] = [object.getWorldPosition(new Vector3()), object.getWorldQuaternion(new Quaternion())];
  const toBody = new Matrix4().makeRotationFromQuaternion(rotation.normalize()).setPosition(position).invert();
  const meshes = object.getObjectsByProperty("isMesh", true) as Mesh[];
  return meshes.flatMap((mesh) =>
    placementsOf(mesh).map((placement) => colliderFromGeometry(mesh.geometry, kind, placement.premultiply(toBody))),
  );
}
