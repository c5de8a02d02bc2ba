/** Any object of a peer's bindings. Those for characters and vehicles are too many to declare for one use each. */
export type Bound = {
  new (...values: unknown[]): Bound;
  (...values: unknown[]): Bound;
  readonly [member: string]: Bound;
};
