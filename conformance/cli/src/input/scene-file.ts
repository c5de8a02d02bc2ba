import { readFile, stat } from "node:fs/promises";
import { getSystemErrorMap } from "node:util";
import { type Scene, TrunnionError } from "@trunnion/core";
import { checkSceneFileSize, parseSceneFile } from "@trunnion/scenes";

async function readBytes(path: string): Promise<Uint8Array> {
  const refuse = (error: NodeJS.ErrnoException): never => {
    throw new TrunnionError("invalid-file", path, getSystemErrorMap().get(error.errno ?? 0)?.[1] ?? error.message);
  };
  const file = await stat(path).catch(refuse);
  if (!file.isFile()) throw new TrunnionError("invalid-file", path, "is not a file");
  checkSceneFileSize(file.size, path);
  return readFile(path).catch(refuse);
}

/** Reads a scene file. Its fields are left for `loadScene` to check. */
export async function readSceneFile(path: string): Promise<Scene> {
  return parseSceneFile(await readBytes(path), path);
}
