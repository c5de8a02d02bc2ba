// Compiles one workspace's AssemblyScript, in a worker of the build.
import { resolve } from "node:path";
import asc from "assemblyscript/asc";
import { ROOT, readSource } from "./wasm-sources.js";

export default async function compile({ workspace, flags }) {
  const files = {};
  const entry = `${workspace}/assembly/index.ts`;
  const stderr = asc.createMemoryStream();
  const { error } = await asc.main([entry, "--baseDir", ROOT, "-o", "module.wasm", "-t", "module.wat", ...flags], {
    stderr,
    readFile: (name, base) => readSource(workspace, resolve(base, name)),
    writeFile: (name, contents) => {
      files[name] = contents;
    },
  });
  if (error) throw new Error(`${workspace}: ${error.message}\n${stderr}`);
  // Modules share one memory, so whatever one put at a fixed address would overwrite a table or another module.
  if (/^ \(data |memory\.grow/m.test(files["module.wat"])) throw new Error(`${workspace} has static data or a heap`);
  return { code: files["module.wasm"], warnings: stderr.toString() };
}
