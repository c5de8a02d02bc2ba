import { readFile, stat } from "node:fs/promises";
import { getSystemErrorMap } from "node:util";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { quote, type Scene, TrunnionError } from "@trunnion/core";
import JSON5 from "json5";

/** The size is just below that of the longest string in Node. The nesting leaves room for the deepest `extras`. */
export const FILE_LIMITS = { bytes: 500_000_000, nesting: 100 } as const;

/** Brackets, and the strings and comments within which they do not count. One that is left open runs to the end. */
const BRACKETS = /[[\]{}]|"[^"\\]*(?:\\.[^"\\]*)*"?|'[^'\\]*(?:\\.[^'\\]*)*'?|\/\/[^\r\n]*|\/\*.*?(?:\*\/|$)/gs;

async function readBytes(path: string): Promise<Uint8Array> {
  const refuse = (error: NodeJS.ErrnoException): never => {
    throw new TrunnionError("invalid-file", path, getSystemErrorMap().get(error.errno ?? 0)?.[1] ?? error.message);
  };
  const file = await stat(path).catch(refuse);
  if (!file.isFile()) throw new TrunnionError("invalid-file", path, "is not a file");
  if (file.size > FILE_LIMITS.bytes) {
    throw new TrunnionError("limit", path, `has ${file.size} bytes; the limit is ${FILE_LIMITS.bytes}`);
  }
  return readFile(path).catch(refuse);
}

function decode(bytes: Uint8Array, path: string): string {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new TrunnionError("invalid-file", path, "is not UTF-8 text; save it as UTF-8");
  }
}

/** The parser has no limit of its own, and a file of nothing but brackets would fill the memory. */
function checkNesting(text: string, path: string): void {
  let depth = 0;
  for (const [token] of text.matchAll(BRACKETS)) {
    if (token === "]" || token === "}") depth--;
    if ((token === "[" || token === "{") && ++depth > FILE_LIMITS.nesting) {
      throw new TrunnionError("limit", path, `is nested deeper than the limit of ${FILE_LIMITS.nesting} levels`);
    }
  }
}

function parseText(text: string, path: string): unknown {
  try {
    return JSON5.parse(text);
  } catch (error) {
    const { message, lineNumber, columnNumber } = error as Error & { lineNumber: number; columnNumber: number };
    const cause = message.replace(/^JSON5: | at \d+:\d+$/g, "");
    throw new TrunnionError("invalid-file", path, `line ${lineNumber}, column ${columnNumber}: ${cause}`);
  }
}

/** Reads a scene file. Its fields are left for `loadScene` to check. */
export async function readSceneFile(path: string): Promise<Scene> {
  const text = decode(await readBytes(path), path);
  checkNesting(text, path);
  const scene = parseText(text, path);
  if (typeof scene === "object" && scene !== null && !Array.isArray(scene)) return scene as Scene;
  throw new TrunnionError("invalid-file", path, `expected a scene, as in {"version": 1}, got ${quote(scene)}`);
}
