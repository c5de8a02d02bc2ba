#!/usr/bin/env node
/**
 * The `trunnion` command.
 * @module cli
 */
import { TrunnionError } from "@trunnion/core";
import { Command, CommanderError } from "commander";
import manifest from "../package.json" with { type: "json" };
import { addBake } from "./commands/bake.js";
import { addCompare } from "./commands/compare.js";
import { addConform } from "./commands/conform.js";
import { addConvert } from "./commands/convert.js";
import { addList } from "./commands/list.js";
import { addNew } from "./commands/new.js";
import { addPlay } from "./commands/play.js";
import { addRun } from "./commands/run.js";
import { addWorker } from "./commands/worker.js";
import { ExitStatus } from "./exit-status.js";
import { printNotice } from "./output/print.js";

const COMMANDS = [addRun, addList, addConform, addCompare, addWorker, addPlay, addBake, addConvert, addNew];

// A reader that has seen enough, such as `head`, is no fault.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

const program = new Command("trunnion")
  .description("A 3D physics engine in which every algorithm is a plugin.")
  .version(manifest.version)
  .addHelpText("after", "\nExit status: 0 done, 1 a check failed or the simulation diverged, 2 bad input.")
  .configureOutput({ outputError: (text) => printNotice(text.trim().replaceAll("\n", " ")) })
  .exitOverride();
for (const add of COMMANDS) add(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? ExitStatus.done : ExitStatus.badInput;
  } else if (error instanceof TrunnionError) {
    printNotice(`error: ${error.message}`);
    process.exitCode = ExitStatus.badInput;
  } else {
    throw error;
  }
}
