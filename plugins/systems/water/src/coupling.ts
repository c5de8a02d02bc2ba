import type { ShapeLibrary, State, Vec3 } from "@trunnion/core";
import { BodyFlag, quat, Scratch, tensor, vec3 } from "@trunnion/core";
import type { Geometry } from "@trunnion/shapes";
import type { Pond } from "./basin.js";
import type { Floats } from "./floats.js";
import { Footprint } from "./footprint.js";
import { Immersion, type Waterline } from "./immersion.js";
import { type Skin, skinOf } from "./skins.js";

const UNTURNED = Float64Array.of(0, 0, 0, 1);

/** A collider that is in or near the water. */
export interface Swimmer {
  readonly body: number;
  readonly shape: Geometry;
  readonly skin: Skin;
  readonly rotation: Float64Array;
  /** Of the collider, from its body's centre of mass. */
  readonly offset: Vec3;
  /** What its footprint was laid by. */
  readonly middle: readonly number[];
  readonly variance: readonly number[];
  readonly depth: number;
}

export interface Displacement {
  readonly swimmers: readonly Swimmer[];
  /** The sum over the cells of how far the surface was raised. */
  readonly rise: number;
}

/** What bodies and a pond do to each other. `gravity` is along the basin's x, into its bed, and along its z. */
export class Coupling {
  private readonly part = new Immersion();
  private readonly footprint = new Footprint();
  private readonly scratch = new Scratch();

  constructor(
    private readonly state: State,
    private readonly shapes: ShapeLibrary,
  ) {}

  /**
   * Works out `displaced`, and with `raises` moves the surface by its change. It is measured from the plane at which the
   * water would rest, through `level`: measured from the surface that it raises, it would raise itself.
   */
  displace(pond: Pond, colliders: readonly number[], level: number, gravity: Vec3, raises: boolean): Displacement {
    const { part, footprint } = this;
    const { basin, height, displaced } = pond;
    const { axes, min, cells, spacing } = basin;
    const { pose, shape: shapeOf, body: bodyOf } = this.state.colliders.columns;
    const depths = this.scratch.float64("depths", basin.size).fill(0);
    const sides = cells.map((count, k) => count * spacing[k]);
    const pivot = sides.map((side, k) => min[k] + side / 2);
    const slope = [gravity[0], gravity[2]].map((along) => along / (gravity[1] || 1));
    const swimmers: Swimmer[] = [];
    for (const collider of colliders) {
      const shape = this.shapes.rows[shapeOf[collider]] as Geometry;
      const skin = skinOf(shape);
      const body = bodyOf[collider];
      const position = vec3.read(pose, 7 * collider);
      // A ball is not turned, so that its facets give it no side to lie on.
      const rotation = shape.type === "sphere" ? UNTURNED : pose.slice(7 * collider + 3, 7 * collider + 7);
      const centroid = vec3.add(position, quat.rotate(rotation, shape.centroid));
      const isOver = axes.every((axis, k) => Math.abs(centroid[axis] - pivot[k]) <= sides[k] / 2);
      if (!skin || !isOver || basin.sense * (centroid[basin.vertical] - basin.top) < -basin.depth) continue;
      const center = vec3.read(this.state.bodies.columns.center, 3 * body);
      const offset = vec3.sub(position, center);
      part.place(skin, rotation, offset);
      part.cut(this.waterline(pond, center, pivot, level, slope));
      const middle = axes.map((axis) => (part.volume > 0 ? center[axis] + part.center[axis] : centroid[axis]));
      const inertia = tensor.rotate(shape.unitInertia, rotation);
      const half = (inertia[0] + inertia[1] + inertia[2]) / 2;
      const variance = [half - inertia[axes[0]], half - inertia[axes[1]], -inertia[2 + axes[0] + axes[1]]];
      swimmers.push({ body, shape, skin, rotation, offset, middle, variance, depth: part.cover });
      if (part.volume === 0) continue;
      footprint.lay(pond, middle, variance, part.cover);
      footprint.displace(pond, part.volume, level, depths);
    }
    let rise = 0;
    for (let row = 0; row < depths.length; row++) {
      if (depths[row] === displaced[row]) continue;
      const change = raises ? Math.fround(depths[row]) - displaced[row] : 0;
      height[row] += change;
      rise += change;
      displaced[row] = depths[row];
    }
    return { swimmers, rise };
  }

  /** Adds to the loads of the dynamic bodies. */
  load(pond: Pond, swimmers: readonly Swimmer[], gravity: Vec3, dt: number, floats: Floats): void {
    const { part, footprint } = this;
    const { flags, center, velocity } = this.state.bodies.columns;
    for (const { body, shape, skin, rotation, offset, middle, variance, depth } of swimmers) {
      if (!(flags[body] & BodyFlag.dynamic)) continue;
      // One that the water has left is still given a load, of nothing, so that it wakes.
      const load = floats.loadOn(body);
      footprint.lay(pond, middle, variance, depth);
      const water = footprint.feel(pond);
      if (!water) continue;
      const waterline = this.waterline(pond, vec3.read(center, 3 * body), middle, water.level, water.slope);
      part.place(skin, rotation, offset);
      part.cut(waterline);
      if (part.volume === 0) continue;
      if (part.cover < 0) load.tide = Math.max(load.tide, Math.abs(water.rise));
      const current: Vec3 = [0, 0, 0];
      for (const [k, axis] of pond.basin.axes.entries()) current[axis] = water.current[k];
      const flow = { settings: pond.settings, gravity: gravity[1], normal: waterline.normal, current, dt };
      const [xx, yy, zz] = shape.unitInertia;
      load.add(part, flow, velocity.subarray(6 * body, 6 * body + 6), (xx + yy + zz) / 3);
    }
  }

  /** The plane that is `level` high at `place`, as seen from `center`. */
  private waterline(
    { basin }: Pond,
    center: Vec3,
    place: readonly number[],
    level: number,
    slope: readonly number[],
  ): Waterline {
    const normal: Vec3 = [0, 0, 0];
    normal[basin.vertical] = basin.sense;
    let depth = level + basin.sense * (basin.top - center[basin.vertical]);
    for (const [k, axis] of basin.axes.entries()) {
      normal[axis] = -slope[k];
      depth += slope[k] * (center[axis] - place[k]);
    }
    return { normal, level: depth };
  }
}
