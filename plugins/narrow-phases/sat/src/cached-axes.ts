import { type Axis, type AxisFinder, Gjk, type Part, PartKind, Vector } from "@trunnion/collision";
import { defineTable, f64, i32, type TableOf } from "@trunnion/core";
import { SeparatingAxes, Source, toleranceOf } from "./separating-axes.js";

/** What the last full test of each contact found. */
export const AXES = defineTable({
  name: "axes",
  role: "cache",
  columns: {
    /** Its `Source`, then the face or edge of each part. */
    feature: i32(3),
    /** The origin and the X and Y axes of b in the frame of a. Zero if the test stopped at a gap. */
    pose: f64(9),
  },
});

/** Separating axes for polyhedra, starting from each contact's last one, and GJK for whatever is round. */
export class CachedAxes implements AxisFinder {
  /** The contact whose parts are being compared. */
  contact = 0;

  private readonly axes = new SeparatingAxes();
  private readonly gjk = new Gjk();
  private readonly u = new Vector();

  constructor(private readonly table: TableOf<typeof AXES>) {}

  find(a: Part, b: Part, margin: number, axis: Axis): boolean {
    // A curved surface has no finite list of axes, and two triangles have no volume to part by one.
    if (a.kind < PartKind.box || b.kind < PartKind.box || b.kind === PartKind.triangle) {
      return this.gjk.find(a, b, margin, axis);
    }
    const { axes } = this;
    axes.begin(a, b);
    // One contact has many triangles, so their axes are not kept.
    if (a.kind === PartKind.triangle) axes.search(margin);
    else if (!this.recall(a, b, margin)) {
      axes.search(margin);
      this.remember(axes.separation <= margin);
    }
    if (axes.separation > margin) return false;
    axes.write(axis);
    return true;
  }

  /** Whether the old axis still parts the pair, or the pair has moved too little for another to be better. */
  private recall(a: Part, b: Part, margin: number): boolean {
    const { axes, contact, u } = this;
    const { feature, pose } = this.table.columns;
    if (feature[3 * contact] === Source.none) return false;
    axes.test(feature[3 * contact], feature[3 * contact + 1], feature[3 * contact + 2]);
    if (axes.separation > margin) return true;
    const { origin, x, y } = axes.relative;
    const at = 9 * contact;
    const turn = Math.sqrt(u.read(pose, at + 3).squaredDistance(x) + u.read(pose, at + 6).squaredDistance(y));
    const shift = Math.sqrt(u.read(pose, at).squaredDistance(origin));
    const arm = b.outerRadius + b.centroid.length();
    return axes.separation > -Infinity && turn < 0.1 && shift + turn * arm < toleranceOf(a, b);
  }

  private remember(complete: boolean): void {
    const { axes, contact } = this;
    const { feature, pose } = this.table.columns;
    feature[3 * contact] = axes.source;
    feature[3 * contact + 1] = axes.indexA;
    feature[3 * contact + 2] = axes.indexB;
    const at = 9 * contact;
    if (!complete) {
      pose.fill(0, at, at + 9);
      return;
    }
    axes.relative.origin.write(pose, at);
    axes.relative.x.write(pose, at + 3);
    axes.relative.y.write(pose, at + 6);
  }
}
