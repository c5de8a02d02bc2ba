import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { userFolder } from "./command.js";

const { trunnion, write } = userFolder();

write(
  "faulty.mjs",
  `const integrator = (name, advance) => ({ slot: "integrator", name, apiVersion: 1, useFactory: () => ({ advance }) });
  export default [
    integrator("throws", () => { console.log("noise"); throw new Error("out of ideas"); }),
    integrator("hangs", () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)),
    integrator("exits", () => process.exit(3)),
  ];`,
);
write(
  "height.mjs",
  'export default { name: "height", summary: "last", start: (world) => () => world.bodies[0].position[1] };',
);

test("a run that throws, hangs or exits is a row, and the rest go on", () => {
  const csv = write("runs.csv", "");
  const flags = ["--integrator", "throws,hangs,exits,rk4", "--plugin", "./faulty.mjs", "--metric", "./height.mjs"];
  const limits = ["--seconds", "0.05", "--time-limit", "3", "--retime", "0"];
  const { status, stdout } = trunnion("compare", "stiff-spring", ...flags, ...limits, "--csv", csv, "--json");
  const { runs } = JSON.parse(stdout);
  expect(runs.map((run) => run.status)).toEqual(["error", "timeout", "error", "ok"]);
  expect(runs[0].reason).toBe("out of ideas");
  expect(runs[3].metrics.height).toBeCloseTo(2 - 9.81 / 3600 - 0.5 * Math.cos(3), 3);
  expect(readFileSync(csv, "utf8").trim().split("\n")).toHaveLength(5);
  expect(status).toBe(0);
});

test("a file is run under lists of values, and the table gives each run's work", () => {
  write("fall.json", { version: 1, bodies: [{ name: "stone" }] });
  const flags = [
    "--solver",
    "impulses",
    "--set",
    "solver.iterations=2,8",
    "--set",
    "gravity=[0,-1,0]",
    "--dt",
    "1/20,1/40",
  ];
  const { status, stdout } = trunnion("compare", "fall.json", ...flags, "--seconds", "0.1", "--retime", "0");
  expect(stdout).toMatch(/substeps\s+│ iterations/);
  expect(stdout.match(/│ 0\.0(5|25) +│ \d+ +│ [28] +│ ok/g)).toHaveLength(4);
  expect(stdout).toMatch(/iterations 8: order 1\.00/);
  expect(status).toBe(0);
});

test.each([
  [["--solver", "impulses,"], /--solver: a value is missing/],
  [["--report", "nowhere/report.html"], /--report: cannot write/],
  [["--queue", "localhost"], /expected a URL such as redis:/],
])("%j is bad input", (flags, message) => {
  const { status, stderr } = trunnion("compare", "orbit", ...flags);
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
});
