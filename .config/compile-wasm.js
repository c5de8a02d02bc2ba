// Compiles one workspace's AssemblyScript, in a worker of the build.
import { resolve } from "node:path";
import asc from "assemblyscript/asc";
import binaryen from "assemblyscript/binaryen";
import { keepInOrder } from "./wasm-order.js";
import { keepTemporariesInLocals } from "./wasm-registers.js";
import { ROOT, readSource } from "./wasm-sources.js";

/** The compiler's own optimiser is left off, as the temporaries must be dealt with first. */
function optimise(compiled, keepNames) {
  binaryen.setOptimizeLevel(2);
  binaryen.setShrinkLevel(0);
  binaryen.setDebugInfo(keepNames);
  // Sources say what is to be inlined. One huge function would be slow to compile, and opaque to a profiler.
  binaryen.setOneCallerInlineMaxSize(40);
  // The kernel leaves the first kilobyte unused, which lets a constant added to an address become an offset.
  binaryen.setLowMemoryUnused(true);
  const optimised = keepTemporariesInLocals(compiled);
  optimised.optimize();
  const module = keepInOrder(optimised);
  if (!module.validate()) throw new Error("the optimised module is not valid");
  // Modules share one memory, so whatever one put at a fixed address would overwrite a table or another module.
  if (/^ \(data |memory\.grow/m.test(module.emitText())) throw new Error("the module has static data or a heap");
  return module.emitBinary();
}

export default async function compile({ workspace, flags, keepNames }) {
  const stderr = asc.createMemoryStream();
  let code;
  const { error } = await asc.main([`${workspace}/assembly/index.ts`, "--baseDir", ROOT, "--noEmit", ...flags], {
    stderr,
    readFile: (name, base) => readSource(workspace, resolve(base, name)),
    transforms: [
      {
        afterCompile(module) {
          code = optimise(module, keepNames);
        },
      },
    ],
  });
  if (error) throw new Error(`${workspace}: ${error.message}\n${stderr}`);
  return { code, warnings: stderr.toString() };
}
