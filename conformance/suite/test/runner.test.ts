import { readFileSync } from "node:fs";
import { loadScene } from "trunnion";
import { CLAIMS, conform, listChecks, testConformance } from "trunnion/conformance";
import { impulses, midpoint } from "trunnion/plugins";
import { describe, expect, test } from "vitest";
import { altered } from "./broken/wrap.js";

const CHECKS = ["integrator/free-fall", "integrator/lengths", "integrator/far-away"];

/** Midpoint, but for what it does with a long motion, which only `integrator/lengths` gives it. */
const choking = (choke) =>
  altered(midpoint, (inner) => ({
    advance: (motion, h) => (motion.position.length > 1000 ? choke() : inner.advance(motion, h)),
  }));

describe("one call in a test file", () => testConformance(midpoint, test, { checks: ["integrator/"] }));

test("such a test throws the rule and what was found", () => {
  const bodies = [];
  testConformance({ ...midpoint, claims: { order: 3 } }, (_name, _options, body) => bodies.push(body), {
    checks: ["integrator/order"],
  });
  expect(bodies[0]).toThrow(/fails integrator\/order\n {2}rule: .*\n {2}found: claimed less measured order: 0\.99/);
});

test.each([
  ["throws", () => JSON.parse("{"), /^threw SyntaxError/],
  [
    "never returns",
    () => {
      for (;;);
    },
    /^did not finish within 2 s/,
  ],
])("a plugin that %s fails that check, and the rest still run", async (_, choke, message) => {
  const report = await conform(choking(choke), { checks: CHECKS, timeLimit: 2 });
  expect(report.results.map(({ status }) => status)).toEqual(["passed", "failed", "passed"]);
  expect(report.results[1].message).toMatch(message);
  expect(JSON.parse(JSON.stringify(report))).toEqual(report);
});

test("the case of a failure is a scene that shows it", async () => {
  const { results } = await conform(
    { ...impulses, claims: { propagatesImpacts: true } },
    { checks: ["solver/cradle"] },
  );
  const world = loadScene(results[0].case);
  for (let step = 0; step < 30; step++) world.step();
  const errors = world.bodies.map((body, index) => Math.abs(body.velocity[0] - (index === 4 ? 1 : 0)));
  expect(Math.max(...errors)).toBeCloseTo(results[0].measured, 9);
});

test("options reach the plugin", async () => {
  const settings = { checks: ["solver/cradle"], options: { impactRounds: 100 } };
  expect((await conform({ ...impulses, claims: { propagatesImpacts: true } }, settings)).passed).toBe(1);
});

test.each([
  [["rk5"], {}, /no built-in plugin is named "rk5"/],
  [[{}], {}, /subjects\[0\]: expected a name, a URL or a plugin/],
  [midpoint, { checks: ["integrator/ordre"] }, /integrator\/order/],
  [midpoint, { checks: ["solver"] }, /none applies/],
  [impulses, { options: { iteration: 1 } }, /has no option "iteration"/],
  [midpoint, { seed: 0.5 }, /seed/],
])("bad input %# is refused", (subjects, settings, message) =>
  expect(conform(subjects, settings)).rejects.toThrow(message),
);

test("each check has its own id, each claim a check, and the manual has them all", () => {
  const checks = listChecks();
  expect(new Set(checks.map(({ id }) => id)).size).toBe(checks.length);
  expect(new Set(checks.flatMap(({ claim }) => claim ?? []))).toEqual(new Set(CLAIMS.map(({ name }) => name)));
  const manual = readFileSync(new URL("../../../docs/conformance.md", import.meta.url), "utf8");
  expect(checks.filter(({ id, rule }) => !manual.includes(`| \`${id}\` | ${rule}`)).map(({ id }) => id)).toEqual([]);
});
