import { token } from "../di.js";

/**
 * Working arrays outside the world's memory, so they survive `reserve`. A name gives the same storage each time, with
 * whatever it last held unless it had to grow. Nothing that affects a later step may be left in one.
 */
export class Scratch {
  private readonly doubles = new Map<string, Float64Array>();
  private readonly integers = new Map<string, Int32Array>();

  /** An array of exactly `length` floats. */
  float64(name: string, length: number): Float64Array {
    return sized(this.doubles, Float64Array, name, length);
  }

  /** An array of exactly `length` integers. */
  int32(name: string, length: number): Int32Array {
    return sized(this.integers, Int32Array, name, length);
  }
}

interface ViewType<A> {
  new (buffer: ArrayBufferLike, offset: number, length: number): A;
  readonly BYTES_PER_ELEMENT: number;
}

function sized<A extends Float64Array | Int32Array>(
  arrays: Map<string, A>,
  View: ViewType<A>,
  name: string,
  length: number,
): A {
  const last = arrays.get(name);
  if (last?.length === length) return last;
  const bytes = length * View.BYTES_PER_ELEMENT;
  const array = new View(last && last.buffer.byteLength >= bytes ? last.buffer : new ArrayBuffer(2 * bytes), 0, length);
  arrays.set(name, array);
  return array;
}

/** A {@link Scratch} of the asking plugin's own. */
export const SCRATCH = token<Scratch>("scratch");
