import type { Vec3 } from "@trunnion/core";
import { LINEAR_SLOP, NONE, quat, Scratch, vec3 } from "@trunnion/core";
import type { Model } from "./model.js";
import type { Settings } from "./schema.js";
import { BROKEN, type Storage } from "./storage.js";

/** By default an edge breaks under the impulse that would give a chunk this speed (m/s). */
const DEFAULT_TOUGHNESS = 2;

/** Damage at a point of the whole. */
export interface Blow {
  readonly point: Vec3;
  readonly amount: number;
}

/** What blows have made of a piece. The world does not know of it yet. */
export interface Outcome {
  readonly piece: number;
  readonly hardest: Blow;
  /** The edges and anchors that broke. */
  readonly broken: number[];
  /** The chunks that still hold together, each list in rising order. All that are anchored make one group. */
  readonly groups: number[][];
  /** The place of that group, or `NONE`. */
  readonly anchored: number;
  /** Whether there are several groups, or the last anchor is lost. */
  readonly isApart: boolean;
  /** The share of the blows that it took to free the group under the hardest. 1 if that is not free. */
  readonly spent: number;
}

export const atLevel = (values: number | readonly number[], level: number): number =>
  typeof values === "number" ? values : values[level];

/** `x` to the power `k`, for `x` from 0 to 1, by squares and square roots, which give the same bits everywhere. */
function power(x: number, k: number): number {
  let result = 1;
  for (let whole = Math.floor(k), factor = x; whole > 0; whole >>= 1, factor *= factor) if (whole & 1) result *= factor;
  for (let rest = k % 1, root = x; rest > 0 && root < 1; rest %= 1) {
    root = Math.sqrt(root);
    rest *= 2;
    if (rest >= 1) result *= root;
  }
  return result;
}

function reachOf({ spacing, diagonal }: Model, { minRadius, maxRadius, strength }: Settings, amount: number): number {
  if (maxRadius !== undefined) return maxRadius;
  const weakest = Math.min(...[strength].flat());
  return minRadius + Math.min(diagonal, spacing * (1 + Math.sqrt(amount / weakest)));
}

/** Whether each chunk is anchored, for a body that is not dynamic. `down` is gravity in its frame. */
export function anchoredChunks(model: Model, { anchors }: Settings, down: Vec3): boolean[] {
  if (anchors) {
    const slack = 1e-6 * model.diagonal;
    const reaches = (box: Float64Array, { min, max }: { min: Vec3; max: Vec3 }): boolean =>
      min.every((least, axis) => box[axis + 3] >= least - slack && box[axis] <= max[axis] + slack);
    return model.bounds.map((box) => anchors.some((region) => reaches(box, region)));
  }
  const depths = model.chunks.map(({ vertices }) => {
    let depth = -Infinity;
    for (let at = 0; at < vertices.length; at += 3) depth = Math.max(depth, vec3.dot(down, vec3.read(vertices, at)));
    return depth;
  });
  const floor = depths.reduce((a, b) => Math.max(a, b)) - vec3.length(down) * Math.min(LINEAR_SLOP, model.spacing / 8);
  return depths.map((depth) => depth >= floor);
}

/** Wears the edges of the graph, and finds what still holds together. */
export class Damage {
  private readonly scratch = new Scratch();

  constructor(private readonly storage: Storage) {}

  /** The damage of an impulse on a piece. */
  of(piece: number, impulse: number): number {
    const { storage } = this;
    const object = storage.objectOf(piece);
    const { hardness } = storage.settings.get(object);
    if (hardness !== undefined) return impulse / hardness;
    const { chunks, volume } = storage.model(object);
    const own = storage.chunksOf(piece).reduce((sum, chunk) => sum + chunks[chunk].volume, 0);
    const density = storage.state.bodies.columns.mass[piece] / own;
    return impulse / ((DEFAULT_TOUGHNESS * density * volume) / chunks.length);
  }

  /** The damage to each edge and anchor, as it is or as it would start. */
  read(object: number): Float64Array {
    const { storage } = this;
    if (storage.edges.count(object) > 0) return storage.edges.view(object, "damage");
    const model = storage.model(object);
    const damage = new Float64Array(model.levels.length).fill(BROKEN, model.edgeCount);
    const body = storage.objects.columns.body[object];
    if (!storage.isHeld(body)) return damage;
    const down = quat.unrotate(storage.handleOf(body).rotation, storage.state.settings.gravity);
    for (const [chunk, isAnchored] of anchoredChunks(model, storage.settings.get(object), down).entries()) {
      if (isAnchored) damage[model.edgeCount + chunk] = 0;
    }
    return damage;
  }

