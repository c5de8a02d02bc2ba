import { examples } from "@trunnion/scenes";
import validator from "gltf-validator";
import { loadScene } from "trunnion";
import { createBaker, encodeGltf, parseGltf } from "trunnion/gltf";
import { expect, test } from "vitest";

test.each(examples)(
  "$name comes back from glTF with the same hash, and bakes to a valid file",
  async (example) => {
    // As a file has it: JSON keeps no sign on a zero.
    const scene = JSON.parse(JSON.stringify(example.scene()));
    const written = await encodeGltf(scene);
    const input = await parseGltf(written.bytes);
    const [original, copy] = [scene, input.scene].map((each) => loadScene(each));
    const baker = await createBaker({ input });
    for (let step = 0; step < 8; step++) {
      original.step();
      copy.step();
      baker.record(copy);
    }
    expect(copy.hash()).toBe(original.hash());
    for (const { bytes } of [written, await baker.finish()]) {
      const { issues } = await validator.validateBytes(bytes, { maxIssues: 0 });
      expect(issues.messages.filter(({ severity }) => severity === 0)).toEqual([]);
    }
  },
  60_000,
);
