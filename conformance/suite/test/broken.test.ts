import { conform } from "trunnion/conformance";
import { expect, test } from "vitest";
import { broadPhases, queries } from "./broken/boxes.js";
import { integrators } from "./broken/integrators.js";
import { narrowPhases } from "./broken/narrow-phases.js";
import { solvers } from "./broken/solvers.js";
import { balloon, systems } from "./broken/systems.js";

const BROKEN = [...integrators, ...broadPhases, ...narrowPhases, ...solvers, ...queries, ...systems];

const resultOf = async (plugin, check: string) =>
  (await conform(plugin, { checks: [check], timeLimit: 100 })).results.find((result) => result.check === check);

test.each(BROKEN.map(({ check, fault, plugin }) => [check, plugin.slot, fault, plugin]))(
  "%s catches the %s that %s",
  async (check, _slot, _fault, plugin) => {
    const { status, message } = await resultOf(plugin, check);
    expect(status).toBe("failed");
    // A mistake in the broken plugin itself would fail any check.
    expect(message).not.toMatch(/^(threw|did not finish)/);
  },
);

test("the system from which the broken ones are made passes", async () => {
  const { results } = await conform(balloon());
  expect(results.filter(({ status }) => status !== "passed")).toEqual([]);
});

test("a failing list of edits is shrunk to the few that matter, the same for the same seed", async () => {
  const { check, plugin } = broadPhases.find(({ check }) => check === "broad-phase/coincide");
  const result = await resultOf(plugin, check);
  expect(result.case.length).toBeLessThanOrEqual(4);
  expect(await resultOf(plugin, check)).toEqual(result);
});
