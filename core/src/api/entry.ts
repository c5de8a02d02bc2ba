import { NONE } from "../constants.js";
import { TrunnionError } from "../errors.js";
import { readExtras } from "../input/extras.js";
import { quote } from "../input/suggest.js";
import type { Kernel } from "../kernel.js";

/** Where an entry is now. Only the kernel reaches it, through {@link seatOf}. */
export interface EntrySeat {
  /** `undefined` once it is removed. */
  kernel: Kernel | undefined;
  row: number;
  extras: unknown;
}

let readSeat: (entry: Entry) => EntrySeat;

/** What the handles of bodies, colliders, joints and objects share. One entry has one handle. */
export abstract class Entry {
  /** Any value. It is never saved. */
  userData: unknown;
  readonly #id: number;
  readonly #name: string | undefined;
  readonly #seat: EntrySeat = { kernel: undefined, row: NONE, extras: undefined };

  static {
    readSeat = (entry) => entry.#seat;
  }

  /** @internal */
  constructor(id: number, name: string | undefined) {
    this.#id = id;
    this.#name = name;
  }

  /** Unique in its world, and the same on replay. */
  get id(): number {
    return this.#id;
  }

  get name(): string | undefined {
    return this.#name;
  }

  /** Any JSON. It is saved and never hashed. */
  get extras(): unknown {
    return this.#seat.extras;
  }

  set extras(value: unknown) {
    this.#seat.extras = readExtras(value, "extras");
    if (this.#seat.kernel) this.#seat.kernel.usesExtras = true;
  }

  /** Once it is true, everything but `id`, `name`, `extras` and `userData` throws. */
  get removed(): boolean {
    return this.#seat.kernel === undefined;
  }
}

export const seatOf = (entry: Entry): EntrySeat => readSeat(entry);

export const labelOf = (entry: Entry): string => (entry.name === undefined ? `entry ${entry.id}` : quote(entry.name));

/** The seat of an entry that is still in its world. */
export function live(entry: Entry): { readonly kernel: Kernel; readonly row: number } {
  const seat = readSeat(entry);
  if (!seat.kernel) throw new TrunnionError("removed", "", `${labelOf(entry)} has been removed from its world`);
  return seat as { kernel: Kernel; row: number };
}

/** The same, for a call that changes the world. */
export function editable(entry: Entry): { readonly kernel: Kernel; readonly row: number } {
  const seat = live(entry);
  seat.kernel.checkEditable();
  return seat;
}
