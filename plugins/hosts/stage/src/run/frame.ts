import type { Body, BodyType, Drawing, World } from "@trunnion/core";
import type { StageCollider } from "../handles.js";
import { plainCopy } from "../input/plain.js";
import type { SimulationPlan } from "../plan/simulations.js";
import { POSE_SIZE } from "../pose.js";
import type { Built } from "./build.js";

/** The bits of an active object's state. */
export const State = { started: 1, hidden: 2, diverged: 4 } as const;

/** A body that a system has made, or whose colliders it has changed. */
export interface Piece {
  /** The same in all frames in which it looks the same. */
  readonly key: string;
  readonly id: number;
  readonly type: BodyType;
  /** The place of its owner, or of what has changed it, among the simulation's systems, or -1. */
  readonly owner: number;
  readonly colliders: readonly StageCollider[];
}

/** What a cache keeps of one frame of a simulation. It is never changed, and shares what it can with the one before. */
export interface Frame {
  /** Of the active objects, and then of the pieces. */
  readonly poses: Float64Array;
  /** Of the active objects. */
  readonly states: Uint8Array;
  readonly pieces: readonly Piece[];
  /** The places among the simulation's joints of those that have gone. */
  readonly broken: readonly number[];
  /** The names of the static and kinematic objects that a system has removed, or broken into pieces. */
  readonly replaced: readonly string[];
  /** Of each system. */
  readonly drawings: readonly (readonly Drawing[])[];
}

const areEqual = (a: ArrayLike<number>, b: ArrayLike<number>): boolean => {
  for (let at = 0; at < a.length; at++) if (!Object.is(a[at], b[at])) return false;
  return a.length === b.length;
};

export function isSameFrame(a: Frame, b: Frame): boolean {
  const [first, second] = [a.drawings.flat(), b.drawings.flat()];
  const looksSame =
    first.length === second.length && first.every((one, at) => areEqual(one.vertices, second[at].vertices));
  return looksSame && areEqual(a.poses, b.poses) && areEqual(a.states, b.states);
}

/** A drawing with the arrays of an earlier one wherever they are equal, as its indices mostly are. */
function sharing(drawing: Drawing, earlier: Drawing | undefined): Drawing {
  const entries = Object.entries(drawing).map(([field, value]) => {
    const before = earlier?.[field as keyof Drawing];
    return [field, typeof value === "object" && typeof before === "object" && areEqual(value, before) ? before : value];
  });
  return Object.fromEntries(entries);
}

const keyOf = ({ id, colliders }: Body): string => `${id}:${colliders.map((collider) => collider.id)}`;

/** Reads a world back into frames. */
export class Recorder {
  private readonly world: World;
  private readonly jointIds: readonly number[];
  private readonly systemIds: readonly number[];
  /** The keys of the bodies that are as the stage made them. Only systems change bodies. */
  private readonly intact: ReadonlySet<string> | undefined;

  constructor(
    { world, jointIds, systemIds }: Built,
    private readonly plan: SimulationPlan,
  ) {
    this.world = world;
    this.jointIds = jointIds;
    this.systemIds = systemIds;
    const names = new Set<unknown>(plan.members.map(({ node }) => node.name));
    if (systemIds.length > 0) this.intact = new Set(world.bodies.filter(({ name }) => names.has(name)).map(keyOf));
  }

  /** @param states Those of the last frame, and what has started since. They are completed in place. */
  record(states: Uint8Array, last: Frame | undefined): Frame {
    const { world, plan, intact, systemIds } = this;
    const loose = new Set(intact ? world.bodies.filter((body) => body.enabled && !intact.has(keyOf(body))) : []);
    const poses = new Float64Array(POSE_SIZE * (plan.actives.length + loose.size));
    const write = (body: Body, place: number): void => {
      poses.set(body.position, POSE_SIZE * place);
      poses.set(body.rotation, POSE_SIZE * place + 3);
    };
    for (const [place, { name }] of plan.actives.entries()) {
      const body = world.has(name) ? world.body(name) : undefined;
      if (body) write(body, place);
      else if (last) poses.set(last.poses.subarray(POSE_SIZE * place, POSE_SIZE * (place + 1)), POSE_SIZE * place);
      const isHidden = !body?.enabled || loose.has(body);
      states[place] =
        (states[place] & State.started) | (isHidden ? State.hidden : 0) | (body?.diverged ? State.diverged : 0);
    }
    const known = new Map(last?.pieces.map((piece) => [piece.key, piece]));
    const pieces = [...loose].map((body, at) => {
      write(body, plan.actives.length + at);
      return known.get(keyOf(body)) ?? this.pieceOf(body);
    });
    const objects = new Map(world.objects.map((object) => [object.id, object]));
    const drawings = systemIds.map((id, system) =>
      (objects.get(id)?.draw() ?? []).map((drawing, at) => sharing(drawing, last?.drawings[system][at])),
    );
    const joints = new Set(world.joints.map(({ id }) => id));
    const broken = this.jointIds.flatMap((id, at) => (joints.has(id) ? [] : at));
    return { poses, states, pieces, drawings, broken, replaced: this.replaced() };
  }

  private replaced(): string[] {
    const { world, plan, intact } = this;
    if (!intact) return [];
    return plan.members
      .filter(({ kind }) => kind === "static" || kind === "kinematic")
      .map(({ node }) => node.name)
      .filter((name) => !world.has(name) || !intact.has(keyOf(world.body(name))));
  }

  private pieceOf(body: Body): Piece {
    const colliders = body.colliders.map(({ shape, position, rotation, scale, trigger, extras }) =>
      plainCopy({ shape, position, rotation, scale, trigger, extras }),
    );
    return {
      key: keyOf(body),
      id: body.id,
      type: body.type,
      owner: body.owner
        ? this.systemIds.indexOf(body.owner.id)
        : this.plan.systems.findIndex(({ initial }) => initial.body !== undefined && initial.body === body.name),
      colliders,
    };
  }
}
