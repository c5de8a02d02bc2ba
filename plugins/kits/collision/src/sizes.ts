import type { Shape, ShapeLibrary } from "@trunnion/core";
import type { Geometry } from "@trunnion/shapes";

const TYPES: readonly string[] = ["box", "sphere", "capsule", "cylinder", "cone"];

/** Up to this many shapes stay in the processor's caches as they are. */
const FEW = 256;

/** A row's record is a tag, and then three half-extents, or a radius and a half-height. */
const STRIDE = 4;
/** A tag is this times the library's version, plus one more than a place in `TYPES`. */
const TAGS = TYPES.length + 1;

/**
 * The sizes of the library's simple shapes, side by side. Among thousands of shapes that all differ, a ray would
 * otherwise wait for memory four times on its way from a row to a size.
 */
export class Sizes {
  private records = new Float64Array(0);
  /** With all that `raycast` reads of a shape of each type. The fractions make V8 keep them as floats from the start. */
  private readonly standIns = TYPES.map((type) => ({
    type,
    halfExtents: [0.5, 0.5, 0.5],
    radius: 0.5,
    halfHeight: 0.5,
  }));

  constructor(private readonly library: ShapeLibrary) {}

  /** What `raycast` may take for the shape in a row, until the next call. It is `undefined` where nothing is gained. */
  standIn(row: number): Shape | undefined {
    const { rows, version } = this.library;
    if (rows.length <= FEW) return undefined;
    const at = STRIDE * row;
    if (at >= this.records.length) this.records = new Float64Array(2 * STRIDE * rows.length).fill(-1);
    const { records } = this;
    if (records[at] < TAGS * version) this.copy(rows[row] as Geometry, at);
    const place = (records[at] - TAGS * version - 1) | 0;
    if (place < 0) return undefined;
    const standIn = this.standIns[place];
    standIn.radius = standIn.halfExtents[0] = records[at + 1];
    standIn.halfHeight = standIn.halfExtents[1] = records[at + 2];
    standIn.halfExtents[2] = records[at + 3];
    return standIn as unknown as Shape;
  }

  private copy(shape: Geometry, at: number): void {
    const { records } = this;
    records[at] = TAGS * this.library.version + TYPES.indexOf(shape.type) + 1;
    if (shape.type === "box") {
      for (let axis = 0; axis < 3; axis++) records[at + 1 + axis] = shape.halfExtents[axis];
    } else if ("radius" in shape) {
      records[at + 1] = shape.radius;
      records[at + 2] = shape.halfHeight;
    }
  }
}
