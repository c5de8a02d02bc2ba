import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll } from "vitest";

const CLI = fileURLToPath(new URL("../../../.dist/cli.js", import.meta.url));

/** An empty folder that lasts for one test file, and the built command as a user runs it there. */
export function userFolder() {
  const folder = mkdtempSync(join(tmpdir(), "trunnion-cli-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  return {
    write(name: string, content: string | Uint8Array | object): string {
      const path = join(folder, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(
        path,
        typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content),
      );
      return path;
    },
    trunnion: (...args: string[]) => spawnSync(process.execPath, [CLI, ...args], { cwd: folder, encoding: "utf8" }),
  };
}
