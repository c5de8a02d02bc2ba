import { readFile, realpath, stat } from "node:fs/promises";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { getSystemErrorMap } from "node:util";
import { TrunnionError } from "@trunnion/core";

/** Of a glTF file, and of each of its buffers. */
const MOST_BYTES = 2_000_000_000;

function refuse(error: NodeJS.ErrnoException): never {
  throw new TrunnionError("invalid-file", "", getSystemErrorMap().get(error.errno ?? 0)?.[1] ?? error.message);
}

export async function readWhole(path: string): Promise<Uint8Array> {
  const file = await stat(path).catch(refuse);
  if (!file.isFile()) throw new TrunnionError("invalid-file", "", "is not a file");
  if (file.size > MOST_BYTES)
    throw new TrunnionError("limit", "", `has ${file.size} bytes; the limit is ${MOST_BYTES}`);
  return readFile(path).catch(refuse);
}

/** Reads `path` from the folder of `file`. A symbolic link may not lead out of that folder. */
export async function readBeside(file: string, path: string): Promise<Uint8Array> {
  const folder = await realpath(dirname(file));
  const target = await realpath(join(folder, path)).catch(refuse);
  const way = relative(folder, target);
  if (way.split(sep)[0] === ".." || isAbsolute(way)) {
    throw new TrunnionError("invalid-file", "", "is a link that leads out of the file's folder");
  }
  return readWhole(target);
}
