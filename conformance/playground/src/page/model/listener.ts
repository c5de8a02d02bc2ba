import type { World } from "@trunnion/core";

interface Sound {
  render(sampleRate: number): Float32Array;
}

/** At this rate a sound catches up with its world for next to nothing. */
const SKIPPING = 1;

export const soundsOf = (worlds: readonly World[]): Sound[] =>
  worlds.flatMap(({ objects }) => objects.filter(({ type }) => type === "sound") as unknown as Sound[]);

/** Mixes the `sound` objects of some worlds as they run, and leaves out what they did while nobody listened. */
export class Listener {
  /** Each sound that has been heard, up to the time of its last samples. */
  private heard = new Set<Sound>();
  private time = 0;

  /** What comes next does not follow on from the last samples. */
  interrupt(): void {
    this.heard.clear();
  }

  /** The samples since the last call, at `rate` for each simulated second. */
  listen(worlds: readonly World[], time: number, rate: number): Float32Array<ArrayBuffer> {
    if (time < this.time) this.interrupt();
    const sounds = soundsOf(worlds);
    for (const sound of sounds) if (!this.heard.has(sound)) sound.render(SKIPPING);
    const parts = sounds.filter((sound) => this.heard.has(sound)).map((sound) => sound.render(rate));
    [this.heard, this.time] = [new Set(sounds), time];
    const mix = new Float32Array(parts.reduce((most, { length }) => Math.max(most, length), 0));
    for (const part of parts) for (let at = 0; at < part.length; at++) mix[at] += part[at];
    return mix;
  }
}
