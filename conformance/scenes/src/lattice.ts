import { type Vec3, vec3 } from "@trunnion/core";
import { box, type Example, ground, round, times, turnX } from "./parts.js";

type Law = Readonly<Record<string, number | boolean>>;

/** Collects the nodes and beams of a lattice. */
class Frame {
  readonly nodes: { position: Vec3; mass: number; pinned: boolean }[] = [];
  readonly beams: Law[] = [];

  /** Adds nodes, and gives their numbers. */
  add(positions: readonly Vec3[], mass: number, pinned = false): number[] {
    return positions.map((position) => this.nodes.push({ position, mass, pinned }) - 1);
  }

  /** Joins each of some nodes to each of the others that is within `reach`. */
  join(some: readonly number[], others: readonly number[], reach: number, law: (offset: Vec3) => Law): void {
    for (const a of some) {
      for (const b of some === others ? others.filter((other) => other > a) : others) {
        const offset = vec3.sub(this.nodes[b].position, this.nodes[a].position);
        if (vec3.length(offset) <= reach) this.beams.push({ a, b, ...law(offset) });
      }
    }
  }
}

const places = (xs: readonly number[], ys: readonly number[], zs: readonly number[]): Vec3[] =>
  xs.flatMap((x) => ys.flatMap((y) => zs.map((z): Vec3 => [x, y, z])));

const ROAD = 5;
const BEAM_RADIUS = 0.07;

function roller(name: string, mass: number, radius: number, x: number, color: string) {
  const colliders = [round("cylinder", radius, 1.1, { rotation: turnX(Math.PI / 2) })];
  const motion = { velocity: [5, 0, 0], angularVelocity: [0, 0, -5 / radius] };
  return { name, mass, position: [x, ROAD + radius, 0], ...motion, colliders, extras: { color } };
}

export const truss: Example = {
  name: "truss",
  description: "A truss bridge carries a light roller, and collapses under a heavy one. Colour shows the forces.",
  camera: { position: [-3, 7.5, 15], target: [0, 3.5, 0] },
  scene() {
    const frame = new Frame();
    const [level, sides] = [ROAD - BEAM_RADIUS, [-0.75, 0.75]];
    const top = frame.add(places([-6, -4, -2, 0, 2, 4, 6], [level], sides), 40);
    const bottom = frame.add(places([-5, -3, -1, 1, 3, 5], [level - 1.5], sides), 40);
    for (const node of frame.nodes) node.pinned = Math.abs(node.position[0]) === 6;
    const steel = { stiffness: 2e7, damping: 2000, strength: 30_000 };
    frame.join(top, top, 2.6, ([, , z]) => ({ ...steel, solid: z === 0 }));
    frame.join(bottom, bottom, 2.1, () => steel);
    frame.join(top, bottom, 2.4, () => steel);
    const bank = (x: number) => ({
      type: "static" as const,
      position: [x, ROAD / 2, 0],
      colliders: [box([12, ROAD / 2, 2])],
    });
    return {
      version: 1,
      bodies: [
        ground(),
        bank(-18),
        bank(18),
        roller("light", 400, 0.5, -7, "#e0b040"),
        roller("heavy", 9000, 1, -22, "#444a55"),
      ],
      objects: [{ type: "lattice", name: "bridge", ...frame, radius: BEAM_RADIUS }],
    };
  },
};

/** The faces of boxes, each given by two opposite corners, in cells of at most a quarter of a metre. */
function panels(...boxes: [low: Vec3, high: Vec3][]): { vertices: number[]; indices: number[] } {
  const [vertices, indices]: number[][] = [[], []];
  for (const [low, high] of boxes) {
    for (let face = 0; face < 6; face++) {
      const axis = face % 3;
      const [u, w] = face < 3 ? [(axis + 1) % 3, (axis + 2) % 3] : [(axis + 2) % 3, (axis + 1) % 3];
      const [columns, rows] = [u, w].map((k) => Math.ceil(4 * (high[k] - low[k])));
      for (let i = 0; i < (columns + 1) * (rows + 1); i++) {
        const [column, row, a] = [i % (columns + 1), Math.floor(i / (columns + 1)), vertices.length / 3];
        const shares = { [axis]: Number(face < 3), [u]: column / columns, [w]: row / rows };
        vertices.push(...times(3, (k) => low[k] + shares[k] * (high[k] - low[k])));
        if (column < columns && row < rows)
          indices.push(a, a + 1, a + columns + 1, a + 1, a + columns + 2, a + columns + 1);
      }
    }
  }
  return { vertices, indices };
}

