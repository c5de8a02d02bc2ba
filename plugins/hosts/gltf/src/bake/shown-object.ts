import type { Drawing } from "@trunnion/core";
import type { DraftFile } from "../write/draft-file.js";
import { type Looks, type Paint, paintOf } from "../write/looks.js";
import type { Budget } from "./budget.js";
import type { Clip } from "./clip.js";
import type { BakedObject } from "./frame.js";
import { Take } from "./take.js";

const PLAIN_COLOR = 0x4c9be8;
/** A number beyond this has no place in 32 bits, once it is subtracted from another. */
const FARTHEST = 1e30;

const canBeShown = ({ vertices, indices }: Drawing): boolean =>
  vertices.length > 0 && indices?.length !== 0 && vertices.every((coordinate) => Math.abs(coordinate) < FARTHEST);

/** What an object draws of itself. A drawing whose vertices come and go becomes a row of meshes, shown in turn. */
export class ShownObject {
  private readonly name: string;
  private readonly drawings: { readonly paint: Paint; readonly isLoose: boolean; readonly takes: Take[] }[] = [];

  constructor(
    private readonly object: BakedObject,
    private readonly budget: Budget,
  ) {
    this.name = object.name || `${object.type} ${object.id}`;
  }

  record(frame: number): void {
    for (const [place, drawing] of this.object.draw().entries()) {
      const { kind, color, opacity } = drawing;
      const own = {
        color: typeof color === "number" ? color : PLAIN_COLOR,
        opacity: typeof opacity === "number" ? opacity : 1,
      };
      this.drawings[place] ??= { paint: paintOf(this.object.extras, own), isLoose: kind === "points", takes: [] };
      if (!canBeShown(drawing)) continue;
      const { takes } = this.drawings[place];
      if (!takes.at(-1)?.admits(frame, drawing)) takes.push(new Take(drawing, this.budget));
      takes[takes.length - 1].record(frame, drawing);
    }
  }

  write(file: DraftFile, looks: Looks, clip: Clip): void {
    const count = this.drawings.reduce((sum, { takes }) => sum + takes.length, 0);
    const parent = count > 1 ? file.addNode({ name: this.name }) : undefined;
    let number = 0;
    for (const { paint, isLoose, takes } of this.drawings) {
      // Where points come and go, one number need not be the same point in two frames.
      const steps = isLoose && takes.length > 1;
      for (const take of takes) {
        take.write(count > 1 ? `${this.name} ${number++}` : this.name, paint, steps, file, looks, clip, parent);
      }
    }
  }
}
