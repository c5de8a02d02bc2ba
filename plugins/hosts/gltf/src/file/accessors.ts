import { Accessor, type GLTF, MathUtils } from "@gltf-transform/core";
import { LIMITS, parse, TrunnionError } from "@trunnion/core";
import type { Container } from "./container.js";
import { accessorSchema, lookUp } from "./format.js";

const MOST_ELEMENTS = 3 * LIMITS.triangles;
/** A vertex names a bone in 16 bits. */
const MOST_MATRICES = 0x1_0000;

interface Span {
  readonly bufferView: number;
  readonly byteOffset: number;
}

/**
 * Decodes one accessor, or gives `undefined` if an extension has compressed it. glTF-Transform is handed a document
 * of that accessor alone, so that a scene's visible meshes cost nothing, and only once its bounds are checked.
 */
export async function readAccessor(
  { json, buffers, io }: Container,
  place: number,
  type: "SCALAR" | "VEC2" | "VEC3" | "VEC4" | "MAT4",
  from: string,
): Promise<Accessor | undefined> {
  const path = `accessors[${place}]`;
  const accessor = parse(accessorSchema, lookUp(json.accessors, place, from), path);
  const { bufferView, byteOffset, count, sparse } = accessor;
  if (accessor.type !== type) throw new TrunnionError("invalid-file", `${path}.type`, `expected ${type}`);
  const most = type === "MAT4" ? MOST_MATRICES : MOST_ELEMENTS;
  if (count > most) throw new TrunnionError("limit", `${path}.count`, `the limit is ${most}`);
  if (bufferView === undefined && !sparse) return undefined;

  const bufferViews: GLTF.IBufferView[] = [];
  const resources: Record<string, Uint8Array<ArrayBuffer>> = {};
  let compressed = false;
  const adopt = (span: Span, elements: number, elementBytes: number): Span => {
    const view = lookUp(json.bufferViews, span.bufferView, path);
    const buffer = lookUp(buffers, view.buffer, `bufferViews[${span.bufferView}].buffer`);
    const bytes = buffer?.subarray(view.byteOffset, view.byteOffset + view.byteLength) ?? new Uint8Array();
    compressed ||= Object.keys(view.extensions).some((name) => name.endsWith("_compression"));
    if (
      !compressed &&
      span.byteOffset + (elements - 1) * (view.byteStride ?? elementBytes) + elementBytes > bytes.length
    ) {
      throw new TrunnionError("invalid-file", path, "reaches past the end of its buffer");
    }
    const adopted = bufferViews.length;
    resources[adopted] = bytes as Uint8Array<ArrayBuffer>;
    bufferViews.push({ buffer: adopted, byteLength: bytes.length, byteStride: view.byteStride });
    return { ...span, bufferView: adopted };
  };

  const elementBytes = Accessor.getElementSize(type) * Accessor.getComponentSize(accessor.componentType);
  const alone = {
    ...accessor,
    ...(bufferView !== undefined && adopt({ bufferView, byteOffset }, count, elementBytes)),
    sparse: sparse && {
      count: sparse.count,
      indices: adopt(sparse.indices, sparse.count, Accessor.getComponentSize(sparse.indices.componentType)),
      values: adopt(sparse.values, sparse.count, elementBytes),
    },
  } as GLTF.IAccessor;
  if (compressed) return undefined;
  const parts = bufferViews.map(({ buffer, byteLength }) => ({ uri: String(buffer), byteLength }));
  const document = await io.readJSON({
    json: { asset: { version: "2.0" }, buffers: parts, bufferViews, accessors: [alone] },
    resources,
  });
  return document.getRoot().listAccessors()[0];
}

/** The same as a flat list of finite numbers, with normalised integers scaled. */
export async function readNumbers(...args: Parameters<typeof readAccessor>): Promise<Float64Array | undefined> {
  const accessor = await readAccessor(...args);
  if (!accessor) return undefined;
  const type = accessor.getComponentType();
  const numbers = Float64Array.from(accessor.getArray() ?? []);
  if (!numbers.every(Number.isFinite)) {
    throw new TrunnionError("invalid-file", `accessors[${args[1]}]`, "holds a number that is not finite");
  }
  return accessor.getNormalized() ? numbers.map((number) => MathUtils.decodeNormalizedInt(number, type)) : numbers;
}
