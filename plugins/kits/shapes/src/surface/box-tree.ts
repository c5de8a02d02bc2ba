/**
 * A binary tree of boxes. Node 0 is the root. Two numbers in `links` go with each node: its first child (the second
 * follows it) and 0, or for a leaf its first place in `items` and their count.
 */
export interface BoxTree {
  readonly boxes: Float32Array;
  readonly links: Int32Array;
  readonly items: Int32Array;
  readonly depth: number;
}

const BINS = 12;
/** A larger node is judged by about this many of its items. */
const SAMPLES = 64;
/** Below this depth nodes are halved by count, which bounds the depth for any spread of sizes. */
const SAH_DEPTH = 48;

/** Growing a box by this share of its greatest coordinate outweighs rounding it to 32 bits. */
export const ROUNDING_MARGIN = 1 / 0x40_0000;

function clear(boxes: Float32Array, at: number): void {
  boxes[at] = boxes[at + 1] = boxes[at + 2] = Infinity;
  boxes[at + 3] = boxes[at + 4] = boxes[at + 5] = -Infinity;
}

function include(target: Float32Array, to: number, source: Float32Array, from: number): void {
  if (source[from] < target[to]) target[to] = source[from];
  if (source[from + 1] < target[to + 1]) target[to + 1] = source[from + 1];
  if (source[from + 2] < target[to + 2]) target[to + 2] = source[from + 2];
  if (source[from + 3] > target[to + 3]) target[to + 3] = source[from + 3];
  if (source[from + 4] > target[to + 4]) target[to + 4] = source[from + 4];
  if (source[from + 5] > target[to + 5]) target[to + 5] = source[from + 5];
}

function swapCorners(boxes: Float32Array, a: number, b: number): void {
  const x = boxes[a];
  const y = boxes[a + 1];
  const z = boxes[a + 2];
  boxes[a] = boxes[b];
  boxes[a + 1] = boxes[b + 1];
  boxes[a + 2] = boxes[b + 2];
  boxes[b] = x;
  boxes[b + 1] = y;
  boxes[b + 2] = z;
}

function halfArea(box: Float32Array): number {
  const x = box[3] - box[0];
  const y = box[4] - box[1];
  const z = box[5] - box[2];
  return x * y + y * z + z * x;
}

/**
 * Top-down, by the surface area heuristic over bins along the widest spread of centres (Wald 2007). A node with
 * too few items to fill the bins is parted in the middle.
 */
class Builder {
  private boxes: Float32Array;
  private links: Int32Array;
  private nodeCount = 1;
  private depth = 0;
  private readonly binBoxes = new Float32Array(6 * BINS);
  private readonly binCounts = new Int32Array(BINS);
  private readonly costs = new Float64Array(BINS);
  private readonly running = new Float32Array(6);
  /** The box round the centres of the node in hand, at twice their coordinates. */
  private readonly centers = new Float64Array(6);
  /** The plane that parts the node in hand, at twice its coordinate. */
  private axis = 0;
  private readonly split = new Float64Array(1);

  constructor(
    private readonly itemBoxes: Float32Array,
    private readonly items: Int32Array,
    private readonly leafSize: number,
  ) {
    const capacity = Math.ceil((3 * items.length) / leafSize) + 2;
    this.boxes = new Float32Array(6 * capacity);
    this.links = new Int32Array(2 * capacity);
  }

  build(): BoxTree {
    this.fill(0, 0, this.items.length, 1);
    const { items, depth, nodeCount } = this;
    return { boxes: this.boxes.slice(0, 6 * nodeCount), links: this.links.slice(0, 2 * nodeCount), items, depth };
  }

  private fill(node: number, begin: number, end: number, depth: number): void {
    this.depth = Math.max(this.depth, depth);
    clear(this.boxes, 6 * node);
    if (end - begin <= this.leafSize) {
      for (let i = begin; i < end; i++) include(this.boxes, 6 * node, this.itemBoxes, 6 * i);
      this.links[2 * node] = begin;
      this.links[2 * node + 1] = end - begin;
      return;
    }
    const parted = depth < SAH_DEPTH && this.chooseSplit(begin, end) ? this.partition(begin, end) : begin;
    const middle = parted > begin && parted < end ? parted : (begin + end) >> 1;
    const child = this.takePair();
    this.links[2 * node] = child;
    this.fill(child, begin, middle, depth + 1);
    this.fill(child + 1, middle, end, depth + 1);
    include(this.boxes, 6 * node, this.boxes, 6 * child);
    include(this.boxes, 6 * node, this.boxes, 6 * child + 6);
  }

