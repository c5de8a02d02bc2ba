import { type Playground, SPEEDS } from "../playground.js";
import { byId, element } from "./dom.js";

/** Pause, single steps, the scrubber and the speed. */
export function mountTransport(playground: Playground): void {
  const [scrubber, speed, play] = [byId<HTMLInputElement>("scrubber"), byId<HTMLSelectElement>("speed"), byId("play")];
  speed.append(...SPEEDS.map((value) => element("option", { value: String(value) }, `${value}×`)));
  speed.onchange = () => {
    playground.speed = Number(speed.value);
    playground.announce("setup");
  };
  play.onclick = () => playground.pause(!playground.paused);
  byId("restart").onclick = () => playground.restart();
  byId("step").onclick = () => playground.step();
  byId("back").onclick = () => playground.seek(playground.session.time, -1);
  scrubber.oninput = () => playground.seek(scrubber.valueAsNumber);
  playground.on("setup", () => {
    speed.value = String(playground.speed);
    play.classList.toggle("paused", playground.paused);
    play.ariaLabel = playground.paused ? "Play" : "Pause";
  });
  playground.on("frame", () => {
    const { time, end } = playground.session;
    Object.assign(scrubber, { max: end, value: time });
    byId("time").textContent = `${time.toFixed(2)} s`;
  });
}
