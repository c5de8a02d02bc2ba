// Keeps the arithmetic of SIMD loops near the loads that feed it.
//
// TurboFan, which compiles WebAssembly in Node 20 and 22, leaves loads where they are but puts arithmetic off until a
// store or a branch needs it. A long formula then loads all that it reads first, and spills most of that to the stack.
// Writing a value to a global that nothing reads pins its arithmetic in place, at the price of one store. This follows
// each function as that compiler would, and pins a value wherever that lets go of more registers than it takes.
import { declare, moduleOf, treeOf } from "./wasm-text.js";

/** Within a block, values are pinned if that frees this many registers for each of them. */
const LEAST_GAIN = 1.3;
/** A value that is needed within this many loads anyway is left alone. */
const LEAST_DELAY = 4;
/** Fewer registers than this are not worth a store. */
const LEAST_FREED = 4;

const LOAD = /^v128\.load/;
const EFFECT = /\.store|^global\.set$|^call|^memory\.|^return$|^br/;
const SCALAR = /^[if](32|64)\.|extract_lane|bitmask|_true$|^select$|^global\.get$/;
const CONSTANT = /\.const$/;

const operandsOf = (node) => node.filter((part) => Array.isArray(part) && !["result", "type"].includes(part[0]));

function assignedIn(node, names = new Set()) {
  if (node[0] === "local.set" || node[0] === "local.tee") names.add(node[1]);
  for (const operand of operandsOf(node)) assignedIn(operand, names);
  return names;
}

/** The values of a function, in the order of its text. One that is `pending` is arithmetic that can be put off. */
class Flow {
  values = [];
  locals = new Map();
  /** For each label, the locals at each branch to it. */
  arrivals = new Map();
  loads = 0;

  add(kind, inputs = [], node = undefined) {
    const value = { kind, node, inputs: inputs.filter(Boolean), users: [], at: this.values.length, loads: this.loads };
    value.pending = kind === "vector" || kind === "scalar";
    this.values.push(value);
    if (kind === "load") this.loads++;
    return value;
  }

  /** Notes that control goes to a label. Each local that differs there is then copied, if it is ever read. */
  leave(label) {
    this.arrivals.get(label)?.push({ locals: new Map(this.locals), edge: this.add("edge") });
  }

  merge(names, arrivals, merged = new Map([...names].map((name) => [name, this.add("merge")]))) {
    for (const [name, value] of merged) {
      value.sources = [...(value.sources ?? []), ...arrivals.map(({ locals, edge }) => [locals.get(name), edge])];
      this.locals.set(name, value);
    }
    return merged;
  }

  sequence(nodes) {
    return nodes.map((node) => this.visit(node)).at(-1);
  }

  visit(node) {
    const [op, name] = node;
    const operands = operandsOf(node);
    if (op === "local.get") return this.locals.get(name);
    if (op === "block" || op === "loop" || op === "if") return this[op](node, operands);
    const inputs = operands.map((operand) => this.visit(operand));
    if (op === "local.set" || op === "local.tee") return this.locals.set(name, inputs[0]).get(name);
    if (CONSTANT.test(op)) return undefined;
    if (LOAD.test(op)) return this.add("load", inputs, node);
    if (!EFFECT.test(op)) return this.add(SCALAR.test(op) ? "scalar" : "vector", inputs, node);
    const effect = this.add("effect", inputs, node);
    if (op.startsWith("br")) for (const label of node) this.leave(label);
    return effect;
  }

  block(node, operands) {
    if (typeof node[1] !== "string") return this.sequence(operands);
    this.arrivals.set(node[1], []);
    const result = this.add("effect", [this.sequence(operands)]);
    this.leave(node[1]);
    this.merge(assignedIn(node), this.arrivals.get(node[1]));
    return result;
  }

  loop(node, operands) {
    const names = assignedIn(node);
    const merged = this.merge(names, [{ locals: new Map(this.locals), edge: this.add("edge") }]);
    this.arrivals.set(node[1], []);
    const result = this.sequence(operands);
    const atEnd = new Map(this.locals);
    this.merge(names, this.arrivals.get(node[1]), merged);
    this.locals = atEnd;
    return result;
  }

