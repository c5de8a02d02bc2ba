import type {
  Body,
  BodyDescription,
  BodyReference,
  ColliderDescription,
  Quat,
  Vec3,
  Vec3Like,
  WorldObject,
} from "@trunnion/core";
import type { FractureEdge, FractureMesh, FractureOptions, FractureSolid } from "@trunnion/fracture";

/** Which pieces are removed. One that is anchored, or is over half of the whole, never is. */
export interface DebrisBudget {
  /** The most that there may be. The smallest go first. */
  count?: number;
  /** One goes at once if a cube of its volume has a shorter side (m). */
  size?: number;
  /** One goes this long after it last broke (s). */
  age?: number;
}

/** What a chunk's colliders take from those of the whole. */
export type ChunkMaterial = Omit<ColliderDescription, "shape" | "position" | "rotation" | "scale" | "name" | "extras">;

/** How far a destructible has broken, as `toScene` writes it. */
export interface DestructibleState {
  /** The colliders that the body had. */
  solid?: FractureSolid;
  /** Of those colliders, once it has come apart. */
  materials?: readonly ChunkMaterial[];
  /** The damage to each edge, and then to each chunk's anchor. -1 where there is none, or it has broken. */
  damage: ArrayLike<number>;
  pieces: readonly {
    chunks: ArrayLike<number>;
    /** The point of the whole that is at its body's origin. */
    origin: Vec3Like;
    /** Since it last broke (s). */
    age: number;
    /** Without colliders. One piece has none, and is the destructible's own `body`. */
    body?: BodyDescription;
  }[];
}

/** How a destructible takes damage. */
export interface DestructibleSettings {
  /** An impact of impulse I does the damage I / `hardness` (N s). [the mean mass of a chunk times 2 m/s] */
  hardness?: number;
  /** The damage that breaks an edge: one for all, or one for each of `levels` and then one for the chunks. [1] */
  strength?: number | readonly number[];
  /** Less damage than this in one blow leaves no mark on an edge: one for all, or one for each level likewise. [0] */
  threshold?: number | readonly number[];
  /** Damage is in full up to this distance (m). [0] */
  minRadius?: number;
  /** There is none beyond this distance (m). [`minRadius` and 1 + √(damage / strength) chunks, within the diagonal] */
  maxRadius?: number;
  /** The exponent with which damage fades between the two. [2] */
  falloff?: number;
  /** A contact that closes slower than this does no damage (m/s). [2] */
  minSpeed?: number;
  /**
   * Chunks that reach into one of these boxes, in the body's frame, are held by the world. They make a dynamic body
   * static. [on a static or kinematic body the lowest chunks, or all of them without gravity]
   */
  anchors?: readonly { min: Vec3Like; max: Vec3Like }[];
  debris?: DebrisBudget;
}

/** A body that can break. */
export interface DestructibleDescription extends FractureOptions, DestructibleSettings {
  body: BodyReference;
  /** What is cut, in the body's frame, such as a mesh with texture coordinates. [the body's solid colliders] */
  solid?: FractureSolid;
  state?: DestructibleState;
}

/** One of the finest parts of a destructible, as it is at the time of reading. */
export interface DestructibleChunk {
  /** In the frame of the whole. It never changes, and each reading gives a copy. */
  readonly mesh: FractureMesh;
  /** Its centre of mass in that frame. */
  readonly center: Vec3;
  readonly volume: number;
  /** Its group in each of `levels`. */
  readonly groups: number[];
  readonly anchored: boolean;
  /** The body that carries it, or `undefined` once that is removed. */
  readonly body: Body | undefined;
  /** Where the origin of `mesh` is in the frame of `body`, whose axes it shares. It changes when that body breaks. */
  readonly offset: Vec3;
  /** With `rotation`, the pose of `mesh` in the world. */
  readonly position: Vec3;
  readonly rotation: Quat;
}

/** An edge of the connectivity graph, between the chunks `a` and `b`. */
export interface DestructibleEdge extends Readonly<FractureEdge> {
  /** The damage that it can still take. 0 once it is broken. */
  readonly health: number;
}

/** The handle of a destructible. */
export interface DestructibleFields extends Omit<DestructibleDescription, "body"> {
  /** The whole, and later the piece that is anchored, jointed or else the heaviest. */
  body: Body;
  /** The present pieces, oldest first. */
  readonly bodies: Body[];
  /** Always the same chunks, in the same order. */
  readonly chunks: DestructibleChunk[];
  readonly edges: DestructibleEdge[];
  /** Does damage at a point in the world, at once. It adds no impulse. */
  damage(point: Vec3Like, amount: number): void;
}

/** The event `crack`: edges have broken, but nothing has come apart. */
export interface CrackEvent {
  readonly object: WorldObject;
  /** The piece that was damaged. */
  readonly body: Body;
  readonly cause: "collision" | "explosion" | "damage";
  /** What struck it, in a collision. */
  readonly other?: Body;
  /** Of the hardest blow, in the world. */
  readonly point: Vec3;
  readonly damage: number;
  /** The numbers of the edges that broke. */
  readonly edges: number[];
}

/** The event `fracture`: a piece has come apart, or has lost its last anchor. */
export interface FractureEvent extends CrackEvent {
  /** What it became, but for what the debris budget took at once. */
  readonly pieces: Body[];
  /** The numbers of the chunks that have left `body`, or the world's hold. */
  readonly chunks: number[];
  /** A box in the world round those chunks. */
  readonly region: { readonly min: Vec3; readonly max: Vec3 };
}

/** The event `debris`: the budget has removed a piece. */
export interface DebrisEvent {
  readonly object: WorldObject;
  /** It is removed or, if it is the destructible's own `body`, disabled. */
  readonly body: Body;
  readonly reason: "count" | "size" | "age";
  readonly chunks: number[];
  /** Its centre of mass, in the world. */
  readonly point: Vec3;
  readonly volume: number;
}
