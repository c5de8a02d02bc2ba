import { NONE, type TriangleCuller } from "@trunnion/core";
import type { Surface } from "../geometry.js";
import { NearestOnTriangle } from "../nearest-on-triangle.js";
import { type TreeSurface, unitNormal } from "../surface/tree-surface.js";
import type { LocalQuery } from "./local-query.js";

/** Closer to a triangle than this, the way to it is mostly rounding, and its normal serves instead (m). */
const ON_SURFACE = 1e-9;

// Axes and signs are worked out without branches, which could not be predicted.
const nextAxis = (axis: number): number => (1 << axis) & 3;

/** Tests rays and points against triangles. Of equally near ones, the lowest in number is the answer. */
export class SurfaceTests {
  private surface: TreeSurface | undefined;
  private readonly origin = new Float64Array(3);
  private readonly direction = new Float64Array(3);
  private readonly noExtent = new Float64Array(3);
  private readonly corners = new Float64Array(9);
  /** Of the best triangle so far. */
  private readonly normal = new Float64Array(3);
  private readonly nearest = new NearestOnTriangle();
  /** The axis along which the ray runs most. */
  private major = 0;
  /** How far the ray goes along each of the next two axes, for a unit along that one. */
  private shearX = Number.NaN;
  private shearY = Number.NaN;

  constructor(private readonly query: LocalQuery) {}

  ray(surface: Surface, triangles: TriangleCuller | undefined): boolean {
    const { query, origin, direction, normal } = this;
    this.begin(surface, origin);
    direction[0] = query.dx;
    direction[1] = query.dy;
    direction[2] = query.dz;
    const xy = +(Math.abs(query.dx) <= Math.abs(query.dy));
    const k = xy + (2 - xy) * +(Math.abs(query.dz) > Math.abs(direction[xy]));
    this.major = k;
    this.shearX = direction[nextAxis(k)] / direction[k];
    this.shearY = direction[nextAxis(nextAxis(k))] / direction[k];
    if (triangles) triangles.cast(origin, direction, query.distance, this.testRay);
    else surface.cast(origin, direction, this.noExtent, query.distance, this.visitRay);
    if (!this.end()) return false;
    const side = 1 - 2 * +(normal[0] * query.dx + normal[1] * query.dy + normal[2] * query.dz > 0);
    return query.found(query.distance, side * normal[0], side * normal[1], side * normal[2]);
  }

  point(surface: Surface): boolean {
    const { query, nearest, normal } = this;
    this.begin(surface, nearest.from);
    surface.near(nearest.from, query.distance, this.visitPoint);
    if (!this.end()) return false;
    return query.distance > ON_SURFACE || query.found(query.distance, normal[0], normal[1], normal[2]);
  }

  private begin(surface: Surface, point: Float64Array): void {
    this.surface = surface as TreeSurface;
    point[0] = this.query.x;
    point[1] = this.query.y;
    point[2] = this.query.z;
  }

  /** Lets go of the surface, which may be large, and tells whether a triangle was found. */
  private end(): boolean {
    this.surface = undefined;
    return this.query.triangle !== NONE;
  }

  private improves(distance: number, triangle: number): boolean {
    const { query } = this;
    return distance === query.distance
      ? query.triangle === NONE || triangle < query.triangle
      : distance < query.distance;
  }

  /**
   * Woop, Benthin and Wald 2013. The corners are sheared so that the ray is an axis. Two triangles then work out the
   * same number, with opposite signs, for the edge that they share, so no ray passes between them.
   */
  private readonly testRay = (triangle: number, corners: Float64Array, at: number): number => {
    const { query, origin, direction, major: k, shearX, shearY } = this;
    const i = nextAxis(k);
    const j = nextAxis(i);
    const az = corners[at + k] - origin[k];
    const bz = corners[at + 3 + k] - origin[k];
    const cz = corners[at + 6 + k] - origin[k];
    const ax = corners[at + i] - origin[i] - shearX * az;
    const ay = corners[at + j] - origin[j] - shearY * az;
    const bx = corners[at + 3 + i] - origin[i] - shearX * bz;
    const by = corners[at + 3 + j] - origin[j] - shearY * bz;
    const cx = corners[at + 6 + i] - origin[i] - shearX * cz;
    const cy = corners[at + 6 + j] - origin[j] - shearY * cz;
    const u = cx * by - cy * bx;
    const v = ax * cy - ay * cx;
    const w = bx * ay - by * ax;
    if ((+(u < 0) | +(v < 0) | +(w < 0)) & (+(u > 0) | +(v > 0) | +(w > 0))) return query.distance;
    // From a corner, so that a triangle square to the major axis gives its distance with no rounding.
    const t = (az + (v * (bz - az) + w * (cz - az)) / (u + v + w)) / direction[k];
    if (t >= 0 && t < Infinity && this.improves(t, triangle)) {
      query.distance = Math.abs(t);
      query.triangle = triangle;
      unitNormal(corners, this.normal, at);
    }
    return query.distance;
  };

  private readonly visitRay = (triangle: number): number => {
    this.surface?.corners(triangle, this.corners);
    return this.testRay(triangle, this.corners, 0);
  };

  private readonly visitPoint = (triangle: number): number => {
    const { query, corners, nearest } = this;
    this.surface?.corners(triangle, corners);
    nearest.squared = Infinity;
    nearest.offer(corners, 0, 3, 6);
    const distance = Math.sqrt(nearest.squared);
    if (this.improves(distance, triangle)) {
      query.found(distance, query.x - nearest.point[0], query.y - nearest.point[1], query.z - nearest.point[2]);
      query.triangle = triangle;
      unitNormal(corners, this.normal);
    }
    return query.distance;
  };
}
