import Table from "cli-table3";
import type { Figure, Sheet } from "./bench.js";

/** Three digits, or all that stand before the point. */
export function figure(value: number): string {
  if (!Number.isFinite(value)) return "-";
  return Math.abs(value) >= 100 || Number.isInteger(value) ? value.toFixed(0) : value.toPrecision(3);
}

/** `undefined` for a figure with no target. */
export function meetsTarget({ value, atMost, atLeast }: Figure): boolean | undefined {
  if (atMost === undefined && atLeast === undefined) return undefined;
  return value <= (atMost ?? Infinity) && value >= (atLeast ?? -Infinity);
}

export function printSheet({ title, rows: [head, ...rows] }: Sheet): void {
  const table = new Table({ head: head.map(String), style: { head: [], border: [], compact: true } });
  for (const row of rows) table.push(row.map((cell) => (typeof cell === "number" ? figure(cell) : cell)));
  console.log(`${title}\n${table}`);
}

function rowOf(item: Figure): string[] {
  const { what, value, unit = "", atMost, atLeast } = item;
  const met = meetsTarget(item);
  const bounds = [
    atLeast !== undefined && `at least ${figure(atLeast)}`,
    atMost !== undefined && `at most ${figure(atMost)}`,
  ];
  const target = met === undefined ? "" : `${bounds.filter(Boolean).join(", ")}: ${met ? "met" : "MISSED"}`;
  return [what, `${figure(value)} ${unit}`.trim(), target];
}

export function printFigures(title: string, figures: readonly Figure[]): void {
  if (figures.length > 0) printSheet({ title, rows: [["what", "measured", "target"], ...figures.map(rowOf)] });
}
