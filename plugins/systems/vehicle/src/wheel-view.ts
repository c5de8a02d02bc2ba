import type { Body, Drawing, Quat, State, SystemHost, Vec3 } from "@trunnion/core";
import { atan2, cos, quat, sin, vec3 } from "@trunnion/core";
import type { Wheel } from "./description.js";
import { CRAWL } from "./layout.js";
import type { ParsedWheel } from "./schema.js";
import { type Garage, WHEEL_NUMBERS, WHEEL_SWITCHES } from "./storage.js";

const SEGMENTS = 16;
/** Half the width with which a wheel is drawn, as a share of its radius. */
const HALF_WIDTH = 0.33;
const TYRE_COLOR = 0x2a2a2e;
const SPOKE_COLOR = 0xd8d8dc;

/** Where a wheel's handle finds its rows, which a snapshot may change, and how it assigns a field. */
export interface WheelSeat {
  row(): number;
  wheel(): number;
  assign(field: keyof ParsedWheel, value: unknown): void;
}

/** Shows wheels to users: their poses, their handles and their drawing. */
export class WheelView {
  constructor(
    private readonly state: State,
    private readonly host: SystemHost,
    private readonly garage: Garage,
  ) {}

  handle(seat: WheelSeat): Wheel {
    const { columns } = this.garage.wheels;
    const pace = (k: number): number => columns.pace[2 * seat.wheel() + k];
    const scale = (): number => Math.max(Math.abs(pace(0)), CRAWL);
    const tread = (wheel: number): number =>
      columns.groundId[wheel] ? columns.spin[wheel] * columns.radius[wheel] : 0;
    const handle = {};
    const define = (key: string, get: () => unknown, field?: keyof ParsedWheel): void => {
      Object.defineProperty(handle, key, { enumerable: true, get, set: field && ((to) => seat.assign(field, to)) });
    };
    for (const key of WHEEL_NUMBERS) define(key, () => columns[key][seat.wheel()], key);
    for (const key of WHEEL_SWITCHES) define(key, () => columns[key][seat.wheel()] !== 0, key);
    define("hub", () => vec3.read(columns.hub, 3 * seat.wheel()), "position");
    define("position", () => this.position(seat.row(), seat.wheel()));
    define("rotation", () => this.rotation(seat.row(), seat.wheel()));
    define("load", () => columns.force[3 * seat.wheel()]);
    define("steerAngle", () => columns.steerAngle[seat.wheel()]);
    define("compression", () => this.compression(seat.wheel()));
    define("slipRatio", () => (tread(seat.wheel()) - pace(0)) / scale());
    define("slipAngle", () => atan2(pace(1), scale()));
    define("ground", () => this.ground(seat.wheel()));
    return handle as Wheel;
  }

  /** Tyres, and spokes that show them turning. */
  draw(row: number): Drawing[] {
    const { up, ahead } = this.axes(row);
    const left = vec3.cross(up, ahead);
    const rims: number[] = [];
    const indices: number[] = [];
    const spokes: number[] = [];
    for (const wheel of this.garage.wheelsOf(row)) {
      const radius = this.garage.wheels.columns.radius[wheel];
      const position = this.position(row, wheel);
      const [x, y, z] = [left, up, ahead].map((axis) => quat.rotate(this.rotation(row, wheel), axis));
      const at = (side: number, segment: number, reach: number): Vec3 => {
        const angle = (2 * Math.PI * segment) / SEGMENTS;
        const outwards = vec3.addScaled(vec3.scale(y, cos(angle)), z, sin(angle));
        return vec3.addScaled(vec3.addScaled(position, x, side * HALF_WIDTH * radius), outwards, reach * radius);
      };
      const first = rims.length / 3;
      for (let i = 0; i < SEGMENTS; i++) {
        const [a, b] = [first + 2 * i, first + 2 * ((i + 1) % SEGMENTS)];
        rims.push(...at(-1, i, 1), ...at(1, i, 1));
        indices.push(a, b, b + 1, a, b + 1, a + 1);
        if (i > 0 && i < SEGMENTS - 1) indices.push(first, b, a, first + 1, a + 1, b + 1);
      }
      for (const side of [-1.05, 1.05]) {
        for (let i = 0; i < 3; i++) spokes.push(...at(side, 0, 0), ...at(side, (i * SEGMENTS) / 3, 0.7));
      }
    }
    const radius = 0.08 * this.garage.wheels.columns.radius[this.garage.vehicles.columns.firstWheel[row]];
    return [
      {
        kind: "triangles",
        vertices: Float64Array.from(rims),
        indices: Uint32Array.from(indices),
        color: TYRE_COLOR,
        flat: true,
      },
      { kind: "lines", vertices: Float64Array.from(spokes), color: SPOKE_COLOR, radius },
    ];
  }

  private axes(row: number): { up: Vec3; ahead: Vec3; origin: Vec3; turn: Quat } {
    const { up, ahead, chassis } = this.garage.vehicles.columns;
    const { position, rotation } = this.state.bodies.columns;
    return {
      up: vec3.read(up, 3 * row),
      ahead: vec3.read(ahead, 3 * row),
      origin: vec3.read(position, 3 * chassis[row]),
      turn: quat.read(rotation, 4 * chassis[row]),
    };
  }

  private compression(wheel: number): number {
    const { compression, travel } = this.garage.wheels.columns;
    return Math.min(compression[wheel], travel[wheel]);
  }

  private position(row: number, wheel: number): Vec3 {
    const { up, origin, turn } = this.axes(row);
    const hub = vec3.read(this.garage.wheels.columns.hub, 3 * wheel);
    return vec3.add(origin, quat.rotate(turn, vec3.addScaled(hub, up, this.compression(wheel))));
  }

  private rotation(row: number, wheel: number): Quat {
    const { up, ahead, turn } = this.axes(row);
    const { steerAngle, angle } = this.garage.wheels.columns;
    const steered = quat.multiply(turn, quat.fromAxisAngle(up, steerAngle[wheel]));
    return quat.multiply(steered, quat.fromAxisAngle(vec3.cross(up, ahead), angle[wheel]));
  }

  private ground(wheel: number): Body | undefined {
    const { ground, groundId } = this.garage.wheels.columns;
    const { id, body } = this.state.colliders.columns;
    return groundId[wheel] !== 0 && id[ground[wheel]] === groundId[wheel]
      ? this.host.body(body[ground[wheel]])
      : undefined;
  }
}
