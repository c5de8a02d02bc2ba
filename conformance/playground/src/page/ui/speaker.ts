import { Listener } from "../model/listener.js";
import type { Playground } from "../playground.js";
import { byId } from "./dom.js";

/** How far ahead of the clock samples are queued, so that a late frame leaves no gap, and the most that may wait (s). */
const LEAD = 0.08;
const MOST_QUEUED = 0.4;
/** The highest rate that a sound renders at. */
const MOST_RATE = 1e6;

/** Plays the `sound` objects of the selected view. At another speed the pitch changes too, as a tape's does. */
export function mountSpeaker(playground: Playground): void {
  const [button, listener] = [byId("sound"), new Listener()];
  let output: { readonly context: AudioContext; readonly limiter: AudioNode } | undefined;
  let isMuted = false;
  /** The sample of the context's clock at which the queue ends. */
  let cursor = 0;

  /** A browser lets a page make sound only once the user has clicked or typed in it. */
  const connect = (): typeof output => {
    if (output || !navigator.userActivation.hasBeenActive) return output;
    const context = new AudioContext();
    const limiter = new DynamicsCompressorNode(context, { threshold: -3, knee: 3, ratio: 20, attack: 0 });
    limiter.connect(context.destination);
    // Safari wants the gesture itself.
    addEventListener("click", () => context.resume());
    output = { context, limiter };
    return output;
  };

  const queue = ({ context, limiter }: NonNullable<typeof output>, samples: Float32Array<ArrayBuffer>): void => {
    const { sampleRate, currentTime } = context;
    if (samples.length === 0 || cursor > (currentTime + MOST_QUEUED) * sampleRate) return;
    if (cursor <= currentTime * sampleRate) cursor = Math.ceil((currentTime + LEAD) * sampleRate);
    const buffer = new AudioBuffer({ length: samples.length, sampleRate });
    buffer.copyToChannel(samples, 0);
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(limiter);
    source.start(cursor / sampleRate);
    cursor += samples.length;
  };

  let wasOn = false;
  // The first click in the page switches the sound on, so the button goes by what it showed.
  button.onclick = () => {
    isMuted = wasOn;
    playground.announce("frame");
  };
  button.onpointerdown = button.onkeydown = () => {
    wasOn = button.ariaPressed === "true";
  };
  playground.on("setup", () => listener.interrupt());
  playground.on("frame", () => {
    const { run, session, paused, speed } = playground;
    button.hidden = !run.has("sound");
    const speaker = button.hidden || isMuted ? undefined : connect();
    button.ariaPressed = String(speaker !== undefined);
    if (!speaker || paused) return listener.interrupt();
    const rate = Math.min(speaker.context.sampleRate / speed, MOST_RATE);
    const hear = (): void => queue(speaker, listener.listen(run.simulated("sound"), session.time, rate));
    isMuted = !playground.attempt(hear, "sound: ");
  });
}
