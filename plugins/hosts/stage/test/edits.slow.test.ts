import fc from "fast-check";
import { loadStage } from "trunnion/stage";
import { expect, test } from "vitest";
import { at, cached, described, keys, seen } from "./parts.js";

test("after any edits of keys, the frames that were kept are those of a fresh stage", () => {
  const track = (value) =>
    fc
      .uniqueArray(
        fc.tuple(fc.constantFrom(0, 3, 4.5, 8, 11, 14), value, fc.constantFrom("linear", "smooth", "step")),
        { minLength: 1, maxLength: 3, selector: ([frame]) => frame },
      )
      .map((list) => keys(...list));
  const edit = fc.oneof(
    fc.tuple(
      fc.constantFrom("hand", "ball", "crate"),
      fc.constant("position"),
      track(fc.constantFrom([0, 0.5, 0], [0, 0.5, 0], [1, 1, 0])),
    ),
    fc.tuple(
      fc.constantFrom("ball", "lantern", "crate"),
      fc.constant("strength"),
      track(fc.constantFrom(0, 0, 0.5, 1)),
    ),
    fc.tuple(
      fc.constantFrom("ball", "lantern", "ground", "fan"),
      fc.constant("enabled"),
      track(fc.constantFrom(true, true, false)),
    ),
    fc.tuple(fc.constant("lantern"), fc.constant("mass"), track(fc.constantFrom(1, 1, 2))),
  );
  const property = fc.property(fc.array(edit, { minLength: 4, maxLength: 4 }), (edits) => {
    const stage = at(loadStage({ ...described(), frames: 15 }), 15);
    for (const [name, setting, list] of edits) {
      stage.editObject(name, {
        keys: { ...stage.toJSON().objects.find((object) => object.name === name).keys, [setting]: list },
      });
      const fresh = loadStage(stage.toJSON());
      for (const frame of [...cached(stage), 15]) expect(seen(stage, frame)).toEqual(seen(fresh, frame));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
