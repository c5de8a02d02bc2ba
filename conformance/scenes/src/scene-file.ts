import { quote, type Scene, TrunnionError } from "@trunnion/core";

/** The size is just below that of the longest string in Node. The nesting leaves room for the deepest `extras`. */
export const FILE_LIMITS = { bytes: 500_000_000, nesting: 100 } as const;

/** Brackets, and the strings and comments within which they do not count. One that is left open runs to the end. */
const BRACKETS = /[[\]{}]|"[^"\\]*(?:\\.[^"\\]*)*"?|'[^'\\]*(?:\\.[^'\\]*)*'?|\/\/[^\r\n]*|\/\*.*?(?:\*\/|$)/gs;

/** Refuses a file that is too large, before it is read. */
export function checkSceneFileSize(bytes: number, path: string): void {
  if (bytes > FILE_LIMITS.bytes) {
    throw new TrunnionError("limit", path, `has ${bytes} bytes; the limit is ${FILE_LIMITS.bytes}`);
  }
}

async function decode(bytes: Uint8Array, path: string): Promise<string> {
  const { getBOMEncoding } = await import("@exodus/bytes/encoding-lite.js");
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

async function parseText(text: string, path: string): Promise<unknown> {
  const { default: JSON5 } = await import("json5");
  try {
    return JSON5.parse(text);
  } catch (error) {
    const { message, lineNumber, columnNumber } = error as Error & { lineNumber: number; columnNumber: number };
    const cause = message.replace(/^JSON5: | at \d+:\d+$/g, "");
    throw new TrunnionError("invalid-file", path, `line ${lineNumber}, column ${columnNumber}: ${cause}`);
  }
}

/** Reads the bytes of a scene file, in Node or a browser. Its fields are left for `loadScene` to check. */
export async function parseSceneFile(bytes: Uint8Array, path: string): Promise<Scene> {
  const text = await decode(bytes, path);
  checkNesting(text, path);
  const scene = await parseText(text, path);
  if (typeof scene === "object" && scene !== null && !Array.isArray(scene)) return scene as Scene;
  throw new TrunnionError("invalid-file", path, `expected a scene, as in {"version": 1}, got ${quote(scene)}`);
}

function format(value: unknown, indent: string): string {
  // JSON has no word for infinity, and every reader takes this number for it.
  if (value === Infinity || value === -Infinity) return value > 0 ? "1e999" : "-1e999";
  if (typeof value === "function") throw new TrunnionError("unsupported", "", "a file cannot hold a function");
  if (typeof value !== "object" || value === null) return JSON.stringify(value ?? null);
  const inner = `${indent}  `;
  const block = (open: string, lines: readonly string[], close: string): string =>
    lines.length > 0 ? `${open}\n${inner}${lines.join(`,\n${inner}`)}\n${indent}${close}` : open + close;
  if (Array.isArray(value) || ArrayBuffer.isView(value)) {
    const items = Array.from(value as unknown[]);
    const texts = items.map((item) => format(item, inner));
    return items.every((item) => typeof item === "number") ? `[${texts.join(", ")}]` : block("[", texts, "]");
  }
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return block(
    "{",
    entries.map(([key, item]) => `${JSON.stringify(key)}: ${format(item, inner)}`),
    "}",
  );
}

/** The JSON of a scene or a stage: indented, but with each list of numbers on one line. */
export function formatSceneFile(description: object): string {
  return `${format(description, "")}\n`;
}
