import type { Surface } from "@trunnion/shapes";
import { type Part, PartKind } from "../convex/part.js";
import type { Frame } from "../frame.js";
import { Vector } from "../vector.js";

/** Triangles of a surface, gathered before any is worked on, so that searches never nest. */
export class TriangleList {
  readonly indices: number[] = [];
  count = 0;

  private readonly box = new Float64Array(6);
  private readonly normal = new Float64Array(3);
  private readonly middle = new Vector();
  private readonly half = new Vector();
  private readonly push = (index: number): void => {
    this.indices[this.count++] = index;
  };
  private distance = 0;
  private readonly pushAndGoOn = (index: number): number => {
    this.indices[this.count++] = index;
    return this.distance;
  };

  /** Those that a box of half-size `extent` may meet on its way along a unit vector. */
  alongRay(
    surface: Surface,
    origin: Float64Array,
    direction: Float64Array,
    extent: Float64Array,
    distance: number,
  ): this {
    this.count = 0;
    this.distance = distance;
    surface.cast(origin, direction, extent, distance, this.pushAndGoOn);
    return this;
  }

  inBox(surface: Surface, box: Float64Array): this {
    this.count = 0;
    surface.overlap(box, this.push);
    return this;
  }

  /** Those that may be within `padding` of a part, which is placed in the surface's frame. */
  nearPart(surface: Surface, part: Part, padding: number): this {
    if (part.kind === PartKind.plane) this.boundUnder(part.frame, surface.bounds, padding);
    else part.bound(padding, this.box);
    return this.inBox(surface, this.box);
  }

  /** Those that may be within `padding` of another surface, whose `frame` is given in the first one's. */
  nearSurface(surface: Surface, { bounds }: Surface, frame: Frame, padding: number): this {
    const { middle, half, box } = this;
    const { x, y, z } = frame;
    middle.between(middle.read(bounds, 0), half.read(bounds, 3), 0.5);
    half.difference(half, middle);
    half.set(
      padding + half.x * Math.abs(x.x) + half.y * Math.abs(y.x) + half.z * Math.abs(z.x),
      padding + half.x * Math.abs(x.y) + half.y * Math.abs(y.y) + half.z * Math.abs(z.y),
      padding + half.x * Math.abs(x.z) + half.y * Math.abs(y.z) + half.z * Math.abs(z.z),
    );
    frame.pointOut(middle, middle).difference(middle, half).write(box, 0);
    middle.along(middle, half, 2).write(box, 3);
    return this.inBox(surface, box);
  }

  /** Bounds what of a box is in a half-space. */
  private boundUnder(plane: Frame, bounds: Float64Array, padding: number): void {
    const { box, normal } = this;
    plane.y.write(normal, 0);
    // How far the box's lowest corner is under the plane.
    let depth = plane.y.dot(plane.origin) + padding;
    for (let i = 0; i < 3; i++) depth -= normal[i] * bounds[normal[i] > 0 ? i : 3 + i];
    depth = Math.max(depth, 0);
    for (let i = 0; i < 3; i++) {
      box[i] = normal[i] < 0 ? Math.max(bounds[i], bounds[3 + i] + depth / normal[i]) : bounds[i];
      box[3 + i] = normal[i] > 0 ? Math.min(bounds[3 + i], bounds[i] + depth / normal[i]) : bounds[3 + i];
    }
  }
}