  /** Gives nothing if no edge breaks. May move tables. */
  deal(piece: number, blows: readonly Blow[]): Outcome | undefined {
    const { storage } = this;
    const object = storage.objectOf(piece);
    const model = storage.model(object);
    const settings = storage.settings.get(object);
    const chunks = storage.chunksOf(piece);
    let damage = this.read(object);
    const whole = wholeEdges(model, chunks, damage);
    const dealt = this.scratch.float64("dealt", damage.length);
    for (const edge of whole) dealt[edge] = 0;
    for (const blow of blows) spread(model, settings, blow, whole, dealt);
    const worn = whole.filter((edge) => dealt[edge] > 0);
    if (worn.length === 0) return undefined;
    if (storage.edges.count(object) === 0) {
      const start = storage.edges.reset(object, damage.length);
      storage.edges.columns.damage.set(damage, start);
      damage = storage.edges.view(object, "damage");
    }
    const broken: number[] = [];
    for (const edge of worn) {
      const health = atLevel(settings.strength, model.levels[edge]) - damage[edge];
      // Ten blows of a tenth break an edge, whatever the rounding.
      const breaks = dealt[edge] * (1 + 1e-12) >= health;
      damage[edge] = breaks ? BROKEN : damage[edge] + dealt[edge];
      if (breaks) broken.push(edge);
      dealt[edge] = Math.min(1, Math.max(0, health / dealt[edge]));
    }
    if (broken.length === 0) return undefined;

    const isHeld = storage.isHeld(piece);
    const labels = this.scratch.int32("labels", model.chunks.length);
    const { groups, anchored } = groupsOf(model, chunks, damage, isHeld, labels);
    const isApart = groups.length > 1 || (isHeld && anchored === NONE);
    const hardest = blows.reduce((a, b) => (b.amount > a.amount ? b : a));
    const struck = isApart ? labels[model.locate(chunks, hardest.point)] : anchored;
    let spent = +(struck === anchored);
    for (const edge of broken) {
      const { a, b } = model.cut.edges[edge] ?? { a: edge - model.edgeCount, b: NONE };
      if ((labels[a] === struck) !== (b !== NONE && labels[b] === struck)) spent = Math.max(spent, dealt[edge]);
    }
    return { piece, hardest, broken, groups, anchored, isApart, spent };
  }
}

/** The edges and anchors of some chunks that are not broken. */
function wholeEdges({ starts, links, edgeCount }: Model, chunks: readonly number[], damage: Float64Array): number[] {
  const edges: number[] = [];
  for (const chunk of chunks) {
    for (let at = starts[chunk]; at < starts[chunk + 1]; at += 2) {
      if (links[at + 1] > chunk && damage[links[at]] !== BROKEN) edges.push(links[at]);
    }
    if (damage[edgeCount + chunk] !== BROKEN) edges.push(edgeCount + chunk);
  }
  return edges;
}

/** Adds to `dealt` what a blow does to some edges. */
function spread(model: Model, settings: Settings, blow: Blow, edges: readonly number[], dealt: Float64Array): void {
  const { centers, levels } = model;
  const { minRadius, falloff, threshold } = settings;
  const maxRadius = reachOf(model, settings, blow.amount);
  const [x, y, z] = blow.point;
  for (const edge of edges) {
    const dx = centers[3 * edge] - x;
    const dy = centers[3 * edge + 1] - y;
    const dz = centers[3 * edge + 2] - z;
    const distance = Math.sqrt(dx * dx + dy * dy + dz * dz);
    if (distance > maxRadius) continue;
    const share = distance <= minRadius ? 1 : power((maxRadius - distance) / (maxRadius - minRadius), falloff);
    if (share * blow.amount >= atLevel(threshold, levels[edge])) dealt[edge] += share * blow.amount;
  }
}

/** Also writes each chunk's group to `labels`. */
function groupsOf(
  { starts, links, edgeCount }: Model,
  chunks: readonly number[],
  damage: Float64Array,
  isHeld: boolean,
  labels: Int32Array,
): Pick<Outcome, "groups" | "anchored"> {
  const groups: number[][] = [];
  const flood = (front: number[]): void => {
    for (const chunk of front) labels[chunk] = groups.length;
    for (const chunk of front) {
      for (let at = starts[chunk]; at < starts[chunk + 1]; at += 2) {
        if (damage[links[at]] === BROKEN || labels[links[at + 1]] !== NONE) continue;
        labels[links[at + 1]] = groups.length;
        front.push(links[at + 1]);
      }
    }
    groups.push([]);
  };
  for (const chunk of chunks) labels[chunk] = NONE;
  const held = isHeld ? chunks.filter((chunk) => damage[edgeCount + chunk] !== BROKEN) : [];
  if (held.length > 0) flood(held);
  for (const chunk of chunks) {
    if (labels[chunk] === NONE) flood([chunk]);
    groups[labels[chunk]].push(chunk);
  }
  return { groups, anchored: held.length > 0 ? 0 : NONE };
}
