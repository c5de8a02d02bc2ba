import { readFile, stat } from "node:fs/promises";
import { getSystemErrorMap } from "node:util";
import { TrunnionError } from "@trunnion/core";
import { writeFile } from "atomically";
import { checkCacheSize } from "./format.js";

const refusing =
  (path: string) =>
  (error: NodeJS.ErrnoException): never => {
    throw new TrunnionError("invalid-file", path, getSystemErrorMap().get(error.errno ?? 0)?.[1] ?? error.message);
  };

export async function readCacheFile(path: string): Promise<Uint8Array> {
  const file = await stat(path).catch(refusing(path));
  if (!file.isFile()) throw new TrunnionError("invalid-file", path, "is not a file");
  checkCacheSize(file.size, path);
  return readFile(path).catch(refusing(path));
}

/** The new file takes the name only once it is whole and on the disk. */
export async function replaceFile(path: string, bytes: Uint8Array): Promise<void> {
  await writeFile(path, bytes).catch(refusing(path));
}
