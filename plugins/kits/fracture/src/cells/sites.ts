import type { Vec3 } from "@trunnion/core";
import { cos, quat, sin, TrunnionError, vec3 } from "@trunnion/core";
import type { Options } from "../schema.js";
import type { Solid } from "../solid.js";

const CLUSTERS = 3;
/** The share of a clustered pattern's sites that are spread evenly, which keeps the far pieces from being vast. */
const BACKGROUND = 0.2;
/** The tries for a point inside the solid, after which one near it will do. */
const MOST_TRIES = 2000;
/** How far a spoke or a site of a radial pattern strays, as a share of the way to the next. */
const SPOKE_JITTER = 0.7;
const RING_JITTER = 0.15;

/** Numbers from 0 up to 1: a Weyl sequence through an integer hash. */
function randomOf(seed: number): () => number {
  const scramble = (word: number): number => {
    const once = Math.imul(word ^ (word >>> 16), 0x21f0aaad);
    const twice = Math.imul(once ^ (once >>> 15), 0x735a2d97);
    return (twice ^ (twice >>> 15)) >>> 0;
  };
  let state = scramble(seed ^ scramble(Math.floor(seed / 0x1_0000_0000)));
  return () => {
    state = (state + 0x9e3779b9) | 0;
    return scramble(state) / 0x1_0000_0000;
  };
}

/** The least and the greatest of the solids' points along a unit vector. */
function spanAlong(solids: readonly Solid[], [x, y, z]: Vec3): [number, number] {
  let [least, greatest] = [Infinity, -Infinity];
  for (const { points } of solids.map(({ faces }) => faces)) {
    for (let at = 0; at < points.length; at += 3) {
      const height = x * points[at] + y * points[at + 1] + z * points[at + 2];
      least = Math.min(least, height);
      greatest = Math.max(greatest, height);
    }
  }
  return [least, greatest];
}

/** Spreads sites through some solids. */
class Sower {
  readonly centroid: Vec3;
  /** The axes of the largest solid, from the one along which the whole is thinnest, and the whole's sides along them. */
  readonly axes: { readonly axis: Vec3; readonly side: number }[];
  private readonly volume: number;

  constructor(
    private readonly solids: readonly Solid[],
    private readonly random: () => number,
  ) {
    this.volume = solids.reduce((sum, { volume }) => sum + volume, 0);
    const weigh = (sum: Vec3, solid: Solid): Vec3 => vec3.addScaled(sum, solid.centroid, solid.volume / this.volume);
    this.centroid = solids.reduce(weigh, [0, 0, 0]);
    const { rotation } = solids.reduce((a, b) => (b.volume > a.volume ? b : a)).part;
    this.axes = [2, 0, 1]
      .map((k) => {
        const axis = quat.rotate(rotation, [+(k === 0), +(k === 1), +(k === 2)]);
        const [least, greatest] = spanAlong(solids, axis);
        return { axis, side: greatest - least };
      })
      .sort((a, b) => a.side - b.side);
  }

  uniform(): Vec3 {
    let left = this.random() * this.volume;
    let index = 0;
    while (index + 1 < this.solids.length && left >= this.solids[index].volume) left -= this.solids[index++].volume;
    const solid = this.solids[index];
    const { bounds } = solid;
    const within = (axis: number): number => bounds[axis] + this.random() * (bounds[axis + 3] - bounds[axis]);
    for (let tries = 1; ; tries++) {
      const point: Vec3 = [within(0), within(1), within(2)];
      if (tries === MOST_TRIES || solid.contains(point)) return point;
    }
  }

  /** Each site is drawn from an even one towards a centre, so that their density falls with the distance from it. */
  clustered(count: number, center: Vec3 | undefined): Vec3[] {
    const centers = center ? [center] : Array.from({ length: CLUSTERS }, () => this.uniform());
    return Array.from({ length: count }, (_, site) => {
      const middle = centers[site % centers.length];
      const isEven = this.random() < BACKGROUND;
      for (let tries = 1; ; tries++) {
        const even = this.uniform();
        if (isEven || tries === 20) return even;
        const point = vec3.addScaled(middle, vec3.sub(even, middle), 0.05 + 0.4 * this.random());
        if (this.holds(point)) return point;
      }
    });
  }

