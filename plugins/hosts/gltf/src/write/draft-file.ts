import { toBase64 } from "@exodus/bytes/base64.js";
import {
  Accessor,
  BufferUtils,
  Document,
  GLB_BUFFER,
  type GLTF,
  ImageUtils,
  type JSONDocument,
} from "@gltf-transform/core";
import { type Frame, TrunnionError } from "@trunnion/core";
import type { Container } from "../file/container.js";
import { lookUp } from "../file/format.js";
import { SealedIO } from "../file/sealed-io.js";

/** A `.glb` file, or a `.gltf` file with its buffer in a data URI. Neither refers to any other file. */
export type GltfFormat = "glb" | "gltf";

/** The first is what this package reads. The second, in base 64, still fits the longest string. */
export const MOST_BYTES = { glb: 2_000_000_000, gltf: 300_000_000 } as const;

const TARGETS = { vertices: 34962, indices: 34963 } as const;
const MESHOPT = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

type Lists = {
  [Key in keyof GLTF.IGLTF as GLTF.IGLTF[Key] extends unknown[] | undefined ? Key : never]-?: GLTF.IGLTF[Key];
};

/** The fields of a node for a pose, without those that are at their defaults. */
export function poseFields({ position, rotation }: Frame): GLTF.INode {
  const [translation, turn] = [position, rotation].map((numbers) => Array.from((numbers ?? []) as number[]));
  return {
    ...(translation.some(Boolean) && { translation }),
    ...(turn.slice(0, 3).some(Boolean) && { rotation: turn }),
  };
}

/** Lets glTF-Transform pack JSON that it has not written itself. */
class PackingIO extends SealedIO {
  constructor(private readonly content: JSONDocument) {
    super();
  }

  override async writeJSON(): Promise<JSONDocument> {
    return this.content;
  }
}

function boundsOf(numbers: Float32Array, width: number): { min: number[]; max: number[] } {
  const [min, max] = [Array(width).fill(Infinity), Array(width).fill(-Infinity)];
  for (let at = 0; at < numbers.length; at++) {
    min[at % width] = Math.min(min[at % width], numbers[at]);
    max[at % width] = Math.max(max[at % width], numbers[at]);
  }
  return { min, max };
}

/** JSON.stringify and structuredClone go as deep as their input, and give up with a RangeError. */
function refuseDepth(error: unknown): never {
  if (!(error instanceof RangeError)) throw error;
  throw new TrunnionError("limit", "", "the file's JSON is too large or nested too deeply to be written");
}

/**
 * A glTF file that is added to as JSON. A `Document` of glTF-Transform would drop the extensions of an input that it
 * does not know, and renumber its nodes.
 */
export class DraftFile {
  readonly json: GLTF.IGLTF = { asset: { version: "2.0", generator: "Trunnion" }, buffers: [{ byteLength: 0 }] };
  private readonly parts: Uint8Array[] = [];
  private size = 0;

  /** A copy of a file, with its buffers and images drawn into one buffer. */
  static async copyOf({ json, raw, buffers, image }: Container): Promise<DraftFile> {
    const file = new DraftFile();
    const copy = await Promise.resolve(raw)
      .then((value): GLTF.IGLTF => structuredClone(value))
      .catch(refuseDepth);
    Object.assign(file.json, copy, { buffers: file.json.buffers, asset: { ...copy.asset, ...file.json.asset } });
    file.defaultScene();
    // A buffer without bytes is where a decoder puts what it has unpacked.
    const moves = buffers.map((bytes, place) =>
      bytes
        ? { buffer: 0, byteOffset: file.append(bytes) }
        : { buffer: file.add("buffers", (copy.buffers ?? [])[place]), byteOffset: 0 },
    );
    for (const [place, view] of (copy.bufferViews ?? []).entries()) {
      const spans = [view, ...MESHOPT.flatMap((name) => (view.extensions?.[name] as GLTF.IBufferView) ?? [])];
      for (const span of spans) {
        const { buffer, byteOffset } = lookUp(moves, span.buffer, `bufferViews[${place}].buffer`);
        if (
          (span.byteOffset ?? 0) + span.byteLength >
          (buffers[span.buffer]?.length ?? (spans.length > 1 ? Infinity : 0))
        ) {
          throw new TrunnionError("invalid-file", `bufferViews[${place}]`, "reaches past the end of its buffer");
        }
        Object.assign(span, { buffer, byteOffset: byteOffset + (span.byteOffset ?? 0) });
      }
    }
    for (const [place, entry] of (copy.images ?? []).entries()) {
      if (!json.images[place].uri) continue;
      const bytes = await image(place);
      entry.mimeType ??=
        ImageUtils.getMimeType(bytes) ?? ImageUtils.extensionToMimeType(entry.uri?.split(".").pop() ?? "");
      entry.bufferView = file.addView(bytes);
      delete entry.uri;
    }
    return file;
  }

