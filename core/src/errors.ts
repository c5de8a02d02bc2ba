/** Why a call was refused. */
export type ErrorCode =
  | "invalid-value"
  | "unknown-key"
  | "unknown-name"
  | "duplicate-name"
  | "removed"
  | "busy"
  | "limit"
  | "unsupported"
  | "worker-died"
  | "invalid-plugin"
  | "invalid-file"
  | "snapshot-truncated"
  | "snapshot-corrupt"
  | "snapshot-version"
  | "snapshot-incomplete";

const BRAND = Symbol.for("trunnion.error");

/** A refused call. The world is as it was before the call. */
export class TrunnionError extends Error {
  override readonly name = "TrunnionError";

  constructor(
    readonly code: ErrorCode,
    /** The field or parameter at fault, such as `bodies[3].colliders[0].shape.radius`. May be empty. */
    readonly path: string,
    /** The message without the path. */
    readonly reason: string,
  ) {
    super(path ? `${path}: ${reason}` : reason);
    Object.defineProperty(this, BRAND, { value: true });
  }

  /** Also recognises errors from a second copy of the kernel, which a separately installed plugin brings. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return typeof value === "object" && value !== null && BRAND in value;
  }
}

/** Extends the path of a field by a key or an index. */
export function pathTo(path: string, key: string | number): string {
  if (typeof key === "number") return `${path}[${key}]`;
  return path && key ? `${path}.${key}` : path || key;
}
