import type { Vec3 } from "@trunnion/core";
import { Hit, Probe, pathTo, quat, TrunnionError, vec3 } from "@trunnion/core";
import type { Geometry, Polyhedron, Surface } from "@trunnion/shapes";
import { boundsOf, facetedPoints, raycast, shapeTypes, Triangle } from "@trunnion/shapes";
import { type Faces, facesOfLoops, facesOfTriangles } from "./mesh/faces.js";
import { areaVector, shellOf } from "./mesh/shell.js";
import { type Painter, paintFlat, paintMesh } from "./paint.js";
import type { Part } from "./schema.js";

/** One part of what is cut, in the frame of the whole. */
export interface Solid {
  readonly part: Part;
  /** Its place in the compound. */
  readonly index: number;
  readonly faces: Faces;
  readonly isConvex: boolean;
  readonly bounds: Float64Array;
  readonly volume: number;
  readonly centroid: Vec3;
  readonly paint: Painter;
  contains(point: Vec3): boolean;
}

type Form = Pick<Solid, "faces" | "paint" | "contains">;

const UNSCALED: Vec3 = [1, 1, 1];
/** Along no axis or diagonal, so that a ray does not run along the faces of a blocky mesh. */
const ASKEW = vec3.unit([0.5403, 0.3197, 0.7784]);

function placed({ position, rotation }: Part, points: Float64Array): Float64Array {
  const out = new Float64Array(points.length);
  for (let at = 0; at < points.length; at += 3) {
    out.set(vec3.add(position, quat.rotate(rotation, vec3.read(points, at))), at);
  }
  return out;
}

const toLocal = ({ position, rotation }: Part, point: Vec3): Vec3 => quat.unrotate(rotation, vec3.sub(point, position));

/** A round shape becomes a polyhedron with the same volume. A cylinder or a cone keeps its flat ends where they are. */
function faceted(part: Part, volume: number, path: string): Polyhedron {
  const points = facetedPoints(part.shape as Parameters<typeof facetedPoints>[0]);
  const hullAt = (scale: Vec3): Geometry => shapeTypes.prepare({ type: "hull", points }, scale, path);
  const ratio = volume / hullAt(part.scale).volume;
  const hasFlatEnd = part.shape.type === "cylinder" || part.shape.type === "cone";
  let growth = Math.sqrt(ratio);
  // Newton's method for the cube root, which starts within a percent of it.
  for (let i = 0; i < 4 && !hasFlatEnd; i++) growth = (2 * growth + ratio / (growth * growth)) / 3;
  const [x, y, z] = part.scale;
  return hullAt([x * growth, hasFlatEnd ? y : y * growth, z * growth]) as Polyhedron;
}

function convexForm(part: Part, polyhedron: Polyhedron): Form {
  const { planes, vertices } = polyhedron;
  return {
    faces: facesOfLoops({ ...polyhedron, vertices: placed(part, vertices) }),
    paint: paintFlat(part, boundsOf(vertices), (face) => vec3.read(planes, 4 * face)),
    contains(point) {
      const [x, y, z] = toLocal(part, point);
      for (let at = 0; at < planes.length; at += 4) {
        if (planes[at] * x + planes[at + 1] * y + planes[at + 2] * z > planes[at + 3]) return false;
      }
      return true;
    },
  };
}

function checkLengths(part: Part, vertices: number, triangles: number, path: string): void {
  const wanted = { uvs: 2 * vertices, normals: 3 * vertices, inner: triangles };
  for (const [field, length] of Object.entries(wanted) as [keyof typeof wanted, number][]) {
    const given = part[field]?.length ?? length;
    if (given === length) continue;
    const reason = vertices > 0 ? `expected ${length} numbers, got ${given}` : "is only for a mesh";
    throw new TrunnionError("invalid-value", pathTo(path, field), reason);
  }
}

/** The surface has welded the mesh's seams and mended its winding. */
function meshForm(part: Part, surface: Surface, given: Float64Array): Form {
  const local = given.map((coordinate, i) => coordinate * part.scale[i % 3]);
  const triangle = new Triangle();
  const all = new Int32Array(3 * surface.triangleCount);
  for (let index = 0; index < surface.triangleCount; index++) {
    surface.triangle(index, triangle);
    all.set(surface.solid ? triangle.vertices : triangle.vertices.reverse(), 3 * index);
  }
  const numbers = new Map<number, number>();
  const [indices, tags]: number[][] = [[], []];
  for (let index = 0; index < surface.triangleCount; index++) {
    const corners = all.subarray(3 * index, 3 * index + 3);
    if (corners[0] === corners[1] || corners[1] === corners[2] || corners[2] === corners[0]) continue;
    for (const vertex of corners) {
      if (!numbers.has(vertex)) numbers.set(vertex, numbers.size);
      indices.push(numbers.get(vertex) as number);
    }
    tags.push(index);
  }
  const used = Float64Array.from([...numbers.keys()].flatMap((vertex) => vec3.read(local, 3 * vertex)));
  const faces = facesOfTriangles(placed(part, used), indices);
  faces.tags.set(tags);
  const normalOf = (face: number): Vec3 => {
    const vector: Vec3 = [0, 0, 0];
    return areaVector(local, all, face, vector) > 0 ? vec3.unit(vector) : [0, 1, 0];
  };
  const [ray, hit, pose] = [new Probe(), new Hit(), Float64Array.of(0, 0, 0, 0, 0, 0, 1)];
  ray.direction.set(ASKEW);
  return {
    faces,
    paint: paintMesh(part, placed(part, local), paintFlat(part, boundsOf(used), normalOf)),
    contains(point) {
      ray.origin.set(toLocal(part, point));
      return raycast(surface, pose, 0, ray, Infinity, hit) && vec3.dot(normalOf(hit.triangle), ASKEW) > 0;
    },
  };
}

export function solidOf(part: Part, index: number, path: string): Solid {
  const shapePath = pathTo(path, "shape");
  const source = shapeTypes.parse(part.shape, shapePath);
  const geometry = shapeTypes.prepare(source, part.scale, shapePath);
  if (!(geometry.volume > 0 && geometry.volume < Infinity)) {
    const what = source.type === "mesh" ? "this mesh is not closed, so it" : `a ${source.type}`;
    throw new TrunnionError("unsupported", shapePath, `${what} has no volume to cut`);
  }
  let form: Form;
  if (geometry.type === "mesh") {
    const vertices = source.vertices as Float64Array;
    checkLengths(part, vertices.length / 3, geometry.triangleCount, path);
    form = meshForm(part, geometry, vertices);
  } else {
    checkLengths(part, 0, 0, path);
    const isFlat = source.type === "box" || source.type === "hull";
    form = convexForm(part, isFlat ? (geometry as Polyhedron) : faceted(part, geometry.volume, shapePath));
  }
  const { volume, centroid } = shellOf(form.faces, true);
  return { ...form, part, index, isConvex: !geometry.concave, bounds: boundsOf(form.faces.points), volume, centroid };
}

/** A box from its least x, y, z and its greatest. Its faces are +X, -X, +Y, and so on. */
export function boxSolid(bounds: Float64Array): Solid {
  const halfExtents = vec3.scale(vec3.sub(vec3.read(bounds, 3), bounds), 0.5);
  const shape = { type: "box", halfExtents } as const;
  const position = vec3.add(bounds, halfExtents);
  return solidOf({ shape, position, rotation: [0, 0, 0, 1], scale: UNSCALED, density: 1000 }, 0, "");
}
