import { fields, parse, TrunnionError } from "@trunnion/core";
import * as v from "valibot";
import { type GltfScene, modelOf } from "../read.js";
import { remembered } from "../remembered.js";
import { Warnings } from "../warnings.js";
import { DraftFile, type GltfFormat, MOST_BYTES } from "../write/draft-file.js";
import { Looks } from "../write/looks.js";
import { formatSchema, type WrittenGltf } from "../write.js";
import { BrokenObject } from "./broken-object.js";
import { Budget } from "./budget.js";
import { Clip } from "./clip.js";
import { type BakedBody, type BakedObject, type BakeFrame, isShown } from "./frame.js";
import { ModelNodes } from "./model-nodes.js";
import { ShownBody } from "./shown-body.js";
import { ShownObject } from "./shown-object.js";
import { wrappingOf } from "./wrapping.js";

/** What {@link createBaker} takes. */
export interface BakerOptions {
  /** The file that the world was loaded from. Its nodes then move, with their meshes and materials. [a new file] */
  readonly input?: GltfScene;
  /** [`glb`] */
  readonly format?: GltfFormat;
}

/** Records frames as a glTF animation. */
export interface Baker {
  /** Adds a frame, which must be later than the last. The first is at time 0 of the animation. */
  record(frame: BakeFrame): void;
  /** Gives the file. Nothing can be recorded afterwards. */
  finish(): Promise<WrittenGltf>;
}

const optionsSchema = v.strictObject({ input: v.optional(v.unknown()), format: formatSchema });

/** Packing a file holds its data several times over. */
const MOST_RECORDED = 1_000_000_000;

/** Starts a baked animation. It reads the input's images now, so that a missing one is refused before any step. */
export async function createBaker(options: BakerOptions = {}): Promise<Baker> {
  const { format } = parse(optionsSchema, options, "");
  const model = options.input === undefined ? undefined : modelOf(options.input);
  const file = model ? await DraftFile.copyOf(model.container) : new DraftFile();
  const looks = new Looks(file);
  const budget = new Budget(Math.min(MOST_RECORDED, MOST_BYTES[format]));
  const nodes = model && new ModelNodes(model, budget);
  const bodies = new Map<BakedBody, ShownBody>();
  const objects = new Map<BakedObject, ShownObject>();
  const broken = new Map<BakedObject, BrokenObject>();
  const times: number[] = [];
  let start = 0;
  let isFinished = false;

  const checkOpen = (): void => {
    if (isFinished) throw new TrunnionError("removed", "", "the baker has finished");
  };

  return {
    record(frame) {
      checkOpen();
      const now = parse(fields.finite, frame?.time, "time");
      const number = times.length;
      if (number === 0) start = now;
      const [time, last] = [now - start, times.at(-1) ?? -1];
      // There must be room for a key between two frames.
      if (!(Math.fround(last) < Math.fround((last + time) / 2) && Math.fround((last + time) / 2) < Math.fround(time))) {
        throw new TrunnionError("invalid-value", "time", `${now} is not later, in 32 bits, than the last frame's`);
      }
      times.push(time);
      const carriers = new Set<BakedBody>();
      for (const object of frame.objects) {
        const { chunks } = object;
        if (!chunks) remembered(objects, object, () => new ShownObject(object, budget)).record(number);
        else {
          const pieces = remembered(broken, object, () => new BrokenObject(object, chunks, budget));
          for (const body of pieces.record(number, chunks)) carriers.add(body);
        }
      }
      const shown = [...frame.bodies].filter((body) => isShown(body) && !carriers.has(body));
      nodes?.record(number, now, shown);
      for (const body of shown) {
        if (!nodes?.has(body)) remembered(bodies, body, () => new ShownBody(body, looks, budget)).record(number);
      }
    },

    async finish() {
      checkOpen();
      if (times.length === 0) throw new TrunnionError("invalid-value", "", "no frame has been recorded");
      isFinished = true;
      const clip = new Clip(file, times);
      const warnings = new Warnings(file);
      nodes?.write(file, clip, warnings);
      for (const body of bodies.values()) body.write(file, clip);
      for (const object of objects.values()) object.write(file, looks, clip);
      for (const object of broken.values()) {
        if (object.isBroken) object.write(file, looks, clip, model && (await wrappingOf(model, object.whole)));
      }
      if (model?.animated) clip.adopt();
      if (!clip.close()) warnings.aboutFile("nothing moves, so the file has no animation");
      return { bytes: await file.encode(format), warnings: warnings.list };
    },
  };
}
