import { container, type DependencyContainer, type Services, type Token } from "../di.js";
import { TrunnionError } from "../errors.js";
import { SCRATCH, Scratch } from "../memory/scratch.js";
import { type Store, TableScope } from "../memory/store.js";
import { TABLES } from "../memory/table.js";
import { OPTIONS, type OptionValues } from "./options.js";
import { type Kit, type Provider, SLOTS, type Slot, type SlotTypes } from "./plugin.js";
import type { Choice, Setup } from "./setup.js";

/** A slot's plugin as made for one world. */
export interface Seat {
  readonly choice: Choice;
  readonly instance: unknown;
  readonly tables: TableScope;
}

const METHODS: { readonly [K in Slot]: readonly (keyof SlotTypes[K])[] } = {
  integrator: ["advance"],
  broadPhase: ["update"],
  narrowPhase: ["collide", "timeOfImpact"],
  solver: ["solve"],
  query: ["update", "cast", "overlap", "near"],
};

const sameChoice = (a: Choice, b: Choice): boolean =>
  a.plugin === b.plugin && JSON.stringify(a.options) === JSON.stringify(b.options);

/** One world's container: the kernel's services, the kits, and a plugin in each slot. */
export class Wiring implements Services {
  readonly seats = {} as Record<Slot, Seat>;
  private readonly container: DependencyContainer = container.createChildContainer();
  /** The kernel asks for some services thousands of times a step, which is too often for the container. */
  private readonly services = new Map<symbol, unknown>();

  constructor(private readonly store: Store) {}

  provide<T>(token: Token<T>, service: T): void {
    this.container.registerInstance(token, service);
    this.services.set(token, service);
  }

  optional<T>(token: Token<T>): T | undefined {
    return this.services.get(token) as T | undefined;
  }

  resolve<T>(token: Token<T>): T {
    const service = this.optional(token);
    if (service !== undefined) return service;
    throw new TrunnionError("unsupported", "", `none of this world's plugins lists a kit for ${token.description}`);
  }

  /** Gives a function that resolves a kit when it is first needed. */
  lazy<T>(token: Token<T>): () => T {
    let service: T | undefined;
    return () => (service ??= this.resolve(token));
  }

  plugin<K extends Slot>(slot: K): SlotTypes[K] {
    return this.seats[slot].instance as SlotTypes[K];
  }

  install(kits: readonly Kit[] = []): void {
    for (const kit of kits) {
      if (this.services.has(kit.token)) continue;
      this.install(kit.kits);
      this.provide(kit.token, this.make(kit, new TableScope(this.store), {}));
    }
  }

  /** Makes a plugin or a kit in a child container that holds its own tables, scratch and options. */
  make<T>(provider: Provider<T>, tables: TableScope, options: OptionValues): T {
    const scope = this.container.createChildContainer();
    scope.registerInstance(TABLES, tables);
    scope.registerInstance(SCRATCH, new Scratch());
    scope.registerInstance(OPTIONS, options);
    try {
      if (!provider.useClass) return provider.useFactory(scope, options);
      return scope.resolve(provider.useClass as new () => T);
    } catch (error) {
      tables.dispose();
      throw error;
    }
  }

  /** Fills the slots whose choice has changed, and those in `anew`. If a plugin fails, no slot changes. */
  seat(setup: Setup, anew: readonly Slot[] = []): void {
    const made: Partial<Record<Slot, Seat>> = {};
    try {
      for (const slot of SLOTS) {
        const choice = setup.slots[slot];
        if (!anew.includes(slot) && this.seats[slot] && sameChoice(this.seats[slot].choice, choice)) continue;
        const { plugin, options } = choice;
        this.install(plugin.kits);
        const tables = new TableScope(this.store, `${slot}:${plugin.name}`);
        const instance = this.make<unknown>(plugin, tables, options) as Record<string, unknown> | undefined;
        made[slot] = { choice, tables, instance };
        const missing = METHODS[slot].find((method) => typeof instance?.[method] !== "function");
        if (missing) throw new TrunnionError("invalid-plugin", slot, `"${plugin.name}" has no method ${missing}`);
      }
    } catch (error) {
      for (const seat of Object.values(made)) seat.tables.dispose();
      throw error;
    }
    for (const slot of SLOTS) if (made[slot]) this.seats[slot]?.tables.dispose();
    Object.assign(this.seats, made);
  }
}
