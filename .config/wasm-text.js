// Takes a Binaryen module to a tree of its text format and back.
import binaryen from "assemblyscript/binaryen";

/** The text format as nested arrays of words. */
export function treeOf(module) {
  const stack = [[]];
  for (const [word] of module.emitText().matchAll(/[()]|\$?"(?:[^"\\]|\\.)*"|[^\s()]+/g)) {
    if (word === "(") stack.push([]);
    else if (word === ")") stack.at(-2).push(stack.pop());
    else stack.at(-1).push(word);
  }
  return stack[0][0];
}

const print = (node) => (Array.isArray(node) ? `(${node.map(print).join(" ")})` : node);

export function moduleOf(tree, features) {
  const module = binaryen.parseText(print(tree));
  module.setFeatures(features);
  return module;
}

/** Adds `[name, type]` pairs to the locals of a function. */
export function declare(body, locals) {
  const start = body.findLastIndex((part, index) => index < 2 || ["type", "param", "result"].includes(part[0])) + 1;
  body.splice(start, 0, ...[...locals].map(([name, type]) => ["local", name, type]));
}
