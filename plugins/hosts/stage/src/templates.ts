import {
  atan2,
  type ColliderDescription,
  cos,
  fields,
  parse,
  quat,
  sin,
  TrunnionError,
  type Vec3,
  type Vec3Like,
  vec3,
} from "@trunnion/core";
import * as v from "valibot";
import type { SimulationDescription, StageDescription, StageObjectDescription } from "./input/description.js";
import { STAGE_LIMITS } from "./input/limits.js";
import { canonical, plainCopy } from "./input/plain.js";
import { checkCopies } from "./plan/copies.js";

/** What every template takes. Templates stand on the plane y = 0, under the usual gravity. */
export interface TemplateOptions {
  /** What the names of its objects start with. [that of the template] */
  name?: string;
  /** Moves all of it. [0, 0, 0] */
  position?: Vec3Like;
  /** Whether to add that plane, as the passive object `ground`. [true] */
  ground?: boolean;
}

const optional = v.optional;
const count = (usual: number) => optional(fields.integer(1, STAGE_LIMITS.objects), usual);
const sizes = (usual: Vec3) =>
  optional(
    v.pipe(
      fields.vector,
      v.check((size) => size.every((side) => side > 0), "expected three sizes above 0"),
    ),
    usual,
  );
const optionsOf = <E extends v.ObjectEntries>(name: string, entries: E) =>
  v.strictObject({
    name: optional(v.string(), name),
    position: optional(fields.vector, [0, 0, 0]),
    ground: optional(v.boolean(), true),
    ...entries,
  });

const times = <T>(length: number, make: (at: number) => T): T[] => Array.from({ length }, (_, at) => make(at));
const box = (size: Vec3): ColliderDescription[] => [{ shape: { type: "box", halfExtents: vec3.scale(size, 0.5) } }];
const UP: Vec3 = [0, 1, 0];

function stageOf(
  ground: boolean,
  objects: StageObjectDescription[],
  joints: SimulationDescription["joints"] = [],
): StageDescription {
  const floor: StageObjectDescription = { name: "ground", role: "passive", colliders: [{ shape: { type: "plane" } }] };
  return { stage: 1, objects: ground ? [floor, ...objects] : objects, simulations: [{ name: "main", joints }] };
}

/** A wall of bricks along X, and a ball on a rope that swings into its middle from +Z once it starts. */
export function wreckingBall(
  options: TemplateOptions & {
    /** [8] */
    rows?: number;
    /** [7] */
    columns?: number;
    /** The size of a brick. [0.8, 0.4, 0.4] */
    brick?: Vec3Like;
    /** The frame at which the ball is let go. [0] */
    frame?: number;
  } = {},
): StageDescription {
  const schema = optionsOf("wall", {
    rows: count(8),
    columns: count(7),
    brick: sizes([0.8, 0.4, 0.4]),
    frame: optional(fields.integer(0, STAGE_LIMITS.frames), 0),
  });
  const { name, position, ground, rows, columns, brick, frame } = parse(schema, options, "");
  checkCopies(rows * columns, "rows");
  const [width, height] = brick;
  // Every other course starts and ends with half a brick.
  const course = (row: number): StageObjectDescription[] =>
    times(columns + (row % 2), (column) => {
      const left = Math.max(0, column - (row % 2) / 2);
      const right = Math.min(columns, column + 1 - (row % 2) / 2);
      return {
        name: `${name}-${row}-${column}`,
        position: vec3.add(position, [(width * (left + right - columns)) / 2, height * (row + 0.5), 0]),
        colliders: box([width * (right - left), height, brick[2]]),
      };
    });
  const [radius, length, angle] = [0.2 * rows * height, 1.5 * rows * height, 1.1];
  const pivot = vec3.add(position, [0, 0.45 * rows * height + length, radius + brick[2] / 2]);
  const raised = vec3.addScaled(pivot, [0, -cos(angle), sin(angle)], length);
  const ball: StageObjectDescription = {
    name: `${name}-ball`,
    position: raised,
    start: { frame },
    colliders: [{ shape: { type: "sphere", radius }, density: 7800 }],
    extras: { color: "#4a5261" },
  };
  const rope = { type: "rope", name: `${name}-rope`, b: ball.name, anchorA: pivot, anchorB: raised } as const;
  return stageOf(ground, [...times(rows, course).flat(), ball], [rope]);
}

