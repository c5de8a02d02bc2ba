import { ColliderFlag, NONE, type ShapeLibrary, type State } from "@trunnion/core";
import type { Geometry } from "@trunnion/shapes";
import { materialOf, type Sound } from "./description.js";
import { type Grid, gridOf } from "./modes/grid.js";
import { ModalModel } from "./modes/model.js";

/** Models that no sound has asked for lately are kept up to this number, for bodies that come and go. */
const SPARE_MODELS = 16;

/** Works out the modes of bodies, once for each shape. They follow from the state, and so are no part of it. */
export class Models {
  /** The one that was used last comes last. */
  private readonly known = new Map<string, ModalModel>();

  constructor(
    private readonly state: State,
    private readonly shapes: ShapeLibrary,
  ) {}

  /** Refuses, under `path`, a body that cannot be analysed. */
  gridOf(body: number, sound: Sound, path: string): Grid {
    const { shape, localPose } = this.state.colliders.columns;
    const parts = this.solidColliders(body).map((row) => ({
      shape: this.shapes.rows[shape[row]] as Geometry,
      pose: localPose.slice(7 * row, 7 * row + 7),
    }));
    return gridOf(parts, sound.resolution, path);
  }

  /** For the body's colliders as they are now. `users` is the number of sounds in the world. */
  of(body: number, sound: Sound, users: number): ModalModel {
    const { shape, localPose } = this.state.colliders.columns;
    const { digest } = this.state.shapes.columns;
    const { poissonRatio } = materialOf(sound);
    const parts = this.solidColliders(body).map((row) => [
      digest.subarray(2 * shape[row], 2 * shape[row] + 2),
      localPose.subarray(7 * row, 7 * row + 7),
    ]);
    const key = [poissonRatio, sound.modes, sound.resolution, parts].join();
    const model = this.known.get(key) ?? new ModalModel(this.gridOf(body, sound, ""), poissonRatio, sound.modes);
    this.known.delete(key);
    this.known.set(key, model);
    for (const oldest of this.known.keys()) {
      if (this.known.size <= users + SPARE_MODELS) break;
      this.known.delete(oldest);
    }
    return model;
  }

  private solidColliders(body: number): number[] {
    const { next, flags } = this.state.colliders.columns;
    const rows: number[] = [];
    for (let row = this.state.bodies.columns.firstCollider[body]; row !== NONE; row = next[row]) {
      if (!(flags[row] & ColliderFlag.trigger)) rows.push(row);
    }
    return rows;
  }
}