const SPEED = 14;
const WHEEL = 0.4;
const SIDES = [-0.75, 0.75];

/** Two wheels on a shaft. It turns freely about the two nodes that are tied to it. */
function axle(name: string, x: number) {
  const along = { rotation: turnX(Math.PI / 2), group: 2, friction: 1 };
  const wheels = [-0.98, 0.98].map((z) => round("cylinder", WHEEL, 0.14, { ...along, position: [0, 0, z] }));
  const motion = { velocity: [SPEED, 0, 0], angularVelocity: [0, 0, -SPEED / WHEEL] };
  const colliders = [...wheels, round("cylinder", 0.05, 0.9, along)];
  return { name, mass: 150, position: [x, WHEEL, 0], ...motion, colliders, extras: { color: "#2b2b2b" } };
}

export const crash: Example = {
  name: "truck-crash",
  description: "A truck on sprung axles hits a wall, stays dented and loses its bumper.",
  camera: { position: [6, 3.5, 8.5], target: [9, 0.8, 0] },
  scene() {
    const frame = new Frame();
    const floor = frame.add(
      places(
        times(7, (i) => 0.75 * i - 2.25),
        [0.75, 1.35],
        [-0.75, 0, 0.75],
      ),
      20,
    );
    const body = [...floor, ...frame.add(places([0, 0.75], [2.05], [-0.75, 0, 0.75]), 10)];
    frame.join(body, body, 1.1, () => ({ stiffness: 3e6, damping: 1000, yield: 9000, hardening: 40_000 }));

    const axles = [axle("rear", -1.5), axle("front", 0.75)];
    const ties = axles.map(({ name, position: [x] }) => {
      const hubs = frame.add(places([x], [WHEEL], SIDES), 20);
      const nodesAt = (dx: number, y: number, z: number): number[] =>
        body.filter((node) => vec3.length(vec3.sub(frame.nodes[node].position, [x + dx, y, z])) < 0.01);
      for (const [side, z] of SIDES.entries()) {
        frame.join([hubs[side]], nodesAt(0, 1.35, z), 2, () => ({ stiffness: 60_000, damping: 4000, length: 1 }));
        const anchors = [...nodesAt(x < 0 ? 1.5 : -1.5, 0.75, z), ...nodesAt(x < 0 ? 1.5 : -1.5, 0.75, 0)];
        frame.join([hubs[side]], anchors, 2, () => ({ stiffness: 3e6, damping: 1000 }));
      }
      return { body: name, points: hubs };
    });

    const bumper = frame.add(places([2.5, 2.65], [0.55, 0.75], [-0.75, 0, 0.75]), 4);
    frame.join(bumper, bumper, 0.8, () => ({ stiffness: 1e6 }));
    frame.join(bumper, floor, 0.83, () => ({ stiffness: 3e5, strength: 2000 }));
    const mesh = panels(
      [
        [-2.3, 0.7, -0.8],
        [2.3, 1.4, 0.8],
      ],
      [
        [-0.05, 1.4, -0.8],
        [0.8, 2.1, 0.8],
      ],
      [
        [2.48, 0.5, -0.85],
        [2.7, 0.8, 0.85],
      ],
    );
    const velocities = frame.nodes.flatMap(() => [SPEED, 0, 0]);
    const wall = { name: "wall", type: "static" as const, position: [12.5, 1.25, 0], colliders: [box([0.5, 1.25, 3])] };
    const look = { mesh, radius: 0.05, extras: { color: "#c8553d" } };
    return {
      version: 1,
      bodies: [ground(), wall, ...axles],
      objects: [{ type: "lattice", name: "truck", ...frame, ...look, velocities, ties, mask: 1 }],
    };
  },
};
