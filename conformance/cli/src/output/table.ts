import { printable } from "./print.js";

/** A column of a table. */
export interface Column {
  readonly title: string;
  /** Longer text wraps. [as wide as its text] */
  readonly width?: number;
}

/** Writes a table to standard output. A cell is a line, or a list of lines. */
export async function printTable(columns: readonly Column[], rows: readonly (string | string[])[][]): Promise<void> {
  const { default: Table } = await import("cli-table3");
  const table = new Table({
    head: columns.map((column) => column.title),
    colWidths: columns.map((column) => column.width ?? null),
    wordWrap: true,
    style: { head: [], border: [], compact: true },
  });
  for (const row of rows) table.push(row.map((cell) => [cell].flat().map(printable).join("\n")));
  process.stdout.write(`${table.toString()}\n`);
}
