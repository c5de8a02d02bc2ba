// An asc transform that gives v128 the arithmetic of f32x4, by adding overloads to the standard library's wrapper class.
import { Parser } from "assemblyscript";

const BINARY = { "+": "add", "-": "sub", "*": "mul", "/": "div", ">": "gt", "<": "lt", ">=": "ge", "<=": "le" };
const overloads = Object.entries(BINARY).map(
  ([sign, name]) =>
    `@inline @operator("${sign}") static ${name}(a: v128, b: v128): v128 { return f32x4.${name}(a, b); }`,
);
const SOURCE = `class Operators {
  ${overloads.join("\n")}
  @inline @operator.prefix("-") static neg(a: v128): v128 { return f32x4.neg(a); }
}`;

export default class {
  afterParse({ sources }) {
    const parser = new Parser();
    parser.parseFile(SOURCE, "~lib/vector.ts", false);
    const { statements } = sources.find((source) => source.internalPath === "~lib/vector");
    const wrapper = statements.find((statement) => statement.name?.text === "V128");
    wrapper.members.push(...parser.sources[0].statements[0].members);
  }
}
