import { Plane, Vector3 } from "three";
import type { Editor } from "../editor.js";
import { type Hold, pick, throwBall } from "../model/hold.js";
import { StageSession } from "../model/stage-session.js";
import type { Playground } from "../playground.js";
import type { Stage } from "../stage/stage.js";
import { byId } from "./dom.js";

/** Dragging and throwing. Each is done in every view at once, so that they stay comparable. */
export function mountPointer(playground: Playground, editor: Editor, stage: Stage): void {
  const panes = byId("panes");
  let drag: { readonly view: number; readonly plane: Plane; readonly holds: Hold[] } | undefined;

  const release = (): void => {
    if (!drag) return;
    for (const hold of drag.holds) hold.release();
    drag = undefined;
    panes.classList.remove("dragging");
    playground.announce("frame");
  };

  const press = (event: PointerEvent): void => {
    const view = stage.viewAt(event);
    if (view < 0 || event.button !== 0 || drag) return;
    if (view !== playground.selected) playground.select(view);
    // The frames of a stage come from its description alone.
    if (editor.isActive || playground.session instanceof StageSession) return;
    const worlds = playground.session.runs.map(({ world }) => world);
    const ray = stage.rayAt(event, view);
    const [origin, direction] = [ray.origin.toArray(), ray.direction.toArray()];
    if (event.shiftKey) {
      for (const world of worlds) throwBall(world, origin, direction, stage.camera.distance);
    } else {
      const picked = pick(worlds[view], origin, direction);
      if (!picked) return;
      const facing = stage.camera.lens.getWorldDirection(new Vector3());
      const plane = new Plane().setFromNormalAndCoplanarPoint(facing, new Vector3(...picked.point));
      drag = { view, plane, holds: worlds.flatMap((world) => picked.hold(world) ?? []) };
      panes.setPointerCapture(event.pointerId);
      panes.classList.add("dragging");
    }
    // The camera's controls must not see it.
    event.stopPropagation();
    playground.announce("frame");
  };

  panes.addEventListener("pointerdown", (event) => playground.attempt(() => press(event)), { capture: true });
  panes.addEventListener("pointermove", (event) => {
    const target = drag && stage.rayAt(event, drag.view).intersectPlane(drag.plane, new Vector3());
    if (!target) return;
    playground.attempt(() => {
      for (const hold of drag?.holds ?? []) hold.move(target.toArray());
    });
    if (playground.paused) playground.announce("frame");
  });
  panes.addEventListener("lostpointercapture", release);
  playground.on("session", release);
}
