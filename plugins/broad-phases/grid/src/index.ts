/**
 * The broad phase `grid`.
 * @module grid
 */
import type { BroadPhase, OptionValues, Pairs, RowList, SlotPlugin, State } from "@trunnion/core";
import { defineBroadPhase, inject, injectable, Layer, NONE, OPTIONS, STATE } from "@trunnion/core";
import { Chains, Change, longestSide, PairFilter } from "@trunnion/trees";
import { Cells, type Level, Partners } from "./cells.js";

const options = {
  cellSize: {
    description: "The side of the smallest cells (m). Larger boxes get larger cells by themselves.",
    default: 1 / 64,
    min: 1e-3,
    max: 1e6,
  },
  ratio: {
    description: "How many times as large each level's cells are as those of the level below.",
    default: 2,
    min: 1.25,
    max: 16,
  },
} as const;

/** The cells that a small box looks into on a coarser level. */
const UPWARD_COST = 8;

/** A box must be this much smaller than its cells, so that rounding cannot make it reach into a third. */
const FIT = 1.001;

@injectable()
class Grid implements BroadPhase {
  private readonly filter: PairFilter;
  private readonly cells: Cells;
  /** From fine to coarse, the fixed and the moving layer taking turns. */
  private readonly levels: Level[] = [];
  /** For each level, a list of the boxes that did not change in this update, and then one of those that did. */
  private readonly members = new Chains();

  constructor(
    @inject(STATE) private readonly state: State,
    @inject(OPTIONS) private readonly settings: OptionValues<typeof options>,
  ) {
    this.filter = new PairFilter(state);
    this.cells = new Cells(this.filter);
  }

  update(changed: RowList, pairs: Pairs): void {
    const { filter, levels, members } = this;
    filter.begin(changed);
    this.cells.reserve(this.state.colliders.count);
    members.reserve(0, this.state.colliders.count);
    for (let i = 0, { count } = changed; i < count; i++) this.place(changed.columns.row[i]);

    for (const fine of levels) {
      for (let id = fine.id; id < levels.length && fine.population > 0; id++) {
        if (levels[id].population > 0 && (fine.layer | levels[id].layer) & Layer.moving) this.pairUp(fine, levels[id]);
      }
    }

    for (const level of levels) {
      for (; level.changed > 0; level.changed--) {
        const row = members.first[changedOf(level)];
        members.remove(row);
        members.add(unchangedOf(level), row);
      }
    }
    filter.end(changed, pairs);
  }

  /** Moves a box that changed into its cell. */
  private place(row: number): void {
    const { filter, members, cells, levels } = this;
    if (members.listOf[row] !== NONE) levels[members.listOf[row] >> 1].population--;
    members.remove(row);
    cells.remove(row);
    if (filter.changes[row] === Change.gone) return;

    const side = longestSide(filter.boxes, row) * FIT;
    while (levels.length === 0 || levels[levels.length - 1].size < side) this.addLevels();
    let id = filter.layers[row] === Layer.fixed ? 0 : 1;
    while (levels[id].size < side) id += 2;
    levels[id].population++;
    levels[id].changed++;
    members.add(changedOf(levels[id]), row);
    cells.add(row, levels[id]);
  }

  private addLevels(): void {
    const { levels, settings } = this;
    const size = levels.length > 0 ? levels[levels.length - 1].size * settings.ratio : settings.cellSize;
    for (const layer of [Layer.fixed, Layer.moving]) {
      levels.push({ id: levels.length, layer, size, population: 0, changed: 0 });
    }
    this.members.reserve(2 * levels.length, 0);
  }

  /** Offers the pairs between two levels, or within one, of which a box changed. */
  private pairUp(fine: Level, coarse: Level): void {
    this.searchFrom(changedOf(fine), coarse, fine === coarse ? Partners.unchangedOrEarlier : Partners.all);
    const resting = fine.population - fine.changed;
    if (fine === coarse || coarse.changed === 0 || resting === 0) return;

    // A large box that changed may cover countless small cells. Then the small boxes had better look for it.
    const { first, next } = this.members;
    let downward = 0;
    for (let row = first[changedOf(coarse)]; row !== NONE; row = next[row]) downward += this.cells.cost(row, fine);
    if (downward < resting * UPWARD_COST) this.searchFrom(changedOf(coarse), fine, Partners.unchanged);
    else this.searchFrom(unchangedOf(fine), coarse, Partners.all);
  }

  private searchFrom(list: number, level: Level, partners: number): void {
    const { first, next } = this.members;
    for (let row = first[list]; row !== NONE; row = next[row]) this.cells.search(row, level, partners);
  }
}

const unchangedOf = (level: Level): number => 2 * level.id;
const changedOf = (level: Level): number => 2 * level.id + 1;

/**
 * A hierarchical spatial hash (Mirtich 1996; Ericson 2005, section 7.2). Each box lives in one cell of the finest grid
 * whose cells are as large as it is, so no cell size has to suit the whole scene.
 */
export const grid: SlotPlugin<"broadPhase"> = defineBroadPhase({
  name: "grid",
  description: "A spatial hash with one grid for each size of box (Mirtich 1996).",
  options,
  useClass: Grid,
});
