import type { Vec3 } from "@trunnion/core";
import { NONE, vec3 } from "@trunnion/core";
import { boundsOf, convexHull, type Polyhedron } from "@trunnion/shapes";
import type { Clipper } from "./mesh/clipper.js";
import { contactOf, coverWithHulls } from "./mesh/hulls.js";
import { boxesMeet, type Shell, shellOf, solidsIn } from "./mesh/shell.js";
import type { Solid } from "./solid.js";

/** What is less than this share of its solid is rounding, and is dropped. */
const DUST = 1e-14;

/** A face that two things share. */
export interface Joint {
  area: number;
  center: Vec3;
}

/** Adds one more face to what two things share. */
export function widen(joint: Joint, { area, center }: Joint): void {
  joint.area += area;
  joint.center = vec3.addScaled(joint.center, vec3.sub(center, joint.center), area / joint.area);
}

/** A connected part of one solid. A piece is made of one or more. */
export class Fragment {
  /** The number of its piece. */
  piece = NONE;
  /** The points of the convex hulls that cover it. */
  readonly hulls: Float64Array[];
  private box: Float64Array | undefined;
  private polyhedra: Polyhedron[] | undefined;

  /** Only a concave one needs the clipper. */
  constructor(
    readonly solid: Solid,
    readonly shell: Shell,
    clipper?: Clipper,
  ) {
    this.hulls = solid.isConvex || !clipper ? [shell.vertices] : coverWithHulls(shell, clipper);
  }

  get bounds(): Float64Array {
    this.box ??= boundsOf(this.shell.vertices);
    return this.box;
  }

  private get solids(): Polyhedron[] {
    this.polyhedra ??= this.hulls.flatMap((points) => convexHull(points) ?? []);
    return this.polyhedra;
  }

  /** Where it touches or overlaps another, judged by their hulls. */
  touch(other: Fragment, gap: number, clipper: Clipper): Joint | undefined {
    if (!boxesMeet(this.bounds, other.bounds, gap)) return undefined;
    let joint: Joint | undefined;
    for (const a of this.solids) {
      for (const b of other.solids) {
        const contact = contactOf(a, b, gap, clipper);
        if (joint && contact) widen(joint, contact);
        joint ??= contact;
      }
    }
    return joint;
  }
}

/** What the clipper has left of a solid. This uses the clipper up. */
export function fragmentsOf(solid: Solid, clipper: Clipper): Fragment[] {
  if (clipper.isEmpty) return [];
  const shells = solid.isConvex ? [shellOf(clipper.faces, true)] : solidsIn(clipper.faces);
  return shells.filter(({ volume }) => volume > DUST * solid.volume).map((it) => new Fragment(solid, it, clipper));
}
