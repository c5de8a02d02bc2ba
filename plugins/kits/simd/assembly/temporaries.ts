// AssemblyScript has no values that hold several numbers, so a vector that an expression gives lives in a stack of
// scratch memory. Every call into a module starts the stack, and every turn of a hot loop starts it again.
//
// The build then moves most of them into locals, where they cost nothing. One stays in memory only if it is passed to
// or from a function that is not inlined, is indexed by a variable, or is one of two that a variable may refer to.

let top: usize = 0;

/** Gives up every temporary from `address` on. */
/* @inline */ export function resetTemporaries(address: usize): void {
  top = address;
}

/** The address that `resetTemporaries` takes to give up those made from now on. */
/* @inline */ export function markTemporaries(): usize {
  return top;
}

function allocateTemporary(bytes: usize): usize {
  const address = top;
  top = address + bytes;
  return address;
}

/** An unmanaged record with no particular content. Its size must be a multiple of 16 bytes. */
/* @inline */ export function temporary<T>(): T {
  return changetype<T>(allocateTemporary(offsetof<T>()));
}

/** The record that directly follows `previous`. A class embeds records by chaining such getters. */
/* @inline */ export function after<Previous, T>(previous: Previous): T {
  return changetype<T>(changetype<usize>(previous) + offsetof<Previous>());
}
