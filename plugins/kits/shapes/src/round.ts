import type { Shape, Vec3 } from "@trunnion/core";
import { cos, pathTo, sin } from "@trunnion/core";
import type { Convex, Plane } from "./geometry.js";
import { checkSize, scalePoints } from "./points.js";
import { makeHull, NO_MATERIALS } from "./polyhedra.js";
import type { RoundSource } from "./schema.js";

/** Scales this close count as equal: a transform that went through 32-bit floats is rarely uniform to the bit. */
const SAME_SCALE = 1e-5;
/** Sides of the hull that stands for a stretched round shape. Each lies within 0.9% of the radius. */
const SEGMENTS = 24;

/** A solid of revolution about Y. `across` and `along` are the mean squares of x and of y, about the centroid. */
interface Measures {
  volume: number;
  centroidY: number;
  across: number;
  along: number;
  innerRadius: number;
  outerRadius: number;
}

/** `r` is the radius and `h` the half-height. A sphere is a capsule with no height. */
function measure(type: RoundSource["type"], r: number, h: number): Measures {
  const tube = 2 * Math.PI * r * r * h;
  if (type === "cylinder") {
    return {
      volume: tube,
      centroidY: 0,
      across: (r * r) / 4,
      along: (h * h) / 3,
      innerRadius: Math.min(r, h),
      outerRadius: Math.sqrt(r * r + h * h),
    };
  }
  if (type === "cone") {
    return {
      volume: tube / 3,
      centroidY: -h / 2,
      across: (3 * r * r) / 20,
      along: (3 * h * h) / 20,
      innerRadius: Math.min(h / 2, (1.5 * h * r) / Math.sqrt(r * r + 4 * h * h)),
      outerRadius: Math.max(1.5 * h, Math.sqrt(r * r + (h * h) / 4)),
    };
  }
  const ball = (4 / 3) * Math.PI * r * r * r;
  const caps = ball / (ball + tube);
  return {
    volume: ball + tube,
    centroidY: 0,
    across: ((1 - caps) * r * r) / 4 + (caps * r * r) / 5,
    // A cap's centroid is 3r/8 beyond the end of the tube.
    along: ((1 - caps) * h * h) / 3 + caps * ((r * r) / 5 + (3 * h * r) / 4 + h * h),
    innerRadius: r,
    outerRadius: r + h,
  };
}

/** Round shapes and the plane come from this one literal, so that code which takes any shape meets few hidden classes. */
function revolved(type: RoundSource["type"] | "plane", radius: number, halfHeight: number, measures: Measures): Shape {
  const { across, along } = measures;
  const shape = {
    type,
    volume: measures.volume,
    centroid: [0, measures.centroidY, 0],
    unitInertia: [across + along, 2 * across, across + along, 0, 0, 0],
    innerRadius: measures.innerRadius,
    outerRadius: measures.outerRadius,
    rounding: type === "sphere" || type === "capsule" ? radius : 0,
    rollingRadius: radius,
    concave: false,
    materials: NO_MATERIALS,
    radius,
    halfHeight,
  } as const;
  return shape;
}

export function makePlane(): Plane {
  const endless = { volume: Infinity, innerRadius: Infinity, outerRadius: Infinity };
  return revolved("plane", 0, 0, { ...endless, centroidY: 0, across: 0, along: 0 }) as Plane;
}

/** The radius and the height of each ring of points on the surface. */
function profile(type: RoundSource["type"], r: number, h: number): [radius: number, y: number][] {
  if (type === "cylinder" || type === "cone") {
    return [
      [r, -h],
      [type === "cone" ? 0 : r, h],
    ];
  }
  return Array.from({ length: SEGMENTS / 4 + 1 }, (_, ring) => (2 * Math.PI * ring) / SEGMENTS).flatMap((angle) => [
    [r * cos(angle), h + r * sin(angle)],
    [r * cos(angle), -h - r * sin(angle)],
  ]);
}

/** x, y, z of points on a round shape, whose hull has its outline in 24 sides. */
export function facetedPoints(source: RoundSource): Float64Array {
  const rings = profile(source.type, source.radius, source.type === "sphere" ? 0 : source.halfHeight);
  const points = rings.flatMap(([radius, y]) =>
    Array.from({ length: SEGMENTS }, (_, i) => (2 * Math.PI * i) / SEGMENTS).flatMap((angle) => [
      radius * cos(angle),
      y,
      radius * sin(angle),
    ]),
  );
  return Float64Array.from(points);
}

/** A hull with the outline of a stretched round shape, and with that shape's exact mass properties. */
function stretched(source: RoundSource, h: number, scale: Readonly<Vec3>, path: string): Convex {
  const { type, radius: r } = source;
  const [x, y, z] = scale;
  const { volume, centroidY, across, along } = measure(type, r, h);
  const [xx, yy, zz] = [across * x * x, along * y * y, across * z * z];
  return makeHull(scalePoints(facetedPoints(source), scale), path, {
    volume: volume * Math.abs(x * y * z),
    centroid: [0, centroidY * y, 0],
    unitInertia: [yy + zz, xx + zz, xx + yy, 0, 0, 0],
    rollingRadius: (r * (Math.abs(x) + Math.abs(z))) / 2,
  });
}

export function makeRound(source: RoundSource, scale: Readonly<Vec3>, path: string): Convex {
  const { type } = source;
  const givenHeight = type === "sphere" ? 0 : source.halfHeight;
  const [x, y, z] = scale.map(Math.abs);
  const same = (other: number): boolean => Math.abs(x - other) <= SAME_SCALE * x;
  const keepsForm = same(z) && (type === "cylinder" || (type === "cone" ? scale[1] > 0 : same(y)));
  if (!keepsForm) return stretched(source, givenHeight, scale, path);
  const radius = checkSize(source.radius * x, pathTo(path, "radius"));
  const halfHeight = type === "sphere" ? 0 : checkSize(givenHeight * y, pathTo(path, "halfHeight"));
  return revolved(type, radius, halfHeight, measure(type, radius, halfHeight)) as Convex;
}
