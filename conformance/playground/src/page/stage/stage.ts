import type { Drawing } from "@trunnion/core";
import { DrawingView, type Layers, WorldView } from "@trunnion/three";
import type { Ray } from "three";
import { NeutralToneMapping, Raycaster, Vector2, WebGLRenderer } from "three";
import { Session } from "../model/session.js";
import { StageRun } from "../model/stage-run.js";
import { StageSession } from "../model/stage-session.js";
import { Camera } from "./camera.js";
import { Handles } from "./handles.js";
import { SimulationsView } from "./simulations-view.js";
import { Studio } from "./studio.js";

/** The layers of a world's view, and the paths that bodies have taken. */
export type Shown = Layers & { paths: boolean };

const PATH_COLOR = 0x9fd4ff;
/** How many moments a path reaches back. */
const PATH_MOMENTS = 1200;

function drawPaths({ timeline, time }: Session, view: number): Drawing[] {
  const moments = timeline.moments.filter((moment) => moment.time <= time).slice(-PATH_MOMENTS);
  const vertices = moments
    .slice(1)
    .flatMap(({ samples }, before) =>
      [...samples[view].places].flatMap(([id, place]) => [
        ...(moments[before].samples[view].places.get(id) ?? place),
        ...place,
      ]),
    );
  return [{ kind: "lines", vertices: Float64Array.from(vertices), color: PATH_COLOR, opacity: 0.8 }];
}

/** Draws each world of a session on one canvas, under the element of its pane, through one camera. */
export class Stage {
  readonly camera: Camera;
  readonly handles: Handles;
  private readonly renderer: WebGLRenderer;
  private readonly studio = new Studio();
  private views: { readonly world: WorldView; readonly extra: DrawingView | SimulationsView }[] = [];

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly panes: HTMLElement,
    onChange: () => void,
  ) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true });
    this.renderer.toneMapping = NeutralToneMapping;
    this.renderer.shadowMap.enabled = true;
    this.camera = new Camera(panes, onChange);
    this.handles = new Handles(this.camera.lens);
    new ResizeObserver(onChange).observe(panes);
    canvas.addEventListener("webglcontextrestored", onChange);
  }

  open({ runs }: Session | StageSession): void {
    for (const view of this.views.flatMap(Object.values)) view.dispose();
    this.views = runs.map((run) => ({
      world: new WorldView(run.world),
      extra: run instanceof StageRun ? new SimulationsView(run) : new DrawingView(),
    }));
  }

  /** The view under a pointer, or -1. */
  viewAt({ target }: Event): number {
    return [...this.panes.children].findIndex((pane) => pane.contains(target as Node));
  }

  /** Where a pointer is in one view, from -1 to 1. The camera is fitted to that view. */
  placeAt({ clientX, clientY }: MouseEvent, view: number): Vector2 {
    const { left, top, width, height } = this.panes.children[view].getBoundingClientRect();
    this.camera.fit(width / height);
    return new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height);
  }

  /** The ray through a pointer, as seen in one view. */
  rayAt(event: MouseEvent, view: number): Ray {
    const caster = new Raycaster();
    caster.setFromCamera(this.placeAt(event, view), this.camera.lens);
    return caster.ray;
  }

  /** @param lead The view whose world the camera follows, and which has the handles. */
  draw(
    session: Session | StageSession,
    { paths: showsPaths, ...layers }: Shown,
    interpolates: boolean,
    lead: number,
  ): void {
    const { renderer, camera, studio, handles } = this;
    const { runs, time, source } = session;
    // Drawings are always of the last step, so the bodies that they touch must be too.
    const alphas = runs.map((run) =>
      interpolates && !(run instanceof StageRun) && run.world.objects.length === 0 ? run.fractionAt(time) : 1,
    );
    if (source.follow) camera.follow(source.follow, runs[lead].world, alphas[lead]);
    studio.suit(camera);
    const frame = this.resize();
    for (const [index, { world, extra }] of this.views.entries()) {
      const { left, bottom, width, height } = this.panes.children[index].getBoundingClientRect();
      Object.assign(world.show, layers);
      world.update(alphas[index]);
      if (extra instanceof SimulationsView) extra.update(layers, session instanceof StageSession && session.isBusy);
      else extra.show(showsPaths && session instanceof Session ? drawPaths(session, index) : []);
      const parts = index === lead ? [world, extra, handles] : [world, extra];
      camera.fit(width / height);
      renderer.setViewport(left - frame.left, frame.bottom - bottom, width, height);
      renderer.setScissor(left - frame.left, frame.bottom - bottom, width, height);
      renderer.setScissorTest(true);
      renderer.render(studio.add(...parts), camera.lens);
      studio.remove(...parts);
    }
  }

  private resize(): DOMRect {
    const { renderer } = this;
    const frame = this.canvas.getBoundingClientRect();
    const ratio = Math.min(devicePixelRatio, 2);
    const size = renderer.getSize(new Vector2());
    if (size.x !== frame.width || size.y !== frame.height || renderer.getPixelRatio() !== ratio) {
      renderer.setDrawingBufferSize(frame.width, frame.height, ratio);
    }
    return frame;
  }
}
