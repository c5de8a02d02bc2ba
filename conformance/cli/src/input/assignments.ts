import { type Config, quote, type Scene, SLOTS, type Slot, suggest, TrunnionError } from "@trunnion/core";
import JSON5 from "json5";
import { flagOf } from "./config-flags.js";

/** The arguments of `loadScene`. */
export interface Setup {
  readonly scene: Scene;
  readonly config: Config;
}

/** One `--set target.key=value`. A setting of the world has no target. */
interface Assignment {
  readonly target?: string;
  readonly key: string;
  readonly value: unknown;
}

/** JSON, or else a word. */
export function readValue(text: string): unknown {
  try {
    return JSON5.parse(text);
  } catch {
    // A bare word, such as `pbd`.
    return text;
  }
}

/** The parts of a `--set`, with its value still as text. */
export function splitAssignment(text: string): Omit<Assignment, "value"> & { readonly text: string } {
  const match = /^(?:([^.=]+)\.)?([^.=]+)=(.*)$/s.exec(text);
  if (match) return { target: match[1], key: match[2], text: match[3] };
  const wanted = "KEY=VALUE, SLOT.OPTION=VALUE or TYPE.FIELD=VALUE";
  throw new TrunnionError("invalid-value", "--set", `expected ${wanted}, got ${quote(text)}`);
}

function withOption({ scene, config }: Setup, slot: Slot, { key, value }: Assignment): Setup {
  const choice: unknown = config[slot];
  const earlier = typeof choice === "string" ? { use: choice } : (choice as object | undefined);
  return { scene, config: { ...config, [slot]: { ...earlier, [key]: value } } };
}

function withField({ scene, config }: Setup, { target, key, value }: Assignment): Setup {
  // The scene is not checked yet.
  const objects: Scene["objects"] = Array.isArray(scene.objects) ? scene.objects : [];
  if (!objects.some((object) => object?.type === target)) {
    const known = [...SLOTS, ...objects.map((object) => String(object?.type))];
    const reason = `${quote(target)} is neither a slot nor the type of an object in the scene${suggest(target, known)}`;
    throw new TrunnionError("unknown-name", "--set", reason);
  }
  const changed = objects.map((object) => (object?.type === target ? { ...object, [key]: value } : object));
  return { scene: { ...scene, objects: changed }, config };
}

function assign(setup: Setup, assignment: Assignment): Setup {
  const { target, key, value } = assignment;
  if (target === undefined) return { scene: setup.scene, config: { ...setup.config, [key]: value } };
  const slot = SLOTS.find((name) => flagOf(name) === flagOf(target));
  return slot ? withOption(setup, slot, assignment) : withField(setup, assignment);
}

/** Applies the values of `--set` to a copy. Settings go first, since they may choose the plugin that an option is for. */
export function applyAssignments(setup: Setup, texts: readonly string[]): Setup {
  const assignments = texts.map(splitAssignment).map(({ text, ...rest }) => ({ ...rest, value: readValue(text) }));
  assignments.sort((a, b) => Number(a.target !== undefined) - Number(b.target !== undefined));
  return assignments.reduce(assign, setup);
}
