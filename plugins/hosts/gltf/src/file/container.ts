import { GLB_BUFFER, type JSONDocument, Logger, PlatformIO, Verbosity } from "@gltf-transform/core";
import { parse, quote, TrunnionError } from "@trunnion/core";
import { type Gltf, gltfSchema } from "./format.js";

type ReadBuffer = (path: string) => Uint8Array | Promise<Uint8Array>;

/** A file taken apart. */
export interface Container {
  readonly json: Gltf;
  /** The bytes of each buffer, where it has any. */
  readonly buffers: readonly (Uint8Array | undefined)[];
  readonly io: PlatformIO;
}

const NOT_FETCHED = new Uint8Array();

/** Gives glTF-Transform the one file and nothing that it refers to: left alone, it would follow any path. */
class SealedIO extends PlatformIO {
  constructor(private readonly bytes: Uint8Array<ArrayBuffer>) {
    super();
    this.setLogger(new Logger(Verbosity.SILENT));
  }

  protected readURI(uri: string, type: "view"): Promise<Uint8Array<ArrayBuffer>>;
  protected readURI(uri: string, type: "text"): Promise<string>;
  protected async readURI(uri: string): Promise<Uint8Array | string> {
    return uri === "" ? this.bytes : NOT_FETCHED;
  }

  protected resolve(_base: string, path: string): string {
    return path;
  }

  protected dirname(): string {
    return "";
  }
}

function decodePath(uri: string): string {
  try {
    return decodeURIComponent(uri);
  } catch {
    // Some exporters write a file's name as it is, with a bare percent sign.
    return uri;
  }
}

/** The path of a buffer from the file's folder, which it may not leave. */
function localPath(uri: string): string {
  const path = decodePath(uri).replaceAll("\\", "/");
  const steps: string[] = [];
  let outside = /^(\/|[a-z][\w+.-]*:)/i.test(path);
  for (const step of path.split("/")) {
    if (step === "..") outside ||= steps.pop() === undefined;
    else if (step !== "." && step !== "") steps.push(step);
  }
  if (outside) throw new TrunnionError("invalid-file", "", "a buffer must be in or below the file's folder");
  return steps.join("/");
}

async function fetchBuffer(uri: string, place: number, readBuffer?: ReadBuffer): Promise<Uint8Array> {
  try {
    const path = localPath(uri);
    if (!readBuffer) throw new TrunnionError("invalid-file", "", "is a separate file, which needs `readBuffer`");
    return await readBuffer(path);
  } catch (error) {
    if (!(error instanceof TrunnionError)) throw error;
    throw new TrunnionError(error.code, `buffers[${place}].uri`, `${quote(uri)}: ${error.message}`);
  }
}

function refuseContainer(error: Error): never {
  const cause = error instanceof RangeError ? "it is cut short" : error.message;
  throw new TrunnionError("invalid-file", "", `cannot be read as glTF 2: ${cause}`);
}

/** Splits a `.gltf` or `.glb` file, checks its JSON and fetches its buffers. */
export async function openContainer(bytes: Uint8Array, readBuffer?: ReadBuffer): Promise<Container> {
  if (!(bytes instanceof Uint8Array)) {
    throw new TrunnionError("invalid-value", "bytes", `expected a Uint8Array, got ${quote(bytes)}`);
  }
  // The library reads whole words, and checks lengths against the backing store, so that must hold the file alone.
  const whole = bytes.byteLength === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes);
  const io = new SealedIO(whole as Uint8Array<ArrayBuffer>);
  const document: JSONDocument = await io.readAsJSON("").catch(refuseContainer);
  const json = parse(gltfSchema, document.json, "");
  const buffers: (Uint8Array | undefined)[] = [];
  const fetched = new Map<string, Uint8Array>();
  for (const [place, { uri }] of json.buffers.entries()) {
    if (uri && document.resources[uri] === NOT_FETCHED && !fetched.has(uri)) {
      fetched.set(uri, await fetchBuffer(uri, place, readBuffer));
    }
    buffers.push(uri ? (fetched.get(uri) ?? document.resources[uri]) : document.resources[GLB_BUFFER]);
  }
  return { json, buffers, io };
}
