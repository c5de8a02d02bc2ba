import { type Body, SYSTEM_HOST, TrunnionError, type World } from "@trunnion/core";
import { type InstancedMesh, Matrix4, type Object3D, Vector3 } from "three";
import { Poses } from "./poses.js";

interface Follower {
  readonly body: Body;
  /** Whether it was made invisible here, and not by the user. */
  hidden: boolean;
}

interface Instance {
  readonly body: Body;
  readonly scale: Vector3;
}

const matrix = new Matrix4();
const inverse = new Matrix4();
const ignoredScale = new Vector3();
const COLLAPSED = new Matrix4().makeScale(0, 0, 0);

const depthOf = (object: Object3D): number => (object.parent ? 1 + depthOf(object.parent) : 0);

/** The matrix from the world into an object's frame. */
function worldToLocal(object: Object3D): Matrix4 {
  object.updateWorldMatrix(true, false);
  return inverse.copy(object.matrixWorld).invert();
}

/** Keeps three.js objects and instances at the poses of bodies, whatever their parents. Their scales are kept. */
export class BodySync {
  readonly #world: World;
  readonly #poses: Poses;
  readonly #followers = new Map<Object3D, Follower>();
  readonly #instances = new Map<InstancedMesh, Instance[]>();

  constructor(world: World) {
    this.#world = world;
    this.#poses = new Poses(world);
  }

  /** Makes an object follow a body, given by handle or name. The object is hidden while the body is removed. */
  bind<T extends Object3D>(object: T, body: Body | string): T {
    const found = this.#find(body, "body");
    this.#followers.set(object, { body: found, hidden: this.#followers.get(object)?.hidden ?? false });
    return object;
  }

  /** Makes instance `i` follow `bodies[i]`, at the scale that it has now. Binding the mesh again replaces the list. */
  bindInstances<T extends InstancedMesh>(mesh: T, bodies: readonly (Body | string)[]): T {
    const room = mesh.instanceMatrix.count;
    if (bodies.length > room) {
      throw new TrunnionError("limit", "bodies", `has ${bodies.length} bodies, and the mesh has room for ${room}`);
    }
    const earlier = this.#instances.get(mesh);
    const instances = bodies.map((body, index) => {
      mesh.getMatrixAt(index, matrix);
      const scale = earlier?.[index]?.scale ?? new Vector3().setFromMatrixScale(matrix);
      return { body: this.#find(body, `bodies[${index}]`), scale };
    });
    this.#instances.set(mesh, instances);
    mesh.count = bodies.length;
    return mesh;
  }

  /** Leaves an object or an instanced mesh where it is from now on. */
  unbind(object: Object3D): void {
    this.#followers.delete(object);
    this.#instances.delete(object as InstancedMesh);
  }

  /** Moves all that is bound. `alpha` is what `world.advance` returned; 1 is the present pose. */
  update(alpha = 1): void {
    this.#poses.read(alpha);
    // A parent must be in place before its children are placed in its frame.
    const levels: [Object3D, Follower][][] = [];
    for (const entry of this.#followers) {
      const depth = depthOf(entry[0]);
      levels[depth] ??= [];
      levels[depth].push(entry);
    }
    for (const [object, follower] of levels.flat()) this.#move(object, follower);
    for (const [mesh, instances] of this.#instances) this.#moveInstances(mesh, instances);
  }

  #find(body: Body | string, path: string): Body {
    const host = this.#world.service(SYSTEM_HOST);
    return host.body(host.bodyRow(body, path)) as Body;
  }

  #move(object: Object3D, follower: Follower): void {
    const { removed } = follower.body;
    if (removed ? object.visible : follower.hidden) {
      object.visible = !removed;
      follower.hidden = removed;
    }
    if (removed) return;
    this.#poses.matrix(follower.body, matrix);
    if (object.parent) matrix.premultiply(worldToLocal(object.parent));
    matrix.decompose(object.position, object.quaternion, ignoredScale);
    if (!object.matrixAutoUpdate) object.updateMatrix();
  }

  #moveInstances(mesh: InstancedMesh, instances: readonly Instance[]): void {
    const toLocal = worldToLocal(mesh);
    for (const [index, { body, scale }] of instances.entries()) {
      mesh.setMatrixAt(index, body.removed ? COLLAPSED : this.#poses.matrix(body, matrix, scale).premultiply(toLocal));
    }
    mesh.instanceMatrix.needsUpdate = true;
    // three.js culls and picks by these, and works them out again when they are null.
    mesh.boundingSphere = null;
    mesh.boundingBox = null;
  }
}
