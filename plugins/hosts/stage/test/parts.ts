import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";

export const ground = { name: "ground", role: "passive", colliders: [{ shape: { type: "plane" } }] };
export const sphere = (radius = 0.5, more = {}) => [{ shape: { type: "sphere", radius }, ...more }];
export const cube = (half = 0.5, more = {}) => [{ shape: { type: "box", halfExtents: [half, half, half] }, ...more }];
export const keys = (...list) => list.map(([frame, value, ease]) => ({ frame, value, ease }));
export const aboutY = (angle) => [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)];
export const WEIGHTLESS = { stage: 1, gravity: [0, 0, 0] };

export function near(actual, wanted, tolerance = 1e-9) {
  const [got, due] = [[actual].flat(), [wanted].flat()];
  const error = Math.max(...due.map((value, at) => Math.abs(got[at] - value)));
  expect(error, `${got} against ${due}`).toBeLessThanOrEqual(tolerance);
}

export function at(stage, frame) {
  stage.seek(frame);
  return stage;
}

export const posesAt = (stage, frame) => at(stage, frame).readPoses(new Float64Array(7 * stage.objects.length));
export const bodyAt = (stage, frame, name, simulation = "main") =>
  at(stage, frame).simulation(simulation).world().body(name);

export const fixture = (name) => join(import.meta.dirname, "fixtures", name);
export const described = () => JSON.parse(readFileSync(fixture("v1.stage.json"), "utf8"));
export const cached = (stage) => stage.simulations.map(({ cache }) => cache.frames);
export const seen = (stage, frame) => ({
  poses: posesAt(stage, frame),
  states: stage.objects.map(({ started, visible }) => [started, visible]),
  drawings: stage.systems.map((system) => system.draw()),
});
export const hashes = (stage, frame) => at(stage, frame).simulations.map((simulation) => simulation.world().hash());
