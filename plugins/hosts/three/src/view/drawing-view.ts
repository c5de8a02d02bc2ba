import type { Drawing } from "@trunnion/core";
import { Color, type ColorRepresentation, Group } from "three";
import { painterOf } from "./colors.js";
import { createStroke, type Stroke, styleOf } from "./strokes.js";

/** Shows drawings, such as those of one object, and reuses its buffers from one call to the next. */
export class DrawingView extends Group {
  readonly #strokes: { readonly style: string; readonly stroke: Stroke }[] = [];

  /** Shows these in place of the last. `color` is for those that give none. */
  show(drawings: readonly Drawing[], color: ColorRepresentation = 0xffffff): void {
    const strokes = this.#strokes;
    for (const { stroke } of strokes.splice(drawings.length)) stroke.dispose();
    for (const [index, drawing] of drawings.entries()) {
      const style = styleOf(drawing);
      if (strokes[index]?.style !== style) {
        strokes[index]?.stroke.dispose();
        strokes[index] = { style, stroke: createStroke(this, drawing) };
      }
      strokes[index].stroke.show(drawing, painterOf(drawing, new Color(color)));
    }
  }

  /** Frees its buffers. */
  dispose(): void {
    this.show([]);
  }
}
