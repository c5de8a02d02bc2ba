import type { Quat } from "@trunnion/core";
import { pathTo, quat, readRotation, TrunnionError, vec3 } from "@trunnion/core";
import { checkLength, type PointPlan } from "@trunnion/points";
import type { Strand } from "./description.js";

/** The shortest link (m). */
const SHORTEST = 1e-5;

/** A strand whose links differ in direction by less than this is straight (rad). */
const STRAIGHT = 1e-4;

/** One polyline of an object. */
export interface Polyline {
  readonly first: number;
  readonly size: number;
  readonly isCurved: boolean;
  readonly frame: Quat;
  readonly mass: number;
  /** The least product of a link's length and the mass of its start. */
  readonly slightest: number;
}

export interface StrandPlan extends PointPlan {
  readonly polylines: readonly Polyline[];
  /** For each point, the link from it to the next. Zero at the end of a strand. */
  readonly lengths: Float64Array;
  /** Four numbers for each point, as in the table of links. */
  readonly directions: Float64Array;
}

function sizesOf({ vertices, counts }: Strand, path: string): ArrayLike<number> {
  const total = vertices.length / 3;
  if (total < 2) throw new TrunnionError("invalid-value", pathTo(path, "vertices"), "a strand needs two points");
  if (!counts) return [total];
  const here = pathTo(path, "counts");
  const short = counts.findIndex((count) => !Number.isInteger(count) || count < 2);
  if (short >= 0) {
    throw new TrunnionError(
      "invalid-value",
      pathTo(here, short),
      `expected a whole number from 2 on, got ${counts[short]}`,
    );
  }
  const sum = counts.reduce((sofar, count) => sofar + count, 0);
  if (sum === total) return counts;
  throw new TrunnionError("invalid-value", here, `must add up to the ${total} points of vertices, not to ${sum}`);
}

export function planStrands(strand: Strand, path: string): StrandPlan {
  const { vertices, frames, density } = strand;
  const sizes = sizesOf(strand, path);
  checkLength(frames, 4 * sizes.length, pathTo(path, "frames"));
  checkLength(strand.pose, vertices.length, pathTo(path, "pose"));
  const total = vertices.length / 3;
  const [masses, lengths, directions] = [new Float64Array(total), new Float64Array(total), new Float64Array(4 * total)];
  const polylines: Polyline[] = [];
  const segments: number[] = [];
  for (let index = 0, first = 0; index < sizes.length; first += sizes[index++]) {
    let [isCurved, mass, slightest] = [false, 0, Infinity];
    for (let point = first; point < first + sizes[index] - 1; point++) {
      const offset = vec3.sub(vec3.read(vertices, 3 * point + 3), vec3.read(vertices, 3 * point));
      const length = vec3.length(offset);
      if (length < SHORTEST) {
        const reason = `point ${point + 1} is within ${SHORTEST} m of the one before it`;
        throw new TrunnionError("invalid-value", pathTo(pathTo(path, "vertices"), 3 * point + 3), reason);
      }
      lengths[point] = length;
      directions.set(vec3.unit(offset), 4 * point);
      masses[point] += (density * length) / 2;
      masses[point + 1] = (density * length) / 2;
      segments.push(point, point + 1);
      isCurved ||= vec3.length(vec3.sub(vec3.unit(offset), vec3.read(directions, 4 * first))) > STRAIGHT;
      mass += density * length;
      if (point > first) slightest = Math.min(slightest, masses[point] * length);
    }
    const given = frames ? quat.read(frames, 4 * index) : [0, 0, 0, 1];
    const frame = readRotation(given, pathTo(pathTo(path, "frames"), 4 * index));
    polylines.push({ first, size: sizes[index], isCurved, frame, mass, slightest });
  }
  return { positions: vertices, masses, cells: { size: 2, indices: segments }, polylines, lengths, directions };
}
