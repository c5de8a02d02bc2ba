import { pathTo, type Quat, quat, TrunnionError, type Vec3, vec3 } from "@trunnion/core";
import { type PlacedShape, SolidRegion } from "@trunnion/elasticity";
import { fitOrientedBox, Triangle } from "@trunnion/shapes";
import { slotWidth } from "./slots.js";
import { ORDER, Splines } from "./splines.js";

/** A box of elements round a body. */
export interface Grid {
  /** Takes the grid's axes to the body's. */
  readonly rotation: Quat;
  /** The body, in the grid's axes. */
  readonly solid: SolidRegion;
  /** The axes in order of falling length, which keeps the matrices' bands narrow. */
  readonly order: readonly number[];
  /** Along each of `order`. */
  readonly splines: readonly Splines[];
  /** Whether it is anything but one convex shape. */
  readonly intricate: boolean;
}

/** The nodes times the square of those in a cross-section, to which the time of the factorisation is proportional. */
const WORK = { convex: 1e6, intricate: 8e6, most: 2e8 };
const LEAST_RESOLUTION = 4;
const USUAL_RESOLUTION = 24;
const MOST_SLOT_CELLS = 16;
/** A longer body's bending is lost in the rounding of its stretching. */
const MOST_SLENDERNESS = 2000;
/** The number of colliders whose axes are tried for the grid. */
const MOST_FRAMES = 8;

/** Visits each triangle of a mesh, placed. */
export function eachTriangle({ shape, pose }: PlacedShape, visit: (corners: Vec3[], normal: Vec3) => void): void {
  if (shape.type !== "mesh") return;
  const triangle = new Triangle();
  const rotation = quat.read(pose, 3);
  for (let index = 0; index < shape.triangleCount; index++) {
    shape.triangle(index, triangle);
    const corners = [0, 3, 6].map((at) => vec3.add(pose, quat.rotate(rotation, vec3.read(triangle.corners, at))));
    visit(corners, quat.rotate(rotation, triangle.normal));
  }
}

/** The part's own axes and, for a hull or a mesh, those of a snug box round it. */
function framesOf(part: PlacedShape): Quat[] {
  const own = quat.read(part.pose, 3);
  if (part.shape.type === "hull") return [own, quat.multiply(own, fitOrientedBox(part.shape.vertices).rotation)];
  const points: Vec3[] = [];
  eachTriangle(part, (corners) => points.push(...corners));
  return points.length > 0 ? [own, fitOrientedBox(points).rotation] : [own];
}

function inFrame(parts: readonly PlacedShape[], rotation: Quat, path: string): SolidRegion {
  const place = ({ shape, pose }: PlacedShape): PlacedShape => ({
    shape,
    pose: Float64Array.of(
      ...quat.unrotate(rotation, pose),
      ...quat.multiply(quat.inverse(rotation), quat.read(pose, 3)),
    ),
  });
  return new SolidRegion(parts.map(place), path);
}

const bulkOf = ({ low, high }: SolidRegion): number => vec3.sub(high, low).reduce((product, side) => product * side);

/** Lays a grid over a body's shapes. Refuses, under `path`, a body or a resolution that cannot be analysed. */
export function gridOf(parts: readonly PlacedShape[], resolution: number | undefined, path: string): Grid {
  const bodyPath = pathTo(path, "body");
  let rotation: Quat = parts.length > 0 ? quat.read(parts[0].pose, 3) : [0, 0, 0, 1];
  let solid = inFrame(parts, rotation, bodyPath);
  for (const frame of parts.slice(0, MOST_FRAMES).flatMap(framesOf)) {
    const turned = inFrame(parts, frame, bodyPath);
    if (bulkOf(turned) < 0.8 * bulkOf(solid)) [rotation, solid] = [frame, turned];
  }
  const { low, high } = solid;
  const size = vec3.sub(high, low);
  const order = [0, 1, 2].sort((a, b) => size[b] - size[a]);
  if (size[order[0]] > MOST_SLENDERNESS * size[order[2]]) {
    throw new TrunnionError("limit", bodyPath, `is more than ${MOST_SLENDERNESS} times as long as it is thick`);
  }
  const intricate = parts.length > 1 || parts[0].shape.concave;
  // A spline that reached over a slot would weld its sides together.
  const least = order.map((axis, k) => {
    const cells = intricate && k > 0 ? Math.ceil((ORDER * size[axis]) / slotWidth(solid, order[0], axis)) : 1;
    return cells > 0 && cells <= MOST_SLOT_CELLS ? cells : 1;
  });
  const cellsAt = (along: number): number[] =>
    order.map((axis, k) => Math.max(least[k], Math.round((along * size[axis]) / size[order[0]])));
  const workAt = (along: number): number => {
    const [x, y, z] = cellsAt(along).map((cells) => cells + ORDER - 1);
    return x * y * z * (y * z) * (y * z);
  };
  let along = resolution ?? USUAL_RESOLUTION;
  while (
    resolution === undefined &&
    along > LEAST_RESOLUTION &&
    workAt(along) > (intricate ? WORK.intricate : WORK.convex)
  )
    along--;
  if (workAt(along) > WORK.most) {
    while (along > 1 && workAt(along) > WORK.most) along--;
    throw new TrunnionError("limit", pathTo(path, "resolution"), `must be at most ${along} for this body`);
  }
  const splines = cellsAt(along).map((cells, k) => new Splines(low[order[k]], high[order[k]], cells));
  return { rotation, solid, order, splines, intricate };
}
