import { fields, parse, type ShapeDescription, type Vec3Like } from "@trunnion/core";
import { type Geometry, shapeTypes, type Triangles, trianglesOf } from "@trunnion/shapes";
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

/** A hull or a mesh shows its facets. A heightfield shares its vertices, which shades it smooth. */
function faceted({ vertices, indices }: Triangles, isSmooth: boolean): BufferGeometry {
  if (isSmooth) return shaded(Float32Array.from(vertices), indices);
  const corners = new Float32Array(3 * indices.length);
  for (let at = 0; at < corners.length; at++) corners[at] = vertices[3 * indices[Math.floor(at / 3)] + (at % 3)];
  return shaded(corners);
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
    default:
      return faceted(trianglesOf(shape), shape.type === "heightfield");
  }
}

/** A geometry with normals for any shape, at a collider's `scale`. A plane becomes a square 2 km wide. */
export function geometryFromShape(shape: ShapeDescription, scale: Vec3Like = [1, 1, 1]): BufferGeometry {
  return geometryOf(
    shapeTypes.prepare(shapeTypes.parse(shape, "shape"), parse(fields.vector, scale, "scale"), "shape"),
  );
}
