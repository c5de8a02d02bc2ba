import type { SystemHost, Tables } from "@trunnion/core";
import { defineTable, f64, u32 } from "@trunnion/core";
import { Ranges } from "./ranges.js";

const TEXT = defineTable({ name: "text", role: "state", columns: { unit: u32() } });
const NUMBERS = defineTable({ name: "numbers", role: "state", columns: { value: f64() } });

/** What stands in the text for a typed array, and for a body. */
interface Marker {
  $numbers?: [first: number, count: number];
  $body?: number;
}

const isHandle = (value: unknown): boolean =>
  typeof value === "object" && value !== null && !Array.isArray(value) && "removed" in value;

/** A copy that shares only handles with the original. */
export function copyOf<T>(value: T): T {
  if (value instanceof Float64Array) return value.slice() as T;
  if (Array.isArray(value)) return value.map(copyOf) as T;
  if (typeof value !== "object" || value === null || isHandle(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copyOf(item)])) as T;
}

/** Keeps each object's description in the state: as JSON, with the bulk numbers beside it. */
export class Descriptions<D> {
  private readonly text: Ranges<typeof TEXT.columns>;
  private readonly numbers: Ranges<typeof NUMBERS.columns>;
  private decoded: (D | undefined)[] = [];

  constructor(
    tables: Tables,
    owner: string,
    private readonly host: SystemHost,
  ) {
    this.text = new Ranges(tables, owner, TEXT);
    this.numbers = new Ranges(tables, owner, NUMBERS);
  }

  /** The same value until the next `set`. It must not be changed. */
  get(row: number): D {
    this.decoded[row] ??= this.decode(row);
    return this.decoded[row];
  }

  set(row: number, description: D): void {
    const arrays: Float64Array[] = [];
    let total = 0;
    const text = JSON.stringify(description, (_, value): unknown => {
      if (isHandle(value)) return { $body: this.host.bodyRow(value, "") };
      if (!(value instanceof Float64Array)) return value;
      arrays.push(value);
      total += value.length;
      return { $numbers: [total - value.length, value.length] };
    });
    const bytes = new TextEncoder().encode(text);
    this.text.reset(row, Math.ceil(bytes.length / Uint32Array.BYTES_PER_ELEMENT));
    this.bytes(row).fill(" ".charCodeAt(0)).set(bytes);
    let at = this.numbers.reset(row, total);
    for (const array of arrays) {
      this.numbers.columns.value.set(array, at);
      at += array.length;
    }
    this.decoded[row] = undefined;
  }

  free(row: number): void {
    this.text.free(row);
    this.numbers.free(row);
    this.decoded[row] = undefined;
  }

  /** Call it when the tables have been replaced. */
  forget(): void {
    this.decoded = [];
  }

  private bytes(row: number): Uint8Array {
    const { buffer, byteOffset, byteLength } = this.text.view(row, "unit");
    return new Uint8Array(buffer, byteOffset, byteLength);
  }

  private decode(row: number): D {
    const numbers = this.numbers.view(row, "value");
    // A decoder refuses a view of shared memory.
    return JSON.parse(new TextDecoder().decode(this.bytes(row).slice()), (_, value: Marker | null) => {
      if (value?.$numbers) return numbers.slice(value.$numbers[0], value.$numbers[0] + value.$numbers[1]);
      return value?.$body === undefined ? value : this.host.body(value.$body);
    });
  }
}
