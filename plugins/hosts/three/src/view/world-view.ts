import type { World, WorldObject } from "@trunnion/core";
import { Group } from "three";
import { Poses } from "../poses.js";
import { lookOf, paletteColor } from "./colors.js";
import { DrawingView } from "./drawing-view.js";
import { drawJointAxes } from "./joint-axes.js";
import { drawBoxes, drawContacts, drawJoints } from "./overlays.js";
import { ShapeView } from "./shape-view.js";

/** What a {@link WorldView} shows. */
export interface Layers {
  /** The colliders. [true] */
  shapes: boolean;
  /** What systems draw of their objects. [true] */
  objects: boolean;
  /** Anchors, and rods to their bodies. Joints that an object owns are left to it. [true] */
  joints: boolean;
  /** The axes that those joints leave free, and their limits. [false] */
  axes: boolean;
  /** Points of contact and their normals. [false] */
  contacts: boolean;
  /** The boxes of the broad phase. [false] */
  boxes: boolean;
  /** Greys the bodies that are asleep. [false] */
  sleep: boolean;
}

/**
 * Draws any world, and follows all that is added, changed, removed or restored. It needs lights and a `WebGLRenderer`.
 * An entry with `extras: {color: "#rrggbb", opacity}` is painted so. Its children are named as the layers are.
 */
export class WorldView extends Group {
  /** May be changed at any time. */
  readonly show: Layers;
  readonly #world: World;
  readonly #poses: Poses;
  readonly #shapes: ShapeView;
  readonly #objects = new Group();
  readonly #objectViews = new Map<WorldObject, DrawingView>();
  readonly #overlays = {
    joints: new DrawingView(),
    axes: new DrawingView(),
    contacts: new DrawingView(),
    boxes: new DrawingView(),
  };

  constructor(world: World, show: Partial<Layers> = {}) {
    super();
    this.show = {
      shapes: true,
      objects: true,
      joints: true,
      axes: false,
      contacts: false,
      boxes: false,
      sleep: false,
      ...show,
    };
    this.#world = world;
    this.#poses = new Poses(world);
    this.#shapes = new ShapeView(world);
    for (const [name, layer] of Object.entries({ shapes: this.#shapes, objects: this.#objects, ...this.#overlays })) {
      this.add(Object.assign(layer, { name }));
    }
  }

  /** Catches up with the world. `alpha` is what `world.advance` returned; it applies to shapes and joints. */
  update(alpha = 1): void {
    const { show } = this;
    const { joints, axes, contacts, boxes } = this.#overlays;
    this.#poses.read(alpha);
    if (show.shapes) this.#shapes.update(this.#poses, show.sleep);
    else this.#shapes.flush();
    this.#showObjects(show.objects ? this.#world.objects : []);
    joints.show(show.joints ? drawJoints(this.#world, this.#poses) : []);
    axes.show(show.axes ? drawJointAxes(this.#world, this.#poses) : []);
    contacts.show(show.contacts ? drawContacts(this.#world) : []);
    boxes.show(show.boxes ? drawBoxes(this.#world) : []);
  }

  /** Frees its geometries and buffers. The world is left alone. */
  dispose(): void {
    this.#shapes.flush();
    this.#showObjects([]);
    for (const overlay of Object.values(this.#overlays)) overlay.dispose();
  }

  #showObjects(objects: readonly WorldObject[]): void {
    const shown = new Set(objects);
    for (const [object, view] of this.#objectViews) {
      if (shown.has(object)) continue;
      view.removeFromParent().dispose();
      this.#objectViews.delete(object);
    }
    for (const object of objects) {
      const view = this.#objectViews.get(object) ?? new DrawingView();
      if (!view.parent) this.#objects.add(view);
      this.#objectViews.set(object, view);
      const { color } = lookOf(object);
      const drawings = object.draw().map((drawing) => (color === undefined ? drawing : { ...drawing, color }));
      view.show(drawings, paletteColor(object.id));
    }
  }
}
