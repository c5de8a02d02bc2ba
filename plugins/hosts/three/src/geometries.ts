import { fields, parse, type ShapeDescription, type Vec3Like } from "@trunnion/core";
import { type Geometry, type Polyhedron, type Surface, shapeTypes, Triangle } from "@trunnion/shapes";
import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  CapsuleGeometry,
  ConeGeometry,
  CylinderGeometry,
  PlaneGeometry,
  SphereGeometry,
} from "three";

const SEGMENTS = 32;
/** The side of the square that stands for an endless plane (m). */
const PLANE_SIZE = 2000;

function shaded(vertices: Float32Array, indices?: Uint32Array): BufferGeometry {
  const geometry = new BufferGeometry().setAttribute("position", new BufferAttribute(vertices, 3));
  if (indices) geometry.setIndex(new BufferAttribute(indices, 1));
  geometry.computeVertexNormals();
  return geometry;
}

function ofPolyhedron({ vertices, faceStarts, faceVertices }: Polyhedron): BufferGeometry {
  const corners: number[] = [];
  for (let face = 0; face + 1 < faceStarts.length; face++) {
    for (let k = faceStarts[face] + 2; k < faceStarts[face + 1]; k++) {
      for (const vertex of [faceVertices[faceStarts[face]], faceVertices[k - 1], faceVertices[k]]) {
        corners.push(...vertices.subarray(3 * vertex, 3 * vertex + 3));
      }
    }
  }
  return shaded(Float32Array.from(corners));
}

/** A mesh shows its facets. A heightfield shares its vertices, which shades it smooth. */
function ofSurface(surface: Surface): BufferGeometry {
  const triangle = new Triangle();
  const corners = new Float32Array(9 * surface.triangleCount);
  const indices = new Uint32Array(3 * surface.triangleCount);
  for (let index = 0; index < surface.triangleCount; index++) {
    surface.triangle(index, triangle);
    corners.set(triangle.corners, 9 * index);
    indices.set(triangle.vertices, 3 * index);
  }
  if (surface.type === "mesh") return shaded(corners);
  const shared = new Float32Array(3 * indices.reduce((count, vertex) => Math.max(count, vertex + 1), 0));
  for (let at = 0; at < corners.length; at++) shared[3 * indices[Math.floor(at / 3)] + (at % 3)] = corners[at];
  return shaded(shared, indices);
}

/** The geometry of a shape as the engine has prepared it. */
export function geometryOf(shape: Geometry): BufferGeometry {
  switch (shape.type) {
    case "sphere":
      return new SphereGeometry(shape.radius, SEGMENTS, SEGMENTS / 2);
    case "box":
      return new BoxGeometry(...shape.halfExtents.map((half) => 2 * half));
    case "capsule":
      return new CapsuleGeometry(shape.radius, 2 * shape.halfHeight, SEGMENTS / 4, SEGMENTS);
    case "cylinder":
      return new CylinderGeometry(shape.radius, shape.radius, 2 * shape.halfHeight, SEGMENTS);
    case "cone":
      return new ConeGeometry(shape.radius, 2 * shape.halfHeight, SEGMENTS);
    case "plane":
      return new PlaneGeometry(PLANE_SIZE, PLANE_SIZE, SEGMENTS, SEGMENTS).rotateX(-Math.PI / 2);
    case "hull":
      return ofPolyhedron(shape);
    default:
      return ofSurface(shape);
  }
}

/** A geometry with normals for any shape, at a collider's `scale`. A plane becomes a square 2 km wide. */
export function geometryFromShape(shape: ShapeDescription, scale: Vec3Like = [1, 1, 1]): BufferGeometry {
  return geometryOf(
    shapeTypes.prepare(shapeTypes.parse(shape, "shape"), parse(fields.vector, scale, "scale"), "shape"),
  );
}
