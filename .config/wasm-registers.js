// Moves the temporaries of the SIMD kit from memory into locals (scalar replacement of aggregates).
//
// AssemblyScript has no values that hold several numbers, so `a.cross(b)` stores its result and the next operation loads
// it, and neither Binaryen nor V8 sees through that. Here each place that makes a temporary is given a constant for its
// address, and Binaryen propagates it. A temporary whose address is then left only in loads and stores needs no memory.
import binaryen from "assemblyscript/binaryen";
import { declare, moduleOf, treeOf } from "./wasm-text.js";

const ALLOCATE = /^\$.*\/temporaries\/allocateTemporary$/;
const MARK = "$markTemporary";
/** Site `i` has the address `FIRST + i * STRIDE`. No source may have a constant in this range. */
const FIRST = 0x6a000000;
const STRIDE = 0x400;
const SITES = 0x4000;
const BYTES = { v128: 16, f64: 8, i64: 8, f32: 4, i32: 4 };
/** Inlines the accessors of fields, and leaves values flowing plainly from one expression to the next. */
const TIDYING = [
  ...["no-inline", "remove-unused-module-elements", "remove-unused-brs", "remove-unused-names", "simplify-locals"],
  ...["vacuum", "reorder-locals", "inlining-optimizing"],
];
const PROPAGATION = [
  "precompute-propagate",
  "vacuum",
  "precompute-propagate",
  "coalesce-locals",
  "vacuum",
  "merge-blocks",
];

/** Visits each list, and puts in its place what `change` gives. Where that is nothing, goes on into the list. */
function rewrite(node, change) {
  for (const [index, child] of node.entries()) {
    if (!Array.isArray(child)) continue;
    const changed = change(child);
    if (changed) node[index] = changed;
    else rewrite(child, change);
  }
  return node;
}

const constant = (value) => ["i32.const", String(value)];

/** The site and the offset that a constant address stands for, if it does. */
function placeOf(node) {
  const from = node?.[0] === "i32.const" ? Number(node[1]) - FIRST : -1;
  return from >= 0 && from < SITES * STRIDE ? { site: Math.floor(from / STRIDE), offset: from % STRIDE } : undefined;
}

/** The place, type and stored value of a plain load or store in a temporary, if the node is one. */
function accessOf(node) {
  const [, type] = /^(\w+)\.(?:load|store)$/.exec(node[0]) ?? [];
  const [address, value] = type ? node.filter(Array.isArray) : [];
  const place = placeOf(address);
  if (!place) return undefined;
  const offset = place.offset + Number(node[1].startsWith?.("offset=") ? node[1].slice("offset=".length) : 0);
  return { site: place.site, offset, type, value, local: `$t${place.site}.${offset}` };
}

/** Returns the calls that were replaced, by site. */
function markSites(module) {
  const calls = [];
  rewrite(module, (node) => {
    if (placeOf(node)) throw new Error(`the constant ${node[1]} is kept for the addresses of temporaries`);
    if (node[0] !== "call" || !ALLOCATE.test(node[1]) || calls.length === SITES) return undefined;
    const site = calls.push(node) - 1;
    return ["block", ["result", "i32"], ["call", MARK, constant(site)], constant(FIRST + site * STRIDE)];
  });
  module.splice(1, 0, ["import", '"build"', '"mark"', ["func", MARK, ["param", "i32"]]]);
  return calls;
}

/** The sites of a function that must stay in memory: their address is passed on, or their parts overlap. */
function escaping(body) {
  const sites = new Set();
  const owners = new Map();
  const inspect = (node) => {
    const access = accessOf(node);
    if (placeOf(node)) sites.add(placeOf(node).site);
    if (!access) return undefined;
    const { site, offset, type, value } = access;
    for (let byte = offset; byte < offset + BYTES[type]; byte++) {
      const key = site * STRIDE + byte;
      if (!owners.has(key)) owners.set(key, type + offset);
      if (owners.get(key) !== type + offset) sites.add(site);
    }
    rewrite([value], inspect);
    return node;
  };
  rewrite(body, inspect);
  return sites;
}

function replaceSites(body, calls) {
  const inMemory = escaping(body);
  const locals = new Map([...inMemory].map((site) => [`$t${site}`, "i32"]));
  const replace = (node) => {
    if (node[0] === "call" && node[1] === MARK) {
      const site = Number(node[2][1]);
      return inMemory.has(site) ? ["local.set", `$t${site}`, calls[site]] : ["nop"];
    }
    const place = placeOf(node);
    if (place) return ["i32.add", ["local.get", `$t${place.site}`], constant(place.offset)];
    const access = accessOf(node);
    if (!access || inMemory.has(access.site)) return undefined;
    locals.set(access.local, access.type);
    return access.value ? rewrite(["local.set", access.local, access.value], replace) : ["local.get", access.local];
  };
  rewrite(body, replace);
  declare(body, locals);
}

/** Takes a Binaryen module that is not yet optimised, and gives one that does the same. */
export function keepTemporariesInLocals(compiled) {
  const read = (tree) => moduleOf(tree, compiled.getFeatures());
  binaryen.setPassArgument("no-inline", "*/allocateTemporary");
  compiled.runPasses(TIDYING);
  const marked = treeOf(compiled);
  const calls = markSites(marked);
  if (calls.length === 0) return compiled;
  const module = read(marked);
  module.runPasses(PROPAGATION);
  const propagated = treeOf(module).filter((part) => part[3]?.[1] !== MARK);
  for (const part of propagated) if (part[0] === "func") replaceSites(part, calls);
  return read(propagated);
}
