import { TrunnionError } from "@trunnion/core";
import type { Baker } from "@trunnion/gltf";
import type { Source } from "./source.js";

/** An hour at 48 kHz. */
const MOST_SAMPLES = 172_800_000;
const FULL_SCALE = 32767;

interface Sounding {
  readonly type: string;
  render(sampleRate: number): ArrayLike<number>;
}

const soundsOf = (source: Source): Sounding[] =>
  source.worlds().flatMap(({ objects }) => objects.filter(({ type }) => type === "sound") as unknown as Sounding[]);

/** Mixes what every `sound` object renders into a mono WAV file of 16 bits. */
export function createSoundBaker(source: Source, sampleRate: number, gain: number): Baker {
  const length = Math.round(source.seconds * sampleRate);
  if (length > MOST_SAMPLES)
    throw new TrunnionError("limit", "--seconds", `a sound has at most ${MOST_SAMPLES} samples`);
  if (soundsOf(source).length === 0) {
    throw new TrunnionError(
      "invalid-value",
      "--out",
      'the scene has no object of the type "sound", so there is nothing to hear',
    );
  }
  const mix = new Float32Array(length);
  /** Where each object's next samples go. */
  const cursors = new Map<Sounding, number>();
  return {
    record({ time }) {
      for (const sound of soundsOf(source)) {
        const samples = sound.render(sampleRate);
        const start = cursors.get(sound) ?? Math.max(Math.round(time * sampleRate) - samples.length, 0);
        for (let at = 0; at < samples.length && start + at < length; at++) mix[start + at] += gain * samples[at];
        cursors.set(sound, start + samples.length);
      }
    },

    async finish() {
      const { default: wavefile } = await import("wavefile");
      const peak = mix.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
      const scale = FULL_SCALE / Math.max(peak, 1);
      const samples = new Int16Array(length);
      for (let at = 0; at < length; at++) samples[at] = Math.round(scale * mix[at]);
      const wave = new wavefile.WaveFile();
      wave.fromScratch(1, sampleRate, "16", samples);
      const lowered = `it is lowered by ${(20 * Math.log10(peak)).toFixed(1)} dB, so as not to clip`;
      const notes = [...(peak > 1 ? [lowered] : []), ...(peak * scale < 0.5 ? ["it is silent"] : [])];
      return { bytes: wave.toBuffer(), warnings: notes.map((message) => ({ message })) };
    },
  };
}
