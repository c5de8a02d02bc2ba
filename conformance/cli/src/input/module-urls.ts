import { TrunnionError } from "@trunnion/core";
import { resolveModule } from "./plugin-modules.js";

/** The URLs of the modules that a flag names, for other threads to import. */
export function resolveModules(modules: readonly string[] | undefined, flag: string): Promise<URL[]> {
  const resolveOne = async (module: string): Promise<URL> => {
    const url = await resolveModule(module).catch((error: Error) => {
      throw new TrunnionError(
        "invalid-plugin",
        `${flag} ${module}`,
        `cannot be loaded: ${error.message.split("\n")[0]}`,
      );
    });
    return new URL(url);
  };
  return Promise.all((modules ?? []).map(resolveOne));
}
