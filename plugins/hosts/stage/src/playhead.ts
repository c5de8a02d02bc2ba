import { type BodyType, type NumberSink, type Quat, quat, quote, TrunnionError, type Vec3, vec3 } from "@trunnion/core";
import type { StageBody, StageCollider, StageObject, StageSystem } from "./handles.js";
import { valueAt } from "./keys.js";
import { animatedPose, type Home, lineOf, type Node, type Physics } from "./plan/nodes.js";
import { POSE_SIZE, type Pose, readPose } from "./pose.js";
import { type Frame, type Piece, State } from "./run/frame.js";
import type { Runner } from "./run/runner.js";

class ObjectHandle implements StageObject {
  readonly name: string;
  #node: Node | undefined;
  readonly #playhead: Playhead;

  constructor(
    readonly id: number,
    node: Node,
    playhead: Playhead,
  ) {
    this.name = node.name;
    this.#node = node;
    this.#playhead = playhead;
  }

  static seat(handle: ObjectHandle, node: Node | undefined): void {
    handle.#node = node;
  }

  get #live(): Node {
    if (!this.#node) throw new TrunnionError("removed", "", `the object ${quote(this.name)} has been removed`);
    return this.#node;
  }

  get source(): string {
    return this.#live.definition.given.name;
  }

  get role(): StageObject["role"] {
    return this.#live.definition.given.role;
  }

  get extras(): unknown {
    return this.#live.definition.given.extras;
  }

  get colliders(): readonly StageCollider[] {
    return (this.#live.definition.given.colliders ?? []) as unknown as StageCollider[];
  }

  get parent(): StageObject | undefined {
    const { parent } = this.#live;
    return parent && this.#playhead.named.get(parent.name);
  }

  get type(): BodyType {
    if (this.#live.home) return "dynamic";
    return lineOf(this.#live).some(({ home, definition }) => home || definition.isAnimated) ? "kinematic" : "static";
  }

  get position(): Vec3 {
    return vec3.read(this.#playhead.poseOf(this.#live).position);
  }

  get rotation(): Quat {
    return quat.read(this.#playhead.poseOf(this.#live).rotation);
  }

  get visible(): boolean {
    const node = this.#live.host ?? this.#live;
    if (this.#playhead.isReplaced(node)) return false;
    if (node.home) return !this.#playhead.has(node, State.hidden);
    return valueAt(node.definition.channels.enabled, this.#playhead.frame);
  }

  get started(): boolean {
    return this.#playhead.has(this.#live, State.started);
  }

  get diverged(): boolean {
    return this.#playhead.has(this.#live, State.diverged);
  }
}

/** The present frame, and all that is seen at it. Poses come from the caches, which are filled as they are asked. */
export class Playhead {
  frame = 0;
  objects: readonly StageObject[] = [];
  named: ReadonlyMap<string, ObjectHandle> = new Map();
  systems: readonly StageSystem[] = [];
  private nodes: readonly Node[] = [];
  private fps = 1;
  private lastId = 0;
  private readonly pieces = new WeakMap<Piece, StageBody>();
  private readonly physics: Physics = ({ home }) => home && readPose(this.frameOf(home).poses, home.place);

  constructor(private readonly runners: ReadonlyMap<string, Runner>) {}

  /** Takes the nodes of an edit, once the runners have. */
  recast(nodes: readonly Node[], fps: number): void {
    for (const handle of this.named.values()) ObjectHandle.seat(handle, undefined);
    const objects = nodes.map((node) => {
      const handle = this.named.get(node.name) ?? new ObjectHandle(++this.lastId, node, this);
      ObjectHandle.seat(handle, node);
      return handle;
    });
    Object.assign(this, { nodes, fps, objects, named: new Map(objects.map((handle) => [handle.name, handle])) });
    let id = this.lastId;
    this.systems = [...this.runners.values()].flatMap((runner) =>
      runner.casting.plan.systems.map(({ initial, extras }, at) => ({
        id: ++id,
        name: initial.name as string | undefined,
        type: initial.type as string,
        extras,
        draw: () => structuredClone([...runner.frame(this.frame).drawings[at]]),
      })),
    );
  }

  poseOf(node: Node): Pose {
    return this.physics(node) ?? animatedPose(node, this.frame, this.fps, this.physics);
  }

  has({ home }: Node, state: number): boolean {
    return home !== undefined && (this.frameOf(home).states[home.place] & state) !== 0;
  }

  isReplaced({ name }: Node): boolean {
    for (const runner of this.runners.values()) {
      if (runner.casting.plan.systems.length > 0 && runner.frame(this.frame).replaced.includes(name)) return true;
    }
    return false;
  }

  readPoses(out: NumberSink): void {
    const cached = [...this.runners.values()].map((runner) => runner.frame(this.frame).poses);
    for (let index = 0; index < this.nodes.length; index++) {
      const { home } = this.nodes[index];
      const at = POSE_SIZE * index;
      if (home) {
        const poses = cached[home.order];
        for (let i = 0; i < POSE_SIZE; i++) out[at + i] = poses[POSE_SIZE * home.place + i];
      } else {
        const { position, rotation } = this.poseOf(this.nodes[index]);
        for (let i = 0; i < POSE_SIZE; i++) out[at + i] = i < 3 ? position[i] : rotation[i - 3];
      }
    }
  }

  /** One value stands for a piece in all frames, and is given its pose here. */
  readPieces(): StageBody[] {
    return [...this.runners.values()].flatMap((runner) => {
      const { pieces, poses, states } = runner.frame(this.frame);
      return pieces.map((piece, at) => {
        const { id, type, colliders, owner } = piece;
        const system = runner.casting.plan.systems[owner];
        const body = Object.assign(this.pieces.get(piece) ?? { id, type, colliders, diverged: false }, {
          extras: this.named.get(system?.initial.body as string)?.extras ?? system?.extras,
          ...readPose(poses, states.length + at),
        });
        this.pieces.set(piece, body);
        return body;
      });
    });
  }

  private frameOf({ name }: Home): Frame {
    return (this.runners.get(name) as Runner).frame(this.frame);
  }
}
