import validator from "gltf-validator";
import { AnimationMixer, LoopOnce, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { expect } from "vitest";

export async function expectValid(bytes) {
  const { issues } = await validator.validateBytes(bytes, { maxIssues: 0 });
  expect(issues.messages.filter(({ severity }) => severity === 0)).toEqual([]);
}

/** Checks a baked file, and opens it in three.js, which shares no code with the baker. */
export async function play({ bytes }) {
  await expectValid(bytes);
  const { scene, animations } = await new GLTFLoader().parseAsync(Uint8Array.from(bytes).buffer, "");
  const mixer = new AnimationMixer(scene);
  const action = mixer.clipAction(animations[0]).setLoop(LoopOnce, 1);
  action.clampWhenFinished = true;
  const node = (name) => scene.getObjectByName(name.replaceAll(" ", "_"));
  return {
    node,
    seek(time) {
      action.reset().play();
      mixer.setTime(time);
      scene.updateMatrixWorld(true);
    },
    /** Where a point of a node is in the world. */
    place: (name, point = [0, 0, 0]) =>
      node(name)
        .localToWorld(new Vector3(...point))
        .toArray(),
    /** x, y, z of every vertex that is to be seen at or below a node. */
    vertices(name) {
      const found = [];
      node(name).traverse((part) => {
        if (!part.geometry || part.matrixWorld.determinant() === 0) return;
        const { attributes, morphAttributes } = part.geometry;
        for (let vertex = 0; vertex < attributes.position.count; vertex++) {
          const point = new Vector3().fromBufferAttribute(attributes.position, vertex);
          for (const [target, weight] of (part.morphTargetInfluences ?? []).entries()) {
            point.addScaledVector(new Vector3().fromBufferAttribute(morphAttributes.position[target], vertex), weight);
          }
          found.push(...part.localToWorld(point));
        }
      });
      return found;
    },
  };
}

/** The JSON of a `.glb` file. */
export const jsonOf = (bytes) =>
  JSON.parse(Buffer.from(bytes).toString("utf8", 20, 20 + Buffer.from(bytes).readUInt32LE(12)));
