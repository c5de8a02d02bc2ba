// Writes the AssemblyScript view of a package's `src/layout.ts`: its constants, and a namespace for each table with
//   count(), setCount(n), capacity()
//   nameAt(row)                              the address of a row of the column `name`
//   name(row), setName(row, value)           for a column of width 1
//   name(row, k), setName(row, k, value)     for a wider one
import { TABLE_HEADER } from "@trunnion/core";

const BYTES = { f64: 8, f32: 4, i32: 4, u32: 4, u8: 1 };
const headerWord = (word) => 4 * word;
const inline = (signature, body) => `  @inline export function ${signature} { ${body}; }`;

function columnAccessors(table, layout, name) {
  const { type, width } = layout.columns[name];
  const { block, offset } = layout.placement[name];
  const row = `${table}_block${block} + <usize>row * ${layout.rowBytes[block]}`;
  const [index, address] = width > 1 ? [", k: i32", `${row} + <usize>k * ${BYTES[type]}`] : ["", row];
  const setter = `set${name[0].toUpperCase()}${name.slice(1)}`;
  return [
    inline(`${name}At(row: i32): usize`, `return ${row} + ${offset}`),
    inline(`${name}(row: i32${index}): ${type}`, `return load<${type}>(${address}, ${offset})`),
    inline(`${setter}(row: i32${index}, value: ${type}): void`, `store<${type}>(${address}, value, ${offset})`),
  ];
}

function tableAccessors([table, layout]) {
  const header = `${table}_header`;
  return [
    `let ${header}: usize = 0;`,
    ...layout.rowBytes.map((_, block) => `let ${table}_block${block}: usize = 0;`),
    `export namespace ${table} {`,
    inline("count(): i32", `return load<i32>(${header}, ${headerWord(TABLE_HEADER.count)})`),
    inline("setCount(rows: i32): void", `store<i32>(${header}, rows, ${headerWord(TABLE_HEADER.count)})`),
    inline("capacity(): i32", `return load<i32>(${header}, ${headerWord(TABLE_HEADER.capacity)})`),
    ...Object.keys(layout.columns).flatMap((name) => columnAccessors(table, layout, name)),
    "}",
  ];
}

function binding([table, layout], index) {
  const blocks = layout.rowBytes.map(
    (_, block) => `${table}_block${block} = load<usize>(header, ${headerWord(TABLE_HEADER.blocks + block)});`,
  );
  return `  if (table == ${index}) { ${table}_header = header; ${blocks.join(" ")} }`;
}

/** Whole numbers become i32 and others f64. An object becomes a namespace. */
function constant([name, value]) {
  if (typeof value === "object") return `export namespace ${name} { ${Object.entries(value).map(constant).join(" ")} }`;
  return `@inline export const ${name}: ${(value | 0) === value ? "i32" : "f64"} = ${value};`;
}

export function accessorsOf({ tables, constants = {} }) {
  const entries = Object.entries(tables);
  return [
    ...Object.entries(constants).map(constant),
    ...entries.flatMap(tableAccessors),
    "export function bindTable(table: i32, header: usize): void {",
    ...entries.map(binding),
    "}\n",
  ].join("\n");
}
