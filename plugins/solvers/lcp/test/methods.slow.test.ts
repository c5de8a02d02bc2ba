import { testConformance } from "trunnion/conformance";
import { lcp } from "trunnion/plugins";
import { describe, test } from "vitest";

// The suite's own run of the built-in plugins covers the default method.
describe.each(["jacobi", "dantzig", "lemke"])("%s", (method) => {
  testConformance(lcp, test, { options: { method }, checks: ["solver", "plugin/snapshot", "plugin/memory-growth"] });
});
