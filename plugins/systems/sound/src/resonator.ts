import { cos, sin, type Vec3 } from "@trunnion/core";
import { materialOf, type Sound } from "./description.js";
import type { ModalModel } from "./modes/model.js";

/** The pressure that a speed of the surface gives the air (Pa s/m). */
const AIR_IMPEDANCE = 413;
/** The pressure of a sample of 1, at a metre (Pa). */
const FULL_SCALE = 1000;
/** A mode that has fallen to this share of full scale has stopped. */
const SILENCE = 1e-9;

/** `e^-x` for x ≥ 0, by a series and squaring, with the same bits on every JavaScript engine. */
function decay(x: number): number {
  if (x > 700) return 0;
  if (x > 1 / 256) {
    const root = decay(x / 2);
    return root * root;
  }
  return 1 - x * (1 - (x / 2) * (1 - (x / 3) * (1 - (x / 4) * (1 - x / 5))));
}

export function frequenciesOf(model: ModalModel, sound: Sound): Float64Array {
  const { youngsModulus, density } = materialOf(sound);
  const frequencyOf = (eigenvalue: number): number => Math.sqrt((eigenvalue * youngsModulus) / density) / (2 * Math.PI);
  return Float64Array.from(model.modes, ({ eigenvalue }) => frequencyOf(eigenvalue));
}

/** Where samples go: number `first + i` of all since time 0, at `rate` to the second, is `samples[i]`. */
export interface Output {
  readonly samples: Float32Array;
  readonly first: number;
  readonly rate: number;
}

/** The number of the first sample that is not before a time. The slack keeps a sum of steps from adding one. */
export const sampleAt = (time: number, rate: number): number => Math.ceil(time * rate - 1e-3);

/** A body's modes, each a complex number that turns and shrinks. A sample is the sum of their imaginary parts. */
export class Resonator {
  /** The real and the imaginary part of each mode. */
  readonly ringing: Float64Array;
  private readonly frequencies: Float64Array;
  /** Takes a mode's speed to its share of a sample. */
  private readonly loudness: number;

  constructor(
    private readonly model: ModalModel,
    private readonly sound: Sound,
    ringing: Float64Array,
    public time: number,
    public muffled: boolean,
  ) {
    this.frequencies = frequenciesOf(model, sound);
    this.ringing = new Float64Array(2 * model.modes.length).map((_, k) => ringing[k] ?? 0);
    // The whole surface is taken to radiate, at the mode's mean speed, and the power to spread over a sphere.
    const spreading = Math.sqrt(model.area / (4 * Math.PI * model.volume));
    this.loudness = (AIR_IMPEDANCE * spreading) / (FULL_SCALE * materialOf(sound).density);
  }

  /** In the body's frame. */
  strike(impulse: Vec3, point: Vec3): void {
    for (const [mode, speed] of this.model.excitation(impulse, point).entries()) {
      const cycles = this.frequencies[mode] * this.sound.contactTime;
      this.ringing[2 * mode] += (this.loudness * speed) / (1 + cycles * cycles);
    }
  }

  /** Goes on to `time`, and adds the samples on the way to `output`. */
  advance(time: number, output?: Output): void {
    const { ringing, frequencies, sound } = this;
    const span = time - this.time;
    for (const [mode, frequency] of frequencies.entries()) {
      const x = ringing[2 * mode];
      const y = ringing[2 * mode + 1];
      if (x === 0 && y === 0) continue;
      const damping =
        (materialOf(sound).damping * (1 + frequency / 1000)) / 2 + (this.muffled ? sound.contactDamping : 0);
      const after = (seconds: number, real: number, imaginary: number): [number, number] => {
        const angle = 2 * Math.PI * ((frequency * seconds) % 1);
        const [c, s, kept] = [cos(angle), sin(angle), decay(damping * seconds)];
        return [kept * (c * real - s * imaginary), kept * (s * real + c * imaginary)];
      };
      // A mode above half the sample rate would fold back as a false note.
      if (output && 2 * frequency < output.rate) {
        const { samples, first, rate } = output;
        const from = Math.max(first, sampleAt(this.time, rate));
        const start = after(from / rate - this.time, sound.gain * x, sound.gain * y);
        play(samples.subarray(from - first, Math.max(0, sampleAt(time, rate) - first)), start, after(1 / rate, 1, 0));
      }
      const next = after(span, x, y);
      ringing.set(Math.abs(next[0]) + Math.abs(next[1]) > SILENCE ? next : [0, 0], 2 * mode);
    }
    this.time = time;
  }
}

/** Adds a mode that begins as `start`, and is multiplied by `turn` at each sample. */
function play(samples: Float32Array, start: readonly number[], turn: readonly number[]): void {
  const [c, s] = turn;
  let [x, y] = start;
  for (let i = 0; i < samples.length && Math.abs(x) + Math.abs(y) > SILENCE; i++) {
    samples[i] += y;
    const next = c * x - s * y;
    y = s * x + c * y;
    x = next;
  }
}
