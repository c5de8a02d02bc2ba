import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { quote, TrunnionError } from "@trunnion/core";
import { type ImportSpecifier, init, parse } from "es-module-lexer";
import { resolve } from "import-meta-resolve";

/** The page's own modules, which a plugin must share with it, by the names under which they are imported. */
const SHARED = new Map([
  ["trunnion", "trunnion.js"],
  ["trunnion/core", "core.js"],
  ["@trunnion/core", "core.js"],
  ["reflect-metadata", "core.js"],
  ["trunnion/kits", "kits.js"],
  ["trunnion/plugins", "plugins.js"],
  // For its decorators, which the kernel exports too.
  ["tsyringe", "core.js"],
  ["valibot", "valibot.js"],
]);

function refusal(url: string, reason: string): TrunnionError {
  return new TrunnionError("invalid-plugin", fileURLToPath(url), `${reason}, so it cannot run in a browser`);
}

/** Copies modules and all that they import, with the imports pointed at the copies. No other file is read. */
class ModuleCopier {
  readonly files = new Map<string, string>();
  private readonly names = new Map<string, string>();

  async copy(url: string): Promise<string> {
    const known = this.names.get(url);
    if (known) return known;
    const path = fileURLToPath(url);
    const isJson = path.endsWith(".json");
    const stem = basename(path).replace(/\..*|[^\w-]/g, "");
    const name = `plugin-${this.names.size}-${stem}.${isJson ? "json" : "js"}`;
    this.names.set(url, name);
    const text = await readFile(path, "utf8");
    this.files.set(name, isJson ? text : await this.relink(text, url));
    return name;
  }

  private async relink(text: string, url: string): Promise<string> {
    await init;
    const [imports, , , isModule] = parse(text, url);
    if (!isModule && /\b(module\.exports|exports\.|require\()/.test(text)) throw refusal(url, "is CommonJS");
    let [linked, done] = ["", 0];
    for (const found of [...imports].sort((a, b) => a.s - b.s)) {
      const target = await this.targetOf(found, url);
      if (!target) continue;
      // The span of a dynamic import has the quotes, and that of a static one does not.
      linked += text.slice(done, found.s) + (found.d < 0 ? `./${target}` : `"./${target}"`);
      done = found.e;
    }
    return linked + text.slice(done);
  }

  /** A dynamic import that leads nowhere is left as it is, as the page may never reach it. */
  private async targetOf({ n: specifier, d: dynamicAt }: ImportSpecifier, url: string): Promise<string | undefined> {
    if (specifier === undefined) return undefined;
    if (SHARED.has(specifier)) return SHARED.get(specifier);
    try {
      const target = resolve(specifier, url);
      if (target.startsWith("file:")) return await this.copy(target);
      if (target.startsWith("data:")) return undefined;
      throw refusal(url, `imports ${quote(specifier)}`);
    } catch (error) {
      if (dynamicAt < 0) throw error;
      return undefined;
    }
  }
}

/** The files that some modules come to in a site, and which of them are the modules themselves. */
export async function gatherModules(
  urls: readonly string[],
): Promise<{ entries: string[]; files: ReadonlyMap<string, string> }> {
  const copier = new ModuleCopier();
  const entries: string[] = [];
  for (const url of urls) entries.push(await copier.copy(url));
  return { entries, files: copier.files };
}
