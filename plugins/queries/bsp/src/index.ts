/**
 * The query `bsp`.
 * @module bsp
 */
import type { OptionValues, Probe, Query, RowList, SlotPlugin, State, Visit } from "@trunnion/core";
import { defineQuery, inject, injectable, Layer, OPTIONS, STATE } from "@trunnion/core";
import { LayerIndex } from "./layer-index.js";
import { Search } from "./search.js";

const options = {
  leafSize: {
    description: "The most boxes in a cell that is not divided further.",
    default: 6,
    min: 1,
    max: 1024,
    integer: true,
  },
} as const;

@injectable()
class Bsp implements Query {
  private readonly fixed: LayerIndex;
  private readonly moving: LayerIndex;
  private readonly search = new Search();

  constructor(
    @inject(STATE) private readonly state: State,
    @inject(OPTIONS) { leafSize }: OptionValues<typeof options>,
  ) {
    this.fixed = new LayerIndex(state, Layer.fixed, leafSize);
    this.moving = new LayerIndex(state, Layer.moving, leafSize);
  }

  update(changed: RowList): void {
    this.fixed.reserve(this.state.colliders.count);
    this.moving.reserve(this.state.colliders.count);
    for (let i = 0, { count } = changed; i < count; i++) {
      this.fixed.note(changed.columns.row[i]);
      this.moving.note(changed.columns.row[i]);
    }
  }

  cast(probe: Probe, maxDistance: number, layers: number, visit: Visit): void {
    this.search.along(probe, maxDistance);
    this.run(layers, visit);
  }

  overlap(box: Float64Array, layers: number, visit: Visit): void {
    this.search.at("overlap", box, 0);
    this.run(layers, visit);
  }

  near(point: Float64Array, maxDistance: number, layers: number, visit: Visit): void {
    this.search.at("near", point, maxDistance);
    this.run(layers, visit);
  }

  private run(layers: number, visit: Visit): void {
    if (layers & Layer.fixed) this.fixed.run(this.search, visit);
    if (layers & Layer.moving) this.moving.run(this.search, visit);
  }
}

/**
 * A binary space partition (Fuchs, Kedem and Naylor 1980) for each layer, with its planes at right angles to the axes,
 * searched from front to back. It suits scenery that stays put.
 */
export const bsp: SlotPlugin<"query"> = defineQuery({
  name: "bsp",
  description: "A binary space partition, searched from front to back (Fuchs, Kedem and Naylor 1980).",
  options,
  useClass: Bsp,
});
