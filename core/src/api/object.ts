import { formsOf } from "../input/scene-schema.js";
import { parse } from "../input/schema.js";
import type { Drawing, System } from "../slots/system.js";
import type { SystemPlugin } from "../wiring/plugin.js";
import { Entry, editable, live } from "./entry.js";

/** Anything that a system simulates. Its handle also has the fields of its description, and what its system adds. */
export class WorldObject extends Entry {
  readonly #type: string;

  /** @internal */
  constructor(id: number, name: string | undefined, type: string) {
    super(id, name);
    this.#type = type;
  }

  /** The name of its system. */
  get type(): string {
    return this.#type;
  }

  /** How it looks now: as many drawings as its system gives, which may be none. */
  draw(): Drawing[] {
    return [live(this).kernel.objectEditor.seat(this.#type, "").system.draw?.(systemRow(this)) ?? []].flat();
  }
}

/** A {@link WorldObject} whose system is not known to the compiler. */
export type AnyObject = WorldObject & Record<string, unknown>;

export function systemRow(object: WorldObject): number {
  const { kernel, row } = live(object);
  return kernel.objectEditor.table.columns.systemRow[row];
}

/** Makes the handles of one system's objects. */
export function handleFactory(plugin: SystemPlugin, system: System): (id: number, name?: string) => WorldObject {
  class SystemObject extends WorldObject {
    #members: PropertyDescriptor[] = [];

    /**
     * Accessors that differ from one object to the next would make each a slow dictionary. So all get the same ones,
     * which pass the call on.
     */
    static adopt(object: SystemObject, members: PropertyDescriptorMap): SystemObject {
      for (const [key, member] of Object.entries(members)) {
        const { get, set } = SystemObject.#forward(object.#members.push(member) - 1);
        const shared = "value" in member ? member : { ...member, get: member.get && get, set: member.set && set };
        Object.defineProperty(object, key, shared);
      }
      return object;
    }

    static #forward(index: number): PropertyDescriptor {
      forwarders[index] ??= {
        get(this: SystemObject) {
          return this.#members[index].get?.call(this);
        },
        set(this: SystemObject, value: unknown) {
          this.#members[index].set?.call(this, value);
        },
      };
      return forwarders[index];
    }
  }
  const forwarders: PropertyDescriptor[] = [];
  const describe = (object: WorldObject): Record<string, unknown> =>
    system.describe(systemRow(object)) as Record<string, unknown>;
  for (const field of new Set(formsOf(plugin.schema).flatMap(Object.keys))) {
    Object.defineProperty(SystemObject.prototype, field, {
      get(this: WorldObject) {
        return describe(this)[field];
      },
      set(this: WorldObject, value: unknown) {
        editable(this);
        system.change(systemRow(this), parse(plugin.schema, { ...describe(this), [field]: value }, ""), field);
      },
    });
  }
  return (id, name) => {
    const object = new SystemObject(id, name, plugin.name);
    const own = system.handle?.({
      id,
      get row() {
        return systemRow(object);
      },
      edit() {
        editable(object);
        return systemRow(object);
      },
    });
    return SystemObject.adopt(object, Object.getOwnPropertyDescriptors(own ?? {}));
  };
}