  /** Sites at the crossings of spokes and widening rings. The cuts between the spokes line up as rays from the middle. */
  radial(count: number, center: Vec3, normal: Vec3): Vec3[] {
    const middle = vec3.addScaled(center, normal, vec3.dot(normal, vec3.sub(this.centroid, center)));
    const u = vec3.unit(vec3.cross(normal, Math.abs(normal[0]) < 0.5 ? [1, 0, 0] : [0, 1, 0]));
    const v = vec3.cross(normal, u);
    const [wide, high] = [u, v].map((axis) =>
      Math.max(...spanAlong(this.solids, axis).map((end) => Math.abs(end - vec3.dot(axis, middle)))),
    );
    const reach = Math.sqrt(wide * wide + high * high);
    const spokeCount = Math.min(count, Math.ceil(Math.sqrt(3 * count)));
    const spokes = Array.from({ length: spokeCount }, (_, spoke) => {
      const angle = (2 * Math.PI * (spoke + SPOKE_JITTER * this.random())) / spokeCount;
      return vec3.addScaled(vec3.scale(u, cos(angle)), v, sin(angle));
    });
    let sites: Vec3[] = [];
    const fewest = Math.ceil(count / spokeCount);
    for (let rings = fewest; sites.length < count && rings <= 16 * fewest; rings += Math.ceil(rings / 8)) {
      sites = [];
      for (let ring = 0; ring < rings; ring++) {
        for (const spoke of spokes) {
          const out = (ring + 0.8 + RING_JITTER * this.random()) / (rings + 0.5);
          const site = vec3.addScaled(middle, spoke, reach * out * Math.sqrt(out));
          if (sites.length < count && this.holds(site)) sites.push(site);
        }
      }
    }
    while (sites.length < count) sites.push(this.uniform());
    return sites;
  }

  private holds(point: Vec3): boolean {
    return this.solids.some((solid) => solid.contains(point));
  }
}

function checkDistinct(sites: Float64Array): void {
  const seen = new Set<string>();
  for (let at = 0; at < sites.length; at += 3) seen.add(sites.subarray(at, at + 3).join());
  if (seen.size > 0 && 3 * seen.size === sites.length) return;
  throw new TrunnionError("invalid-value", "sites", "expected at least one site, and no two in the same place");
}

/** x, y, z of the site of each cell. In two dimensions they lie in one plane, so that the cells are prisms. */
export function sitesOf(solids: readonly Solid[], count: number, options: Options): Float64Array {
  const { pattern, center, sites: given } = options;
  const sower = new Sower(solids, randomOf(options.seed));
  const [thin, middling, long] = sower.axes;
  const normal = options.normal ? vec3.unit(options.normal) : thin.axis;
  const isThin = thin.side * thin.side * count < 0.99 * middling.side * long.side;
  const dimensions = options.dimensions ?? (options.normal || (!given && (pattern === "radial" || isThin)) ? 2 : 3);
  let sites: Vec3[];
  if (given) sites = Array.from({ length: given.length / 3 }, (_, site) => vec3.read(given, 3 * site));
  else if (pattern === "radial") sites = sower.radial(count, center ?? sower.centroid, normal);
  else if (pattern === "clustered") sites = sower.clustered(count, center);
  else sites = Array.from({ length: count }, () => sower.uniform());
  const flat = new Float64Array(3 * sites.length);
  const level = vec3.dot(normal, sower.centroid);
  for (const [index, site] of sites.entries()) {
    flat.set(dimensions === 2 ? vec3.addScaled(site, normal, level - vec3.dot(normal, site)) : site, 3 * index);
  }
  if (given) checkDistinct(flat);
  return flat;
}
