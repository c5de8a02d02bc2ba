import type { Drawing } from "@trunnion/core";
import {
  BufferAttribute,
  BufferGeometry,
  Color,
  CylinderGeometry,
  DoubleSide,
  LineBasicMaterial,
  LineSegments,
  Matrix4,
  Mesh,
  MeshStandardMaterial,
  type Object3D,
  PlaneGeometry,
  Points,
  PointsMaterial,
  Quaternion,
  SphereGeometry,
  Vector3,
} from "three";
import type { Painter } from "./colors.js";
import { Instances } from "./instances.js";
import { Pattern, puffMaterial, sharedMaterial, solidMaterial } from "./materials.js";

/** Shows one drawing after another, so long as their {@link styleOf} is the same. */
export interface Stroke {
  show(drawing: Drawing, paint: Painter): void;
  dispose(): void;
}

/** Beyond this many vertices, balls and rods have fewer sides. */
const CROWD = 500;
/** Of a puff whose drawing gives none (m). */
const PUFF_RADIUS = 0.05;
const Y = new Vector3(0, 1, 0);

const [matrix, color, otherColor, turn] = [new Matrix4(), new Color(), new Color(), new Quaternion()];
const [from, to, size] = [new Vector3(), new Vector3(), new Vector3()];

const valueAt = (value: number | ArrayLike<number>, vertex: number): number =>
  typeof value === "number" ? value : value[vertex];
const isCrowd = ({ vertices }: Drawing): boolean => vertices.length > 3 * CROWD;
const opacityOf = ({ opacity }: Drawing): number => (typeof opacity === "number" ? opacity : 1);

function instanced(instances: Instances, fill: Stroke["show"]): Stroke {
  return {
    show(drawing, paint) {
      fill(drawing, paint);
      instances.flush();
    },
    dispose() {
      instances.dispose();
      instances.geometry.dispose();
    },
  };
}

function dots(parent: Object3D, first: Drawing): Stroke {
  const isPuff = first.opacity !== undefined;
  const instances = isPuff
    ? new Instances(parent, new PlaneGeometry(2, 2), puffMaterial())
    : new Instances(
        parent,
        new SphereGeometry(1, ...(isCrowd(first) ? [8, 5] : [16, 12])),
        solidMaterial(Pattern.none),
      );
  return instanced(instances, ({ vertices, indices, radius = PUFF_RADIUS, opacity = 1 }, paint) => {
    for (let at = 0, count = indices?.length ?? vertices.length / 3; at < count; at++) {
      const vertex = indices ? indices[at] : at;
      const r = valueAt(radius, vertex);
      matrix.makeScale(r, isPuff ? valueAt(opacity, vertex) : r, r).setPosition(from.fromArray(vertices, 3 * vertex));
      instances.add(matrix, paint(vertex, color));
    }
  });
}

function rods(parent: Object3D, first: Drawing): Stroke {
  const geometry = new CylinderGeometry(1, 1, 1, isCrowd(first) ? 5 : 14);
  const instances = new Instances(parent, geometry, solidMaterial(Pattern.none, opacityOf(first)));
  return instanced(instances, ({ vertices, indices, radius = 0 }, paint) => {
    for (let at = 0, end = indices?.length ?? vertices.length / 3; at + 1 < end; at += 2) {
      const [a, b] = indices ? [indices[at], indices[at + 1]] : [at, at + 1];
      const length = to
        .fromArray(vertices, 3 * b)
        .sub(from.fromArray(vertices, 3 * a))
        .length();
      if (!(length > 0)) continue;
      const r = (valueAt(radius, a) + valueAt(radius, b)) / 2;
      // A slender rod runs on a little, which closes the bend to the next. A squat one, such as a wheel, is left true.
      size.set(r, length > r ? length + r / 2 : length, r);
      matrix.compose(from.addScaledVector(to, 0.5), turn.setFromUnitVectors(Y, to.divideScalar(length)), size);
      instances.add(matrix, paint(a, color).lerp(paint(b, otherColor), 0.5));
    }
  });
}

function primitiveOf(drawing: Drawing): Mesh | LineSegments | Points {
  const { kind, flat = false } = drawing;
  const transparent = opacityOf(drawing) < 1;
  const key = `${kind} ${transparent} ${flat}`;
  const common = { vertexColors: true, transparent, depthWrite: !transparent };
  if (kind === "lines")
    return new LineSegments(
      new BufferGeometry(),
      sharedMaterial(key, () => new LineBasicMaterial(common)),
    );
  if (kind === "points") {
    return new Points(
      new BufferGeometry(),
      sharedMaterial(key, () => new PointsMaterial({ ...common, size: 4, sizeAttenuation: false })),
    );
  }
  const surface = { ...common, side: DoubleSide, flatShading: flat, roughness: transparent ? 0.18 : 0.7 };
  const mesh = new Mesh(
    new BufferGeometry(),
    sharedMaterial(key, () => new MeshStandardMaterial(surface)),
  );
  return Object.assign(mesh, { castShadow: !transparent, receiveShadow: true });
}

/** A buffer cannot be resized on the graphics card, so a geometry that is too small is replaced by a roomier one. */
function geometryFor(old: BufferGeometry, vertexCount: number, indexCount: number): BufferGeometry {
  if (old.index && old.index.count >= indexCount && old.attributes.position.count >= vertexCount) return old;
  const room = (count: number): number => (old.index ? 2 * count : count);
  old.dispose();
  return new BufferGeometry()
    .setAttribute("position", new BufferAttribute(new Float32Array(3 * room(vertexCount)), 3))
    .setAttribute("color", new BufferAttribute(new Float32Array(4 * room(vertexCount)), 4))
    .setIndex(new BufferAttribute(new Uint32Array(room(indexCount)), 1));
}

function primitives(parent: Object3D, first: Drawing): Stroke {
  const object = primitiveOf(first);
  object.frustumCulled = false;
  parent.add(object);
  return {
    show(drawing, paint) {
      const { vertices, indices } = drawing;
      const count = indices?.length ?? vertices.length / 3;
      const geometry = geometryFor(object.geometry, vertices.length / 3, count);
      const { position, color: tint } = geometry.attributes;
      const index = geometry.index as BufferAttribute;
      position.array.set(vertices);
      for (let at = 0; at < count; at++) index.array[at] = indices ? indices[at] : at;
      index.array.fill(0, count);
      for (let vertex = 0, opacity = opacityOf(drawing); 3 * vertex < vertices.length; vertex++) {
        const { r, g, b } = paint(vertex, color);
        tint.setXYZW(vertex, r, g, b, opacity);
      }
      for (const attribute of [position, tint, index]) attribute.needsUpdate = true;
      if (drawing.kind === "triangles") geometry.computeVertexNormals();
      geometry.setDrawRange(0, count);
      geometry.boundingBox = null;
      object.geometry = geometry;
    },
    dispose: () => object.removeFromParent().geometry.dispose(),
  };
}

function makerOf({ kind, radius, opacity }: Drawing): (parent: Object3D, first: Drawing) => Stroke {
  if (kind === "points" && (radius ?? opacity) !== undefined) return dots;
  return kind === "lines" && radius !== undefined ? rods : primitives;
}

/** Equal for drawings that one stroke can show. */
export function styleOf(drawing: Drawing): string {
  const { kind, radius, opacity, flat } = drawing;
  return [kind, radius === undefined, opacity === undefined, opacityOf(drawing), flat, isCrowd(drawing)].join();
}

export const createStroke = (parent: Object3D, first: Drawing): Stroke => makerOf(first)(parent, first);
