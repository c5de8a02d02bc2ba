import { GLB_BUFFER, type GLTF, type JSONDocument, type PlatformIO } from "@gltf-transform/core";
import { parse, quote, TrunnionError } from "@trunnion/core";
import { type Gltf, gltfSchema } from "./format.js";
import { NOT_FETCHED, SealedIO } from "./sealed-io.js";

type ReadBuffer = (path: string) => Uint8Array | Promise<Uint8Array>;

/** A file taken apart. */
export interface Container {
  /** The parts that physics needs, checked. */
  readonly json: Gltf;
  /** All of it, unchecked. */
  readonly raw: GLTF.IGLTF;
  /** The bytes of each buffer, where it has any. */
  readonly buffers: readonly (Uint8Array | undefined)[];
  /** The bytes of an image that has a `uri`. */
  image(place: number): Promise<Uint8Array>;
  readonly io: PlatformIO;
}

function decodePath(uri: string): string {
  try {
    return decodeURIComponent(uri);
  } catch {
    // Some exporters write a file's name as it is, with a bare percent sign.
    return uri;
  }
}

/** The path of a buffer or an image from the file's folder, which it may not leave. */
function localPath(uri: string): string {
  const path = decodePath(uri).replaceAll("\\", "/");
  const steps: string[] = [];
  let outside = /^(\/|[a-z][\w+.-]*:)/i.test(path);
  for (const step of path.split("/")) {
    if (step === "..") outside ||= steps.pop() === undefined;
    else if (step !== "." && step !== "") steps.push(step);
  }
  if (outside) throw new TrunnionError("invalid-file", "", "must be in or below the file's folder");
  return steps.join("/");
}

/** Gives what `use` makes of the path in a `uri`, and names the entry in a refusal. */
async function follow<T>(uri: string, entry: string, use: (path: string) => T | Promise<T>): Promise<T> {
  try {
    return await use(localPath(uri));
  } catch (error) {
    if (!(error instanceof TrunnionError)) throw error;
    throw new TrunnionError(error.code, `${entry}.uri`, `${quote(uri)}: ${error.message}`);
  }
}

function refuseSeparate(): never {
  throw new TrunnionError("invalid-file", "", "is a separate file, which needs `readBuffer`");
}

function refuseContainer(error: Error): never {
  const cause = error instanceof RangeError ? "it is cut short" : error.message;
  throw new TrunnionError("invalid-file", "", `cannot be read as glTF 2: ${cause}`);
}

/** Splits a `.gltf` or `.glb` file, checks its JSON and fetches its buffers. */
export async function openContainer(bytes: Uint8Array, readBuffer: ReadBuffer = refuseSeparate): Promise<Container> {
  if (!(bytes instanceof Uint8Array)) {
    throw new TrunnionError("invalid-value", "bytes", `expected a Uint8Array, got ${quote(bytes)}`);
  }
  // The library reads whole words, and checks lengths against the backing store, so that must hold the file alone.
  const whole = bytes.byteLength === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes);
  const io = new SealedIO(whole as Uint8Array<ArrayBuffer>);
  const document: JSONDocument = await io.readAsJSON("").catch(refuseContainer);
  const json = parse(gltfSchema, document.json, "");
  const resources = new Map<string, Uint8Array>(Object.entries(document.resources));
  const isSeparate = (uri: string): boolean => (resources.get(uri) ?? NOT_FETCHED) === NOT_FETCHED;
  const bytesAt = async (uri: string, entry: string): Promise<Uint8Array> => {
    if (isSeparate(uri)) resources.set(uri, await follow(uri, entry, readBuffer));
    return resources.get(uri) as Uint8Array;
  };
  for (const [place, { uri }] of json.images.entries()) {
    if (uri && isSeparate(uri)) await follow(uri, `images[${place}]`, () => {});
  }
  const buffers: (Uint8Array | undefined)[] = [];
  for (const [place, { uri }] of json.buffers.entries()) {
    buffers.push(uri ? await bytesAt(uri, `buffers[${place}]`) : place === 0 ? resources.get(GLB_BUFFER) : undefined);
  }
  const image = (place: number): Promise<Uint8Array> => bytesAt(json.images[place].uri ?? "", `images[${place}]`);
  return { json, raw: document.json, buffers, image, io };
}
