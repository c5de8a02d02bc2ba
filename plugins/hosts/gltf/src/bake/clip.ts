import type { GLTF } from "@gltf-transform/core";
import { remembered } from "../remembered.js";
import type { DraftFile } from "../write/draft-file.js";
import type { PoseTrack, Presence } from "./tracks.js";

type Path = GLTF.AnimationChannelTargetPath;

const TYPES = { translation: "VEC3", rotation: "VEC4", scale: "VEC3", weights: "SCALAR" } as const;

const keyOf = ({ node, path, extensions }: GLTF.IAnimationChannelTarget): string =>
  JSON.stringify([node, path, extensions]);

/** The one animation of a baked file. */
export class Clip {
  private readonly animation: GLTF.IAnimation = { name: "Simulation", channels: [], samplers: [] };
  private readonly inputs = new Map<string, number>();

  /** `times` are those of the frames. */
  constructor(
    private readonly file: DraftFile,
    readonly times: readonly number[],
  ) {}

  /** A frame may be a half, for the time between two. */
  addChannel(node: number, path: Path, frames: readonly number[], values: Float32Array, steps = false): void {
    const { file, times, animation } = this;
    const timeOf = (frame: number): number => (times[Math.floor(frame)] + times[Math.ceil(frame)]) / 2;
    const input = remembered(this.inputs, String(frames), () =>
      file.addAccessor(Float32Array.from(frames, timeOf), "SCALAR"),
    );
    const output = file.addAccessor(values, TYPES[path]);
    const sampler = animation.samplers.push({ input, output, interpolation: steps ? "STEP" : "LINEAR" }) - 1;
    animation.channels.push({ sampler, target: { node, path } });
  }

  move(node: number, track: PoseTrack): void {
    for (const path of ["translation", "rotation"] as const)
      this.addChannel(node, path, track.frames, track.column(path));
  }

  /**
   * Shrinks a node to nothing while it is absent, which every player understands. It switches between two frames, so
   * that no rounding of a frame's time shows it early or late.
   */
  reveal(node: number, presence: Presence): void {
    if (presence.isWhole(this.times.length)) return;
    const entry = this.file.nodes[node];
    const sizes = [[0, 0, 0], entry.scale ?? [1, 1, 1]];
    const start = presence.ends[0] === 0 ? 1 : 0;
    const frames = [0, ...presence.ends.filter((end) => end > 0 && end < this.times.length).map((end) => end - 0.5)];
    const values = frames.flatMap((_, key) => sizes[(start + key) % 2]);
    this.addChannel(node, "scale", frames, Float32Array.from(values), true);
    entry.scale = sizes[start];
  }

  /** Takes in those channels of the file's own animations that the simulation has followed. */
  adopt(): void {
    const { animation } = this;
    const taken = new Set(animation.channels.map(({ target }) => keyOf(target)));
    for (const { channels, samplers } of this.file.json.animations ?? []) {
      for (const channel of channels) {
        if (taken.has(keyOf(channel.target))) continue;
        taken.add(keyOf(channel.target));
        animation.channels.push({ ...channel, sampler: animation.samplers.push(samplers[channel.sampler]) - 1 });
      }
    }
  }

  /** Makes it the file's first animation, which is the one that players start. Gives whether it has anything to play. */
  close(): boolean {
    const { json } = this.file;
    if (this.animation.channels.length === 0) return false;
    json.animations = [this.animation, ...(json.animations ?? [])];
    return true;
  }
}
