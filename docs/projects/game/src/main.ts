import { Color, DirectionalLight, HemisphereLight, Object3D, PerspectiveCamera, Scene, WebGLRenderer } from "three";
import { BodySync, WorldView } from "trunnion/three";
import { Game } from "./game.js";

const held = new Set<string>();
const game = new Game(held);
addEventListener("keydown", ({ code, repeat }) => {
  held.add(code);
  if (code === "KeyE" && !repeat) game.getInOrOut();
});
addEventListener("keyup", ({ code }) => held.delete(code));
addEventListener("blur", () => held.clear());

const view = new WorldView(game.world);
const sun = new DirectionalLight(0xffffff, 2);
sun.position.set(10, 20, 8);
const focus = new Object3D();
const scene = new Scene().add(view, focus, sun, new HemisphereLight(0xcfe6ff, 0x445533, 1.2));
scene.background = new Color(0xcfe6ff);

const camera = new PerspectiveCamera(55, 1, 0.1, 300);
const renderer = new WebGLRenderer({ antialias: true });
document.body.append(renderer.domElement);
function resize(): void {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener("resize", resize);
resize();

const sync = new BodySync(game.world);
const score = document.getElementById("score") as HTMLElement;
let last: number | undefined;
renderer.setAnimationLoop((now) => {
  const alpha = game.advance(Math.max(now - (last ?? now), 0) / 1000);
  last = now;
  sync.bind(focus, game.player);
  sync.update(alpha);
  view.update(alpha);
  camera.position.set(0, 5, 10).add(focus.position);
  camera.lookAt(focus.position);
  const wall = game.wall.bodies.length > 1 ? "broken" : "whole";
  const way = game.isDriving ? "driving" : "on foot";
  score.textContent = `${game.score} of ${game.coins.length} coins, ${way}, wall ${wall}`;
  renderer.render(scene, camera);
});
