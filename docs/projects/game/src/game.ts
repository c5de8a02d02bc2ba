import { type Body, createWorld } from "trunnion/core";
import { character, destructible, game, vehicle } from "trunnion/plugins";
import { buildLevel, groundAt } from "./level.js";

const WALKING_SPEED = 4;
const JUMP_SPEED = 5;
/** How near the car one must be to get in (m). */
const REACH = 4;
/** Five seconds of steps. */
const HISTORY = 300;

/** The rules. All that they remember is in the world, so restoring a snapshot rewinds the score too. */
export class Game {
  // Through `trunnion/core`, the bundle holds only the plugins that are imported here.
  readonly world = createWorld({ preset: game });
  readonly coins = buildLevel(this.world);
  readonly wall = this.world.object("wall", destructible);
  private readonly hero = this.world.addObject(character, { position: [0, 0, 0] });
  private readonly chassis = this.world.addBody({
    position: [3, 0.6, 0],
    mass: 1200,
    colliders: [{ shape: { type: "box", halfExtents: [0.8, 0.25, 2] } }],
    extras: { color: "#3d7fd9" },
  });
  private readonly car = this.world.addObject(vehicle, {
    chassis: this.chassis,
    forward: [0, 0, -1],
    wheels: [-1.3, 1.3].flatMap((z) =>
      [-0.8, 0.8].map((x) => ({ position: [x, -0.3, z], radius: 0.3, steer: z < 0, drive: z > 0 })),
    ),
  });
  private readonly history: Uint8Array[] = [];

  constructor(private readonly held: ReadonlySet<string>) {
    this.world.on("beforeStep", () => {
      if (this.history.push(this.world.snapshot({ shapes: false })) > HISTORY) this.history.shift();
      this.steer();
    });
    this.world.on("triggerEnter", ({ a: coin, b: visitor }) => {
      if (visitor === this.player) coin.enabled = false;
    });
  }

  get isDriving(): boolean {
    return !this.hero.body.enabled;
  }

  get player(): Body {
    return this.isDriving ? this.chassis : this.hero.body;
  }

  get score(): number {
    return this.coins.filter(({ enabled }) => !enabled).length;
  }

  /** Gives the fraction of a step by which to interpolate. */
  advance(seconds: number): number {
    if (!this.held.has("KeyR")) return this.world.advance(seconds);
    const steps = Math.min(Math.ceil(seconds / this.world.config.dt), this.history.length);
    if (steps > 0) this.world.restore(this.history.splice(-steps)[0]);
    return 1;
  }

  getInOrOut(): void {
    const [x, , z] = this.chassis.position;
    const [heroX, , heroZ] = this.hero.position;
    if (this.isDriving) this.hero.position = [x - 2.5, groundAt(x - 2.5, z) + 0.2, z];
    else if (Math.hypot(heroX - x, heroZ - z) > REACH) return;
    this.hero.body.enabled = this.isDriving;
  }

  private steer(): void {
    const { hero, car, held, isDriving } = this;
    const ahead = Number(held.has("ArrowUp")) - Number(held.has("ArrowDown"));
    const left = Number(held.has("ArrowLeft")) - Number(held.has("ArrowRight"));
    car.throttle = isDriving ? ahead : 0;
    car.steering = isDriving ? left : 0;
    car.brake = Number(!isDriving || held.has("Space"));
    if (isDriving) return;
    hero.move([-WALKING_SPEED * left, 0, -WALKING_SPEED * ahead]);
    if (held.has("Space")) hero.jump(JUMP_SPEED);
  }
}
