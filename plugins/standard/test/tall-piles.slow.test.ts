import { vec3 } from "trunnion/core";
import { expect, test } from "vitest";
import { box, floor, run, solid, worldOf } from "./support.js";

test.each([24, 29])(
  "a pyramid of %i layers stops heaving, and its edges stay where they are",
  (layers) => {
    const cubes = Array.from({ length: layers }, (_, level) => layers - level).flatMap((side, level) =>
      Array.from({ length: side * side }, (_, i) => {
        const [x, z] = [i % side, Math.floor(i / side)].map((k) => 1.25 * (k - (side - 1) / 2));
        return solid(`${level},${i}`, box(0.5), [x, 0.5 + level, z]);
      }),
    );
    const world = worldOf([floor(), ...cubes], { sleep: false });
    const places = () => cubes.map(({ name }) => world.body(name).position);
    const furthest = (from, to) => Math.max(...from.map((place, i) => vec3.length(vec3.sub(to[i], place))));
    const start = places();
    run(world, 4);
    const settled = places();
    run(world, 2);
    // A tenth of a cube in all, and then no more than the slop of a contact.
    expect(furthest(start, settled)).toBeLessThan(0.1);
    expect(furthest(settled, places())).toBeLessThan(0.005);
  },
  120_000,
);