  if(_, [condition, yes, no = ["else"]]) {
    this.add("effect", [this.visit(condition)]);
    this.add("edge");
    // What is put off past a branch keeps its inputs in registers through both arms.
    this.loads += LEAST_DELAY;
    const before = this.locals;
    const arrivals = [yes, no].map((arm) => {
      this.locals = new Map(before);
      this.add("effect", [this.sequence(operandsOf(arm))]);
      return { locals: this.locals, edge: this.add("edge") };
    });
    this.locals = new Map(before);
    this.merge(assignedIn(no, assignedIn(yes)), arrivals);
    return this.add("merge");
  }

  /** Gives each value its users, the place of the last, and the count of loads by which one of them needs it. */
  link() {
    const use = (value, user) => {
      if (!value) return;
      if (value.users.push(user) > 1) return;
      for (const [source, edge] of value.sources ?? []) {
        if (source) edge.inputs.push(source);
        use(source, edge);
      }
    };
    for (const value of this.values) if (value.kind !== "edge") for (const input of value.inputs) use(input, value);
    for (const value of this.values.toReversed()) {
      value.lastUse = Math.max(...value.users.map((user) => user.at));
      value.due = Math.min(...value.users.map((user) => (user.pending ? user.due : user.loads)));
    }
  }
}

function settle(value) {
  if (!value.pending) return;
  value.pending = false;
  value.inputs.forEach(settle);
}

/** The pending values up to `now` that share inputs with `first`, and the registers that only they still hold. */
function groupOf(first, now) {
  const members = new Set([first]);
  const held = new Set();
  const addUsers = (value) => {
    for (const user of value.users) if (user.pending && user.at < now) members.add(user);
  };
  for (const member of members) {
    addUsers(member);
    for (const input of member.inputs) {
      if (input.pending) members.add(input);
      else if (input.kind !== "scalar" && input.lastUse < now) addUsers(held.add(input) && input);
    }
  }
  return { members, held };
}

function choosePins({ values }) {
  const pins = [];
  let pending = [];
  for (const { at, kind, inputs, loads } of values) {
    if (kind === "vector") pending.push(values[at]);
    if (values[at].pending) continue;
    if (kind === "load" || kind === "edge") {
      const seen = new Set();
      pending = pending.filter((value) => value.pending);
      for (const first of pending) {
        if (seen.has(first)) continue;
        const { members, held } = groupOf(first, at);
        for (const member of members) seen.add(member);
        const results = [...members].filter((member) => member.kind === "vector" && member.lastUse >= at);
        if (held.size < Math.max(LEAST_FREED, (kind === "edge" ? 1 : LEAST_GAIN) * results.length)) continue;
        const late = results.filter((result) => result.due - loads >= LEAST_DELAY);
        pins.push(...late);
        late.forEach(settle);
      }
    }
    inputs.forEach(settle);
  }
  return pins;
}

function pinIn(body) {
  const flow = new Flow();
  flow.sequence(operandsOf(body).filter(([op]) => op !== "param" && op !== "local"));
  flow.link();
  const pins = choosePins(flow);
  for (const { node } of pins) {
    const pin = ["global.set", "$pin", ["local.tee", "$pinned", [...node]]];
    node.splice(0, node.length, "block", ["result", "v128"], pin, ["local.get", "$pinned"]);
  }
  if (pins.length > 0) declare(body, [["$pinned", "v128"]]);
}

/** Takes a Binaryen module that is optimised, and gives one that does the same. */
export function keepInOrder(optimised) {
  optimised.runPasses(["local-cse", "simplify-locals", "coalesce-locals", "reorder-locals", "vacuum"]);
  const tree = treeOf(optimised);
  for (const part of tree) if (part[0] === "func") pinIn(part);
  const start = tree.findIndex((part) => part[0] === "func");
  tree.splice(start, 0, ["global", "$pin", ["mut", "v128"], ["v128.const", "i32x4", "0", "0", "0", "0"]]);
  return moduleOf(tree, optimised.getFeatures());
}
