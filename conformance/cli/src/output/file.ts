import { accessSync, constants, statSync } from "node:fs";
import { dirname, extname, resolve } from "node:path";
import { quote, TrunnionError } from "@trunnion/core";

const refusal = (path: string, flag: string, error: unknown): TrunnionError =>
  new TrunnionError("invalid-file", flag, `cannot write ${path}: ${(error as Error).message}`);

/** Before the work, so that none is wasted. `input` is a file that must not be written over. */
export function checkWritable(path: string, flag: string, input?: string): void {
  try {
    const [found, source] = [path, input].map((file) =>
      file ? statSync(file, { throwIfNoEntry: false, bigint: true }) : undefined,
    );
    if (found?.isDirectory()) throw new Error("it is a folder");
    if (found && found.ino === source?.ino && found.dev === source.dev) throw new Error("it is the input");
    accessSync(found ? path : dirname(resolve(path)), constants.W_OK);
  } catch (error) {
    throw refusal(path, flag, error);
  }
}

/** Which of some formats the ending of a file's name asks for. */
export function formatOf<Format extends string>(path: string, flag: string, formats: readonly Format[]): Format {
  const format = formats.find((name) => extname(path).toLowerCase() === `.${name}`);
  if (format) return format;
  const endings = formats.map((name) => `.${name}`).join(", ");
  throw new TrunnionError("invalid-value", flag, `expected a name that ends in one of ${endings}, got ${quote(path)}`);
}

/** Replaces a file at once, so that a failure or an interrupt leaves the earlier one whole. */
export async function writeWhole(path: string, flag: string, content: Uint8Array | string): Promise<void> {
  const { writeFile } = await import("atomically");
  await writeFile(path, content).catch((error: unknown) => {
    throw refusal(path, flag, error);
  });
}
