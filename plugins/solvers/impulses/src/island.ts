/** Ranges of the listed manifolds and joints that are solved together. */
export class Island {
  index = 0;
  contactBegin = 0;
  contactEnd = 0;
  jointBegin = 0;
  jointEnd = 0;
}

/** What bounds the impulse of a row. */
export const Bound = {
  /** A range of its own. For a contact point, from zero up. */
  range: 0,
  /** Friction about the normal: the sum of the points' impulses, each times its own grip. */
  twist: 1,
  /** With the next row, a disc: the row's grip times the sum of the points' impulses. */
  disc: 2,
  /** The second row of a disc. */
  partner: 3,
} as const;
