import { defineTable, f64, i32, type Tables, type Vec3, vec3 } from "@trunnion/core";
import { Ranges } from "@trunnion/points";
import { type Output, type Resonator, sampleAt } from "./resonator.js";

// Listening changes these tables and nothing in the world, so they are saved but not hashed.

const HEADS = defineTable({
  name: "heads",
  role: "state",
  hashed: false,
  columns: {
    /** The time up to which samples have been given. */
    rendered: f64(),
    /** The time at which `ringing` holds, and whether the body then lay against another. */
    time: f64(),
    muffled: i32(),
    /** Whether it does after the last event. */
    lying: i32(),
  },
});

const RINGING = defineTable({ name: "ringing", role: "state", hashed: false, columns: { mode: f64(2) } });

/** What has happened since, in order. A blow is in the body's frame, and an event without one only sets `muffled`. */
const EVENTS = defineTable({
  name: "events",
  role: "state",
  hashed: false,
  columns: { time: f64(), impulse: f64(3), point: f64(3), muffled: i32() },
});

/** Beyond this many events, the older half are played unheard, so that a sound to which nobody listens stays small. */
const MOST_EVENTS = 1 << 16;
/** A render gives no more than the latest of these: 23 minutes at 48 kHz. */
const MOST_SAMPLES = 1 << 26;

/** Makes the resonator of a sound, as it rang at a time. */
type Tune = (row: number, ringing: Float64Array, time: number, muffled: boolean) => Resonator;

/** Records the blows to each sound, so that a step costs next to nothing, and plays them when asked. */
export class Tape {
  private readonly heads: Ranges<typeof HEADS.columns>;
  private readonly ringing: Ranges<typeof RINGING.columns>;
  private readonly events: Ranges<typeof EVENTS.columns>;

  constructor(
    tables: Tables,
    private readonly tune: Tune,
  ) {
    this.heads = new Ranges(tables, "sound", HEADS);
    this.ringing = new Ranges(tables, "sound", RINGING);
    this.events = new Ranges(tables, "sound", EVENTS);
  }

  /** Begins a tape, or wipes what has not been heard, and sets the vibration at `now`. */
  reset(row: number, now: number, ringing: Float64Array = new Float64Array()): void {
    if (this.heads.count(row) === 0) {
      this.heads.resize(row, 1);
      this.heads.view(row, "rendered")[0] = now;
    }
    this.events.resize(row, 0);
    this.keep(row, { ringing, time: now, muffled: this.isLying(row) });
  }

  free(row: number): void {
    for (const ranges of [this.heads, this.ringing, this.events]) ranges.free(row);
  }

  isLying(row: number): boolean {
    return this.heads.columns.lying[this.heads.start(row)] !== 0;
  }

  /** May move tables. */
  record(row: number, time: number, muffled: boolean, impulse: Vec3 = [0, 0, 0], point: Vec3 = [0, 0, 0]): void {
    const { events } = this;
    if (events.count(row) === MOST_EVENTS) this.consume(row, MOST_EVENTS / 2, this.play(row, MOST_EVENTS / 2));
    const count = events.count(row);
    const at = events.resize(row, count + 1) + count;
    events.columns.time[at] = time;
    events.columns.impulse.set(impulse, 3 * at);
    events.columns.point.set(point, 3 * at);
    events.columns.muffled[at] = this.heads.columns.lying[this.heads.start(row)] = Number(muffled);
  }

  /** The vibration at `now`, if there is any. */
  peek(row: number, now: number): Float64Array | undefined {
    if (this.isBlank(row)) return undefined;
    const resonator = this.play(row, this.events.count(row));
    resonator.advance(now);
    return resonator.ringing.some((part) => part !== 0) ? resonator.ringing : undefined;
  }

  render(row: number, now: number, rate: number): Float32Array {
    const end = sampleAt(now, rate);
    const first = Math.max(end - MOST_SAMPLES, sampleAt(this.heads.view(row, "rendered")[0], rate));
    const output = { samples: new Float32Array(end - first), first, rate };
    const count = this.events.count(row);
    if (this.isBlank(row)) {
      this.reset(row, now);
    } else {
      const resonator = this.play(row, count, output);
      resonator.advance(now, output);
      this.consume(row, count, resonator);
    }
    this.heads.view(row, "rendered")[0] = now;
    return output.samples;
  }

  private isBlank(row: number): boolean {
    const isZero = (part: number): boolean => part === 0;
    return this.ringing.view(row, "mode").every(isZero) && this.events.view(row, "impulse").every(isZero);
  }

  /** The resonator just after the first `count` events. */
  private play(row: number, count: number, output?: Output): Resonator {
    const { heads, events } = this;
    const [[since], [wasMuffled]] = [heads.view(row, "time"), heads.view(row, "muffled")];
    const resonator = this.tune(row, this.ringing.view(row, "mode"), since, wasMuffled !== 0);
    const { time, impulse, point, muffled } = events.columns;
    for (let at = events.start(row), end = at + count; at < end; at++) {
      const blow = vec3.read(impulse, 3 * at);
      resonator.advance(time[at], output);
      resonator.muffled = muffled[at] !== 0;
      if (vec3.length(blow) > 0) resonator.strike(blow, vec3.read(point, 3 * at));
    }
    return resonator;
  }

  /** Drops the first `count` events, for the resonator that has had them. */
  private consume(row: number, count: number, resonator: Resonator): void {
    const { events } = this;
    for (let at = events.start(row); at + count < events.end(row); at++) events.copy(at, at + count);
    events.resize(row, events.count(row) - count);
    this.keep(row, resonator);
  }

  private keep(row: number, { ringing, time, muffled }: Pick<Resonator, "ringing" | "time" | "muffled">): void {
    this.ringing.resize(row, ringing.length / 2);
    this.ringing.view(row, "mode").set(ringing);
    this.heads.view(row, "time")[0] = time;
    this.heads.view(row, "muffled")[0] = Number(muffled);
  }
}
