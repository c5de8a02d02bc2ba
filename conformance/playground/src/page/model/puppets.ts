import type { Body, ColliderDescription, Joint, JointDescription, Plugin, World } from "@trunnion/core";
import type { Stage, StageBody, StageObject } from "@trunnion/stage";
import { createWorld } from "@trunnion/standard";

/** Stands for an effector or an empty object, so that it can be seen and picked. */
const MARKER: ColliderDescription = {
  shape: { type: "sphere", radius: 0.15 },
  trigger: true,
  extras: { opacity: 0.5 },
};

/**
 * A world that is never stepped, with a body for all that a stage shows. Its bodies take their poses from the caches,
 * so that scrubbing simulates nothing, and it is drawn, framed and picked from as any other world is.
 */
export class Puppets {
  readonly world: World;
  /** The types of each simulation's systems. */
  readonly types: readonly ReadonlySet<string>[];
  private readonly bodies = new Map<StageBody, Body>();
  /** By simulation and place. Gears have nothing to show. */
  private readonly joints: readonly (readonly (Joint | undefined)[])[];
  /** The world with all its joints, if it has any. */
  private readonly whole: Uint8Array | undefined;
  private broken = "";

  /** Takes the stage to frame 0, where the anchors of its joints are given. */
  constructor(
    private readonly stage: Stage,
    plugins: readonly Plugin[],
  ) {
    stage.seek(0);
    const { simulations = [] } = stage.toJSON();
    this.types = stage.simulations.map((_, at) => new Set(simulations[at]?.systems?.map(({ type }) => type)));
    this.world = createWorld({ ...stage.simulations[0]?.world().config, plugins });
    for (const object of stage.objects) this.add(object);
    this.joints = simulations.map(({ joints = [] }) =>
      joints.map((given) => {
        const { name: _, motor: __, keys, ...joint } = given as typeof given & { motor?: unknown };
        const firsts = Object.entries(keys ?? {})
          .filter(([setting]) => !setting.includes("."))
          .map(([setting, [{ value }]]) => [setting, value]);
        const settled = { ...Object.fromEntries(firsts), ...joint };
        return joint.type === "gear" ? undefined : this.world.addJoint(settled as JointDescription);
      }),
    );
    if (this.world.joints.length > 0) this.whole = this.world.snapshot({ shapes: false });
    this.follow();
  }

  /** Takes up the stage's frame. */
  follow(): void {
    const { stage, world, bodies } = this;
    this.breakJoints();
    const effectors = stage.objects.filter(({ role, visible }) => role === "effector" && visible);
    const shown = new Set([...stage.bodies, ...effectors].filter(({ diverged }) => !diverged));
    for (const [original, body] of bodies) {
      if (shown.has(original)) continue;
      if ("role" in original) body.enabled = false;
      else {
        world.removeBody(body);
        bodies.delete(original);
      }
    }
    for (const original of shown) {
      const known = bodies.get(original);
      const body = known && !known.removed ? known : this.add(original);
      if (!body.enabled) body.enabled = true;
      if (original.type !== "static") Object.assign(body, { position: original.position, rotation: original.rotation });
    }
  }

  private add(original: StageBody | StageObject): Body {
    const { type, position, rotation, extras } = original;
    const colliders = original.colliders.map(({ shape, position, rotation, scale, trigger, extras }) => ({
      ...{ shape, position, rotation, scale, trigger, extras },
    }));
    const body = this.world.addBody({
      ...{ name: original.name, type, position, rotation, extras, mass: type === "dynamic" ? 1 : undefined },
      colliders: colliders.length > 0 ? colliders : [MARKER],
    });
    this.bodies.set(original, body);
    return body;
  }

  private breakJoints(): void {
    const broken = this.stage.simulations.map(({ brokenJoints }) => brokenJoints);
    const key = broken.some((places) => places.length > 0) ? JSON.stringify(broken) : "";
    if (!this.whole || key === this.broken) return;
    this.broken = key;
    this.world.restore(this.whole);
    for (const joint of broken.flatMap((places, at) => places.flatMap((place) => this.joints[at][place] ?? []))) {
      this.world.removeJoint(joint);
    }
  }
}