  get nodes(): GLTF.INode[] {
    this.json.nodes ??= [];
    return this.json.nodes;
  }

  /** The default scene. A file without one gets one of the nodes that have no parent. */
  defaultScene(): GLTF.IScene {
    const { json } = this;
    if (!json.scenes?.length) {
      const children = new Set(this.nodes.flatMap((node) => node.children ?? []));
      json.scenes = [{ nodes: [...this.nodes.keys()].filter((node) => !children.has(node)) }];
      json.scene = 0;
    }
    json.scene ??= 0;
    json.scenes[json.scene].nodes ??= [];
    return json.scenes[json.scene];
  }

  /** Adds to one of the file's lists, and gives the entry's place. */
  add<Key extends keyof Lists>(list: Key, entry: NonNullable<Lists[Key]>[number]): number {
    const lists = this.json as unknown as Record<Key, unknown[]>;
    lists[list] ??= [];
    return lists[list].push(entry) - 1;
  }

  /** Adds a node below another, or to the scene. */
  addNode(node: GLTF.INode, parent?: number): number {
    if (parent !== undefined) this.nodes[parent].children ??= [];
    const siblings = parent === undefined ? this.defaultScene().nodes : this.nodes[parent].children;
    const place = this.add("nodes", node);
    siblings?.push(place);
    return place;
  }

  /** `use` says whether a GPU will read it. */
  addAccessor(numbers: Float32Array | Uint32Array, type: GLTF.AccessorType, use?: keyof typeof TARGETS): number {
    const width = Accessor.getElementSize(type);
    const isFloat = numbers instanceof Float32Array;
    return this.add("accessors", {
      bufferView: this.addView(BufferUtils.toView(numbers as Float32Array<ArrayBuffer>), use && TARGETS[use]),
      componentType: isFloat ? Accessor.ComponentType.FLOAT : Accessor.ComponentType.UNSIGNED_INT,
      count: numbers.length / width,
      type,
      ...(isFloat && boundsOf(numbers, width)),
    });
  }

  /** Refuses a file that would be too large. */
  async encode(format: GltfFormat): Promise<Uint8Array> {
    if (this.size > MOST_BYTES[format]) {
      throw new TrunnionError(
        "limit",
        "",
        `a .${format} file holds ${MOST_BYTES[format]} bytes of data, not ${this.size}`,
      );
    }
    const binary = BufferUtils.concat(this.parts as Uint8Array<ArrayBuffer>[]);
    const uri = format === "gltf" ? `data:application/octet-stream;base64,${toBase64(binary)}` : undefined;
    const buffers = this.size > 0 ? [{ byteLength: this.size, uri }, ...(this.json.buffers ?? []).slice(1)] : [];
    // The format forbids empty lists.
    const scenes = this.json.scenes?.map(withoutEmptyLists);
    const json = withoutEmptyLists({ ...this.json, buffers, scenes, nodes: this.nodes.map(withoutEmptyLists) });
    const packing = new PackingIO({ json, resources: { [GLB_BUFFER]: binary } });
    const pack = async (): Promise<Uint8Array> =>
      format === "glb" ? packing.writeBinary(new Document()) : BufferUtils.encodeText(`${JSON.stringify(json)}\n`);
    return pack().catch(refuseDepth);
  }

  private addView(bytes: Uint8Array, target?: number): number {
    return this.add("bufferViews", { buffer: 0, byteOffset: this.append(bytes), byteLength: bytes.length, target });
  }

  private append(bytes: Uint8Array): number {
    const start = this.size;
    const padded = BufferUtils.pad(bytes as Uint8Array<ArrayBuffer>);
    this.parts.push(padded);
    this.size += padded.length;
    return start;
  }
}

function withoutEmptyLists<T extends object>(entry: T): T {
  return Object.fromEntries(
    Object.entries(entry).filter(([, value]) => !Array.isArray(value) || value.length > 0),
  ) as T;
}
