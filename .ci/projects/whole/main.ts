import { createWorld, type Scene, TrunnionError } from "trunnion";
import { TrunnionError as CoreError } from "trunnion/core";
import { readGltf } from "trunnion/gltf";
import { jointKit } from "trunnion/kits";
import { rk4 } from "trunnion/plugins";

const world = createWorld({ integrator: rk4, gravity: [0, -10, 0] });
const ball = world.addBody({ colliders: [{ shape: { type: "sphere", radius: 0.5 } }] });
for (let step = 0; step < 60; step++) world.step();
const height: number = ball.position[1];
if (Math.abs(height + 5) > 1e-9) throw new Error(`a second's fall ended at ${height} m`);

// @ts-expect-error The types must be real ones, which refuse a sphere without a radius.
export const wrong: Scene = { version: 1, bodies: [{ colliders: [{ shape: { type: "sphere" } }] }] };

const { scene }: { scene: Scene } = await readGltf("ball.gltf");
if (scene.bodies?.[0].name !== "Ball") throw new Error("the glTF file gave no ball");
if (CoreError !== TrunnionError) throw new Error("the entries hold different kernels");
if (!jointKit.token) throw new Error("the joint kit has no token");
