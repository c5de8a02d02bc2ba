import { loadScene } from "trunnion";
import { describe, expect, test } from "vitest";
import { examples } from "../../../../conformance/scenes/src/index.js";
import { along, run } from "../../../kits/points/test/support.js";

const load = (name: string, preset) => loadScene(examples.find((example) => example.name === name).scene(), { preset });
const spread = (numbers: number[]) => Math.max(...numbers) - Math.min(...numbers);

describe.each(["game", "precise", "reference"])("under %s", (preset) => {
  test("the truss carries the light roller, and collapses under the heavy one", () => {
    const world = load("truss", preset);
    run(world, 180);
    expect(world.object("bridge").brokenBeams).toEqual([]);
    expect(world.body("light").position[0]).toBeGreaterThan(7);
    expect(world.body("light").position[1]).toBeCloseTo(5.5, 1);
    run(world, 150);
    expect(world.body("heavy").position[1]).toBeLessThan(2);
  });

  test("the truck arrives whole, stays dented and loses its bumper", () => {
    const world = load("truck-crash", preset);
    const truck = world.object("truck");
    const length = () => spread(along(truck.positions, 0).slice(0, 42));
    run(world, 30);
    expect([truck.brokenBeams, truck.beams.filter((beam) => beam.yield > 9000)]).toEqual([[], []]);
    expect(length()).toBeCloseTo(4.5, 1);
    run(world, 150);
    expect(length()).toBeLessThan(4);
    expect([...truck.pieces].map((piece) => piece > 0)).toEqual([...truck.pieces].map((_, node) => node >= 52));
  });
});
