import { listPlugins } from "trunnion";
import { expect, test } from "vitest";
import { userFolder } from "./command.js";

const { write, trunnion } = userFolder();

/** Semi-implicit Euler in plain JavaScript, which runs `extra` first. */
const euler = (name: string, extra = "") => `{
  slot: "integrator", name: "${name}", apiVersion: 1, claims: { order: 1 },
  useFactory: () => ({
    advance({ position, velocity, accelerate }, h) {
      ${extra}
      const a = new Float64Array(position.length);
      accelerate(a);
      for (let i = 0; i < a.length; i++) position[i] += h * (velocity[i] += h * a[i]);
    },
  }),
}`;

test("every built-in plugin passes", { timeout: 900_000 }, () => {
  const { stdout, status } = trunnion("conform", "--json", "--workers", "1", "--time-limit", "120");
  const { passed, failed, skipped, results } = JSON.parse(stdout);
  expect(results.filter((result) => result.status === "failed")).toEqual([]);
  expect([status, failed, passed + skipped]).toEqual([0, 0, results.length]);
  const checked = new Set(results.map(({ slot, plugin }) => `${slot} ${plugin}`));
  expect([...checked]).toEqual(listPlugins().map(({ slot, name }) => `${slot} ${name}`));
});

test("a module's plugins may print, or end their thread, and the other checks still run", () => {
  const plugins = [euler("noisy", "console.log(h);"), euler("quitter", "if (position.length > 1000) process.exit(3);")];
  write("mine.mjs", `export default [${plugins}];`);
  const checks = ["--check", "integrator/lengths", "--check", "integrator/far-away"];
  const { stdout, status } = trunnion("conform", "./mine.mjs", ...checks, "--workers", "1", "--json");
  expect(status).toBe(1);
  expect(JSON.parse(stdout).results).toMatchObject([
    { slot: "integrator", plugin: "noisy", check: "integrator/lengths", status: "passed", measured: 0 },
    { plugin: "noisy", status: "passed" },
    { plugin: "quitter", check: "integrator/lengths", status: "failed", measured: null },
    { plugin: "quitter", status: "passed" },
  ]);
});

test("a failure is printed with its rule and its figure", () => {
  write("boastful.mjs", `export default { ...${euler("boastful")}, claims: { order: 2 } };`);
  const { stdout, status } = trunnion("conform", "./boastful.mjs", "--check", "integrator/order");
  expect(status).toBe(1);
  expect(stdout).toMatch(/"boastful" fails integrator\/order\n {2}rule: .*\n {2}found: .* the limit is 0\.1/);
});

test.each([
  [["soft-stpe"], /soft-step/],
  [["./empty.mjs"], /its default export must be a plugin/],
])("%s is bad input", (args, message) => {
  write("empty.mjs", "export default 1;");
  const { stderr, status } = trunnion("conform", ...args);
  expect(stderr).toMatch(message);
  expect(status).toBe(2);
});
