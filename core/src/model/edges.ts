import { NONE } from "../constants.js";

// Contacts hang on their two colliders, and joints on their two bodies, in doubly linked lists of edges. An edge is
// twice the row, plus 1 on side b.

/** The columns that chain the edges of one table. */
export interface EdgeColumns {
  readonly next: Int32Array;
  readonly previous: Int32Array;
}

export function linkEdge(edges: EdgeColumns, first: Int32Array, counts: Int32Array, node: number, edge: number): void {
  const head = first[node];
  edges.previous[edge] = NONE;
  edges.next[edge] = head;
  if (head !== NONE) edges.previous[head] = edge;
  first[node] = edge;
  counts[node]++;
}

export function unlinkEdge(
  edges: EdgeColumns,
  first: Int32Array,
  counts: Int32Array,
  node: number,
  edge: number,
): void {
  const before = edges.previous[edge];
  const after = edges.next[edge];
  if (before === NONE) first[node] = after;
  else edges.next[before] = after;
  if (after !== NONE) edges.previous[after] = before;
  counts[node]--;
}

/** The rows in the list that starts at the edge `head`, as a copy that stays right while the list changes. */
export function rowsAlong(edges: EdgeColumns, head: number): number[] {
  const rows: number[] = [];
  for (let edge = head; edge !== NONE; edge = edges.next[edge]) rows.push(edge >> 1);
  return rows;
}
