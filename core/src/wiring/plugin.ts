import type { World } from "../api/world.js";
import type { Services, Token } from "../di.js";
import type { Scene } from "../input/descriptions.js";
import type { Schema } from "../input/schema.js";
import type { BroadPhase } from "../slots/broad-phase.js";
import type { Integrator } from "../slots/integrator.js";
import type { NarrowPhase } from "../slots/narrow-phase.js";
import type { Query } from "../slots/query.js";
import type { Solver } from "../slots/solver.js";
import type { System } from "../slots/system.js";
import type { OptionSchema, OptionValues } from "./options.js";

/** The version of the plugin interfaces. */
export const API_VERSION = 1;

/** The interface of each of the five slots. */
export interface SlotTypes {
  integrator: Integrator;
  broadPhase: BroadPhase;
  narrowPhase: NarrowPhase;
  solver: Solver;
  query: Query;
}

/** The name of one of the five slots. */
export type Slot = keyof SlotTypes;

/** The five slots. */
export const SLOTS: readonly Slot[] = ["integrator", "broadPhase", "narrowPhase", "solver", "query"];

/** How a world makes its instance of a plugin or a kit: by a class with `@inject` parameters, or by a function. */
export type Provider<T, S extends OptionSchema = OptionSchema> =
  | { readonly useClass: new (...services: never[]) => T; readonly useFactory?: undefined }
  | { useFactory(services: Services, options: OptionValues<S>): T; readonly useClass?: undefined };

/** A service that plugins share. A world makes one for each token, and keeps it when its plugins change. */
export type Kit<T = unknown> = Provider<T> & {
  readonly token: Token<T>;
  /** The kits that it needs itself. */
  readonly kits?: readonly Kit[];
};

/** What a plugin promises beyond the rules of its slot, such as `{order: 4}`. The conformance suite measures each. */
export type Claims = Readonly<Record<string, number | boolean>>;

/** What an author says of a plugin. */
export interface PluginFacts<S extends OptionSchema = OptionSchema> {
  /** What a config calls it. An outside plugin's name shadows a built-in one. */
  readonly name: string;
  /** One line on the method and its source. */
  readonly description?: string;
  /** The {@link API_VERSION} that it was written for. [that of the kernel that defines it] */
  readonly apiVersion?: number;
  readonly kits?: readonly Kit[];
  readonly claims?: Claims;
  readonly options?: S;
}

/** What a solver says besides. */
export interface SolverFacts {
  /** The substeps that it takes unless the config names a number. [1] */
  readonly substeps?: number;
}

/** A small scene in which the conformance suite runs a system for 24 steps. */
export interface Sample extends Pick<Scene, "gravity" | "sleep" | "bodies" | "joints" | "objects"> {
  /** Works the objects' controls before each step, from 0. It depends on nothing but its arguments. */
  act?(world: World, step: number): void;
}

/** What a system says besides. */
export interface SystemFacts<Input, Parsed> {
  /** A valibot `strictObject` or `variant` of its objects' fields, other than `type`, `name` and `extras`. */
  readonly schema: Schema<Input, Parsed>;
  /** The types of the events that it emits. */
  readonly events?: readonly string[];
  /** Scenes with its objects in them. The conformance suite needs at least one. */
  samples?(): readonly Sample[];
}

/** A plugin for one of the five slots. It is a value: defining or importing one registers nothing. */
export type SlotPlugin<K extends Slot = Slot> = PluginFacts &
  SolverFacts &
  Provider<SlotTypes[K]> & { readonly slot: K };

/** A plugin that adds a type of object. `Input` describes one, and `Fields` are what its handle adds. */
export type SystemPlugin<Input = unknown, Parsed = unknown, Fields = unknown> = PluginFacts &
  SystemFacts<Input, Parsed> &
  Provider<System<Parsed, Fields>> & { readonly slot: "system" };

/** Any plugin. */
export type Plugin = SlotPlugin | SystemPlugin;

/** Defines a plugin for one slot. */
export type PluginDefiner<K extends Slot, Facts = unknown> = <const S extends OptionSchema = Record<never, never>>(
  definition: PluginFacts<S> & Facts & Provider<SlotTypes[K], S>,
) => SlotPlugin<K>;

function definerOf<K extends Slot, Facts>(slot: K): PluginDefiner<K, Facts> {
  return (definition) => ({ apiVersion: API_VERSION, ...definition, slot }) as SlotPlugin<K>;
}

/** Defines an {@link Integrator} plugin. */
export const defineIntegrator: PluginDefiner<"integrator"> = definerOf("integrator");
/** Defines a {@link BroadPhase} plugin. */
export const defineBroadPhase: PluginDefiner<"broadPhase"> = definerOf("broadPhase");
/** Defines a {@link NarrowPhase} plugin. */
export const defineNarrowPhase: PluginDefiner<"narrowPhase"> = definerOf("narrowPhase");
/** Defines a {@link Solver} plugin. */
export const defineSolver: PluginDefiner<"solver", SolverFacts> = definerOf("solver");
/** Defines a {@link Query} plugin. */
export const defineQuery: PluginDefiner<"query"> = definerOf("query");

/** Defines a {@link System} plugin. Its name is the `type` of its objects. */
export function defineSystem<Input, Parsed, Fields>(
  definition: Omit<PluginFacts, "options"> & SystemFacts<Input, Parsed> & Provider<System<Parsed, Fields>>,
): SystemPlugin<Input, Parsed, Fields> {
  return { apiVersion: API_VERSION, ...definition, slot: "system" };
}

/** Defines a {@link Kit}. */
export function defineKit<T>(definition: Kit<T>): Kit<T> {
  return definition;
}
