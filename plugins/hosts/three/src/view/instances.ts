import {
  type BufferGeometry,
  type Color,
  DynamicDrawUsage,
  InstancedBufferAttribute,
  InstancedMesh,
  type Material,
  type Matrix4,
  type Object3D,
  Sphere,
} from "three";

/** An instanced mesh that is filled anew for each frame, and grows as it must. It owns neither geometry nor material. */
export class Instances {
  private mesh: InstancedMesh | undefined;
  private count = 0;

  constructor(
    private readonly parent: Object3D,
    readonly geometry: BufferGeometry,
    readonly material: Material,
    private readonly castShadow = !material.transparent,
  ) {}

  add(matrix: Matrix4, color: Color): void {
    const mesh = this.mesh && this.count < this.mesh.instanceMatrix.count ? this.mesh : this.grow();
    mesh.setMatrixAt(this.count, matrix);
    mesh.setColorAt(this.count++, color);
  }

  /** Shows what has been added since the last call, and says how much that is. */
  flush(): number {
    const { mesh, count } = this;
    this.count = 0;
    if (!mesh) return 0;
    mesh.count = count;
    mesh.visible = count > 0;
    mesh.instanceMatrix.needsUpdate = true;
    if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
    mesh.boundingBox = null;
    return count;
  }

  dispose(): void {
    this.mesh?.removeFromParent().dispose();
    this.mesh = undefined;
  }

  private grow(): InstancedMesh {
    const room = Math.max(1, 2 * this.count);
    const mesh = new InstancedMesh(this.geometry, this.material, room);
    mesh.instanceMatrix.setUsage(DynamicDrawUsage);
    mesh.instanceColor = new InstancedBufferAttribute(new Float32Array(3 * room), 3).setUsage(DynamicDrawUsage);
    if (this.mesh?.instanceColor) {
      mesh.instanceMatrix.array.set(this.mesh.instanceMatrix.array);
      mesh.instanceColor.array.set(this.mesh.instanceColor.array);
    }
    // Bounds would have to be worked out for every frame. The renderer sorts by this sphere, and never culls by it.
    mesh.frustumCulled = false;
    mesh.boundingSphere = new Sphere(undefined, Infinity);
    mesh.castShadow = this.castShadow;
    mesh.receiveShadow = true;
    this.dispose();
    this.parent.add(mesh);
    this.mesh = mesh;
    return mesh;
  }
}
