import { NONE } from "../constants.js";
import type { State } from "../state/state.js";
import { rowsAlong } from "./edges.js";

// These give copies, so that the caller may change the world as it goes through them.

export function collidersOf(state: State, body: number): number[] {
  const rows: number[] = [];
  const { next } = state.colliders.columns;
  for (let row = state.bodies.columns.firstCollider[body]; row !== NONE; row = next[row]) rows.push(row);
  return rows;
}

export function contactsOf(state: State, collider: number): number[] {
  return rowsAlong(state.contacts.columns, state.colliders.columns.firstContact[collider]);
}

export function jointsOf(state: State, body: number): number[] {
  return rowsAlong(state.joints.columns, state.bodies.columns.firstJoint[body]);
}

export function withFlag(flags: number, flag: number, on: boolean): number {
  return on ? flags | flag : flags & ~flag;
}