/** Dominoes at even steps along a line of points, each facing the next. The first is tipped over. */
export function dominoes(
  options: TemplateOptions & {
    /** The points of the line, on the floor. [5 m along X] */
    path?: readonly Vec3Like[];
    /** Width, height and thickness. [0.25, 0.5, 0.06] */
    size?: Vec3Like;
    /** Along the line. [0.55 of the height] */
    spacing?: number;
  } = {},
): StageDescription {
  const schema = optionsOf("domino", {
    path: optional(v.array(fields.vector), [
      [0, 0, 0],
      [5, 0, 0],
    ]),
    size: sizes([0.25, 0.5, 0.06]),
    spacing: optional(fields.positive),
  });
  const { name, position, ground, path, size, spacing = 0.55 * size[1] } = parse(schema, options, "");
  const lengths = path.slice(1).map((point, at) => vec3.length(vec3.sub(point, path[at])));
  const total = lengths.reduce((sum, length) => sum + length, 0);
  if (total < spacing) throw new TrunnionError("invalid-value", "path", `must be at least ${spacing} m long`);
  checkCopies(Math.floor(total / spacing) + 1, "path");
  let [segment, passed] = [0, 0];
  const feet = times(Math.floor(total / spacing) + 1, (at) => {
    while (segment + 1 < lengths.length && passed + lengths[segment] <= at * spacing) passed += lengths[segment++];
    const share = (at * spacing - passed) / (lengths[segment] || 1);
    return vec3.addScaled(path[segment], vec3.sub(path[segment + 1], path[segment]), share);
  });
  const objects = feet.map((foot, at): StageObjectDescription => {
    const [x, , z] = vec3.sub(feet[at + 1] ?? foot, feet[at - 1] ?? foot);
    const rotation = quat.fromAxisAngle(UP, atan2(x, z));
    const standing = {
      name: `${name}-${at}`,
      position: vec3.addScaled(vec3.add(position, foot), UP, size[1] / 2),
      rotation,
      colliders: box(size),
    };
    if (at > 0) return standing;
    // It turns about its front edge, at a rate that topples a block of any height.
    const angularVelocity = quat.rotate(rotation, [0.7 * Math.sqrt(9.81 / size[1]), 0, 0]);
    const velocity = vec3.cross(angularVelocity, quat.rotate(rotation, [0, size[1] / 2, -size[2] / 2]));
    return { ...standing, velocity, angularVelocity };
  });
  return stageOf(ground, objects);
}

/** Links on ball joints, in a straight line. The first hangs from the passive object `NAME-hook`, which can be keyed. */
export function chain(
  options: TemplateOptions & {
    /** [0, 4, 0] */
    from?: Vec3Like;
    /** [3, 4, 0] */
    to?: Vec3Like;
    /** [12] */
    links?: number;
    /** Whether the far end is held too. [false] */
    held?: boolean;
  } = {},
): StageDescription {
  const schema = optionsOf("chain", {
    from: optional(fields.vector, [0, 4, 0]),
    to: optional(fields.vector, [3, 4, 0]),
    links: count(12),
    held: optional(v.boolean(), false),
  });
  const { name, position, ground, from, to, links, held } = parse(schema, options, "");
  const link = vec3.scale(vec3.sub(to, from), 1 / links);
  const length = vec3.length(link);
  if (length === 0) throw new TrunnionError("invalid-value", "to", "must differ from `from`");
  const pointAt = (at: number): Vec3 => vec3.addScaled(vec3.add(position, from), link, at);
  const tilt = quat.fromAxisAngle([1, 0, 0], atan2(Math.sqrt(link[0] * link[0] + link[2] * link[2]), link[1]));
  const rotation = quat.multiply(quat.fromAxisAngle(UP, atan2(link[0], link[2])), tilt);
  const shape = { type: "capsule", radius: 0.22 * length, halfHeight: 0.28 * length } as const;
  const objects: StageObjectDescription[] = [
    {
      name: `${name}-hook`,
      role: "passive",
      position: pointAt(0),
      colliders: box([length / 2, length / 2, length / 2]),
    },
    ...times(links, (at) => ({ name: `${name}-${at}`, position: pointAt(at + 0.5), rotation, colliders: [{ shape }] })),
  ];
  const joints = times(links + Number(held), (at) => ({
    type: "spherical" as const,
    ...(at < links ? { a: objects[at].name, b: objects[at + 1].name } : { b: objects[at].name }),
    anchor: pointAt(at),
  }));
  return stageOf(ground, objects, joints);
}

