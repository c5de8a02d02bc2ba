import { testConformance } from "trunnion/conformance";
import { lcp } from "trunnion/plugins";
import { describe, test } from "vitest";

// The suite's own run of the built-in plugins covers the default method. These reach each kind of row in the others.
const RULES = ["joint", "slope", "static-friction", "twist", "rolling", "conveyor", "restitution", "locks", "overlap"];
const checks = [...RULES.map((rule) => `solver/${rule}`), "plugin/snapshot"];

describe.each(["jacobi", "dantzig", "lemke"])("%s", (method) => {
  testConformance(lcp, test, { options: { method }, checks });
});
