import { remembered } from "../remembered.js";

type List = "shapes" | "physicsMaterials" | "collisionFilters" | "physicsJoints";

/** The lists at the root of the KHR extensions. Equal entries are written once. */
export class KhrLists {
  private readonly lists: Partial<Record<List, object[]>> = {};
  private readonly places = new Map<string, number>();

  add(list: List, entry: object): number {
    this.lists[list] ??= [];
    const entries = this.lists[list];
    return remembered(this.places, list + JSON.stringify(entry), () => entries.push(entry) - 1);
  }

  /** The file's `extensions`. */
  describe(): Record<string, object> {
    const { shapes, ...rest } = this.lists;
    return {
      ...(shapes && { KHR_implicit_shapes: { shapes } }),
      ...(Object.keys(rest).length > 0 && { KHR_physics_rigid_bodies: rest }),
    };
  }
}