/** Boxes and eight-sided stones in a loose column, turned every way, which fall into a heap. */
export function pile(
  options: TemplateOptions & {
    /** [60] */
    count?: number;
    /** The width of each. [0.4] */
    size?: number;
    /** The same seed gives the same pile. [1] */
    seed?: number;
  } = {},
): StageDescription {
  const schema = optionsOf("pile", {
    count: count(60),
    size: optional(fields.size, 0.4),
    seed: optional(fields.integer(0, 0xffff_ffff), 1),
  });
  const { name, position, ground, count: total, size, seed } = parse(schema, options, "");
  let state = seed;
  // The linear congruential generator of Numerical Recipes, from -1 to 1.
  const random = (): number => {
    state = Math.imul(state, 1664525) + 1013904223;
    return (state | 0) / 0x8000_0000;
  };
  let side = 1;
  while (4 * side * side * side < total) side++;
  const points = [0, 1, 2].flatMap((axis) =>
    [-0.75, 0.75].map((end) => times(3, (k) => (k === axis ? end * size : 0))),
  );
  const objects = times(total, (at): StageObjectDescription => {
    const cell = [
      (at % side) - (side - 1) / 2,
      Math.floor(at / (side * side)) + 0.6,
      (Math.floor(at / side) % side) - (side - 1) / 2,
    ];
    // A cube's diagonal is 1.74 of its side, so none starts inside another.
    const place = cell.map((coordinate) => size * (2 * coordinate + 0.12 * random()));
    return {
      name: `${name}-${at}`,
      position: vec3.add(position, place),
      rotation: quat.unit([random(), random(), random(), 1]),
      colliders: at % 3 === 2 ? [{ shape: { type: "hull", points } }] : box([size, size, size]),
    };
  });
  return stageOf(ground, objects);
}

/**
 * One stage of several. Objects that are the same, as the templates' grounds are, count once. Simulations of one name
 * are joined, and of other settings the last wins.
 */
export function combine(...stages: readonly Partial<StageDescription>[]): StageDescription {
  const parts = plainCopy(stages);
  const objects = new Map(parts.flatMap(({ objects = [] }) => objects.map((object) => [canonical(object), object])));
  const simulations = new Map<string, SimulationDescription>();
  for (const next of parts.flatMap(({ simulations = [] }) => simulations)) {
    const known = simulations.get(next.name);
    const joined = known && {
      objects: known.objects && next.objects ? [...known.objects, ...next.objects] : (known.objects ?? next.objects),
      joints: [...(known.joints ?? []), ...(next.joints ?? [])],
      systems: [...(known.systems ?? []), ...(next.systems ?? [])],
    };
    simulations.set(next.name, { ...known, ...next, ...joined });
  }
  return plainCopy({
    stage: 1,
    ...Object.assign({}, ...parts),
    objects: [...objects.values()],
    simulations: simulations.size > 0 ? [...simulations.values()] : undefined,
  });
}
