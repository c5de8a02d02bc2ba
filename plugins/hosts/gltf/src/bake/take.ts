import { type GLTF, Primitive } from "@gltf-transform/core";
import { type Drawing, type Vec3, vec3 } from "@trunnion/core";
import type { DraftFile } from "../write/draft-file.js";
import { factorsOf, type Looks, type Paint } from "../write/looks.js";
import type { Budget } from "./budget.js";
import type { Clip } from "./clip.js";
import { normalsOf } from "./normals.js";
import { Presence } from "./tracks.js";

const MODES = { points: Primitive.Mode.POINTS, lines: Primitive.Mode.LINES, triangles: Primitive.Mode.TRIANGLES };

/** Each key has a weight for every shape, so their number grows as the square of this, and players limit it too. */
const MOST_KEYS = 512;
/** Vertices have 32 bits, so they count from the nearest corner of a grid of this size (m). */
const GRID = 1024;
/** About what a node, a mesh and their accessors take in JSON. */
const OVERHEAD = 1000;

function areEqual(a: ArrayLike<number> = [], b: ArrayLike<number> = []): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

const eachOr = (value: number | ArrayLike<number> | undefined, vertex: number, otherwise: number): number =>
  typeof value === "object" ? value[vertex] : otherwise;

/** A run of frames in which a drawing keeps its vertices and indices: one mesh, with a morph target for each frame. */
export class Take {
  private readonly origin: Vec3;
  private readonly shapes: Float32Array[] = [];
  private readonly keys: { frame: number; readonly shape: number }[] = [];
  private readonly presence = new Presence();
  private readonly first: Omit<Drawing, "vertices" | "values">;

  constructor(
    { vertices, values: _, ...first }: Drawing,
    private readonly budget: Budget,
  ) {
    this.first = first;
    this.origin = vec3.read(vec3.read(vertices).map((coordinate) => GRID * Math.round(coordinate / GRID)));
    budget.spend(OVERHEAD + (first.indices?.byteLength ?? 0) + (this.isPainted ? (16 * vertices.length) / 3 : 0));
  }

  /** Whether a drawing in a frame can go on from this. */
  admits(frame: number, { kind, vertices, indices }: Drawing): boolean {
    const { first, keys, shapes } = this;
    const isNext = keys.length < MOST_KEYS && keys.at(-1)?.frame === frame - 1;
    return isNext && kind === first.kind && vertices.length === shapes[0].length && areEqual(indices, first.indices);
  }

  record(frame: number, { vertices }: Drawing): void {
    const { keys, shapes, origin } = this;
    const shape = new Float32Array(vertices.length);
    for (let at = 0; at < shape.length; at++) shape[at] = vertices[at] - origin[at % 3];
    this.presence.mark(frame);
    const isNew = !areEqual(shape, shapes.at(-1));
    if (isNew) {
      this.budget.spend((this.isSmooth ? 2 : 1) * shape.byteLength + 8 * keys.length);
      shapes.push(shape);
    }
    if (!isNew && keys.at(-2)?.shape === shapes.length - 1) keys[keys.length - 1].frame = frame;
    else keys.push({ frame, shape: shapes.length - 1 });
  }

  /** With `steps`, it jumps from each frame to the next. */
  write(name: string, paint: Paint, steps: boolean, file: DraftFile, looks: Looks, clip: Clip, parent?: number): void {
    const { first, shapes, keys, origin } = this;
    const corners = first.indices ?? Uint32Array.from({ length: shapes[0].length / 3 }, (_, vertex) => vertex);
    const attributesOf = (shape: Float32Array): Record<string, Float32Array> => ({
      POSITION: shape,
      ...(this.isSmooth && { NORMAL: normalsOf(shape, corners) }),
    });
    const accessors = (attributes: Record<string, Float32Array>, from?: Record<string, Float32Array>) => {
      const entries = Object.entries(attributes).map(([key, numbers]) => {
        // In place, as a shape is written once and may be large.
        for (let at = 0; from && at < numbers.length; at++) numbers[at] -= from[key][at];
        return [key, file.addAccessor(numbers, "VEC3", "vertices")] as const;
      });
      return Object.fromEntries(entries);
    };
    const base = attributesOf(shapes[0]);
    const targets = shapes.slice(1).map((shape) => accessors(attributesOf(shape), base));
    const primitive: GLTF.IMeshPrimitive = {
      mode: MODES[first.kind],
      attributes: { ...accessors(base), ...(this.isPainted && { COLOR_0: this.addColors(file) }) },
      ...(first.indices && { indices: file.addAccessor(first.indices, "SCALAR", "indices") }),
      ...(targets.length > 0 && { targets }),
      material: this.material(paint, looks),
    };
    const extras = typeof first.radius === "number" ? { radius: first.radius } : undefined;
    const mesh = file.add("meshes", { name, primitives: [primitive], extras });
    const node = file.addNode({ name, mesh, ...(origin.some(Boolean) && { translation: origin }) }, parent);
    clip.reveal(node, this.presence);
    if (targets.length === 0) return;
    const weights = new Float32Array(keys.length * targets.length);
    for (const [key, { shape }] of keys.entries()) if (shape > 0) weights[key * targets.length + shape - 1] = 1;
    const frames = keys.map(({ frame }, key) => (steps && key > 0 ? frame - 0.5 : frame));
    clip.addChannel(node, "weights", frames, weights, steps);
  }

  private get isSmooth(): boolean {
    return this.first.kind === "triangles" && !this.first.flat;
  }

  private get isPainted(): boolean {
    return typeof this.first.color === "object" || typeof this.first.opacity === "object";
  }

  private material(paint: Paint, looks: Looks): number {
    const { color, opacity } = this.first;
    // The colours of the vertices multiply that of the material.
    const own = { color: typeof color === "object" ? 0xffffff : paint.color, opacity: paint.opacity };
    return looks.material(own, typeof opacity === "object" ? { alphaMode: "BLEND" } : {});
  }

  private addColors(file: DraftFile): number {
    const { color, opacity } = this.first;
    const colors = new Float32Array((4 * this.shapes[0].length) / 3);
    for (let vertex = 0; vertex < colors.length / 4; vertex++) {
      const paint = {
        color: eachOr(color, vertex, 0xffffff),
        opacity: Math.min(Math.max(eachOr(opacity, vertex, 1), 0), 1),
      };
      colors.set(factorsOf(paint), 4 * vertex);
    }
    return file.addAccessor(colors, "VEC4", "vertices");
  }
}