  private takePair(): number {
    this.nodeCount += 2;
    if (2 * this.nodeCount > this.links.length) {
      const { boxes, links } = this;
      this.boxes = new Float32Array(2 * boxes.length);
      this.links = new Int32Array(2 * links.length);
      this.boxes.set(boxes);
      this.links.set(links);
    }
    return this.nodeCount - 2;
  }

  /** Sets `axis` and `split`, unless the centres that it looks at all coincide. */
  private chooseSplit(begin: number, end: number): boolean {
    const { itemBoxes, binBoxes, binCounts, split } = this;
    // An odd stride does not fall in step with the pairs of triangles of a grid.
    const stride = 6 * (Math.floor((end - begin) / SAMPLES) | 1);
    this.boundCenters(begin, end, stride);
    const { centers } = this;
    let axis = 0;
    for (let k = 1; k < 3; k++) if (centers[3 + k] - centers[k] > centers[3 + axis] - centers[axis]) axis = k;
    this.axis = axis;
    const least = centers[axis];
    const spread = centers[3 + axis] - least;
    if (spread === 0) return false;
    split[0] = least + spread / 2;
    if (end - begin <= 2 * BINS) return true;

    for (let bin = 0; bin < BINS; bin++) {
      clear(binBoxes, 6 * bin);
      binCounts[bin] = 0;
    }
    const scale = (BINS - 0.001) / spread;
    for (let i = 6 * begin; i < 6 * end; i += stride) {
      const bin = ((itemBoxes[i + axis] + itemBoxes[i + axis + 3] - least) * scale) | 0;
      binCounts[bin]++;
      include(binBoxes, 6 * bin, itemBoxes, i);
    }
    split[0] = least + this.cheapestSplit() / scale;
    return true;
  }

  private boundCenters(begin: number, end: number, stride: number): void {
    const { itemBoxes, centers } = this;
    let lowX = itemBoxes[6 * begin] + itemBoxes[6 * begin + 3];
    let lowY = itemBoxes[6 * begin + 1] + itemBoxes[6 * begin + 4];
    let lowZ = itemBoxes[6 * begin + 2] + itemBoxes[6 * begin + 5];
    let highX = lowX;
    let highY = lowY;
    let highZ = lowZ;
    for (let i = 6 * begin + stride; i < 6 * end; i += stride) {
      const x = itemBoxes[i] + itemBoxes[i + 3];
      const y = itemBoxes[i + 1] + itemBoxes[i + 4];
      const z = itemBoxes[i + 2] + itemBoxes[i + 5];
      if (x < lowX) lowX = x;
      if (y < lowY) lowY = y;
      if (z < lowZ) lowZ = z;
      if (x > highX) highX = x;
      if (y > highY) highY = y;
      if (z > highZ) highZ = z;
    }
    centers[0] = lowX;
    centers[1] = lowY;
    centers[2] = lowZ;
    centers[3] = highX;
    centers[4] = highY;
    centers[5] = highZ;
  }

  /** The first bin of the second child. */
  private cheapestSplit(): number {
    const { binBoxes, binCounts, costs, running } = this;
    clear(running, 0);
    for (let bin = 1, count = 0; bin < BINS; bin++) {
      if (binCounts[bin - 1] > 0) include(running, 0, binBoxes, 6 * bin - 6);
      count += binCounts[bin - 1];
      costs[bin] = count * halfArea(running);
    }
    clear(running, 0);
    let best = BINS - 1;
    for (let bin = BINS - 1, count = 0; bin > 0; bin--) {
      if (binCounts[bin] === 0) continue;
      include(running, 0, binBoxes, 6 * bin);
      count += binCounts[bin];
      costs[bin] += count * halfArea(running);
      if (costs[bin] < costs[best]) best = bin;
    }
    return best;
  }

  /** Boxes move with their items, so that every pass reads memory in order. */
  private partition(begin: number, end: number): number {
    const { itemBoxes, items, axis } = this;
    const split = this.split[0];
    for (let i = begin, j = end - 1; ; i++, j--) {
      while (i <= j && itemBoxes[6 * i + axis] + itemBoxes[6 * i + axis + 3] < split) i++;
      while (i <= j && itemBoxes[6 * j + axis] + itemBoxes[6 * j + axis + 3] >= split) j--;
      if (i > j) return i;
      const item = items[i];
      items[i] = items[j];
      items[j] = item;
      swapCorners(itemBoxes, 6 * i, 6 * j);
      swapCorners(itemBoxes, 6 * i + 3, 6 * j + 3);
    }
  }
}

/** A tree over at least one item. `boxes` has six numbers for each, and both arrays are reordered. */
export function buildBoxTree(boxes: Float32Array, items: Int32Array, leafSize: number): BoxTree {
  return new Builder(boxes, items, leafSize).build();
}
