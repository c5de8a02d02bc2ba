import { DrawingView, type Layers, WorldView } from "@trunnion/three";
import { Color, Group } from "three";
import type { StageRun } from "../model/stage-run.js";

const PLAIN = [0x4c9be8, 0xe8825a, 0x6cc08b, 0xc78be0];

/** What a stage's puppets cannot show: the drawings of its systems, from the caches, and the contacts of its worlds. */
export class SimulationsView extends Group {
  private readonly systems: readonly DrawingView[];
  private contacts: readonly WorldView[] | undefined;

  constructor(private readonly run: StageRun) {
    super();
    this.systems = run.stage.systems.map(() => new DrawingView());
    for (const view of this.systems) this.add(view);
  }

  update({ objects, contacts }: Layers, isBusy: boolean): void {
    const { run } = this;
    for (const [at, system] of run.stage.systems.entries()) {
      const given = (system.extras as { color?: unknown } | null | undefined)?.color;
      const paint = typeof given === "string" && /^#[\da-f]{6}$/i.test(given) && { color: new Color(given).getHex() };
      const drawings = objects ? system.draw().map((drawing) => ({ ...drawing, ...paint })) : [];
      this.systems[at].show(drawings, PLAIN[at % PLAIN.length]);
    }
    // Only this layer needs the worlds at the present frame, which would set back a bake.
    const worlds = contacts && !isBusy ? run.simulated() : [];
    if (worlds.length > 0) {
      this.contacts ??= worlds.map((world) => new WorldView(world, { shapes: false, objects: false, joints: false }));
    }
    for (const view of this.contacts ?? []) {
      view.show.contacts = worlds.length > 0;
      view.update();
      this.add(view);
    }
  }

  dispose(): void {
    for (const view of [...this.systems, ...(this.contacts ?? [])]) view.dispose();
  }
}
