import { Color, DirectionalLight, Fog, Group, HemisphereLight, Scene } from "three";
import type { Camera } from "./camera.js";

const HAZE = 0x222b3c;
const SHADOW_TEXELS = 2048;

/** The light and the air that every view has. They scale with the camera's distance, so any size of scene is lit. */
export class Studio extends Scene {
  override readonly fog = new Fog(HAZE);
  private readonly sun = new DirectionalLight(0xfff0dc, 2.7);
  private readonly sky = new HemisphereLight(0xeef1ff, 0x9a9090, 1.6);
  private readonly rig = new Group();

  constructor() {
    super();
    const { sun, sky, rig } = this;
    const rim = new DirectionalLight(0xc4d6ff, 0.55);
    rim.position.set(1, 0.35, -0.25);
    rim.target = sun.target;
    sun.castShadow = true;
    sun.shadow.mapSize.setScalar(SHADOW_TEXELS);
    sun.shadow.radius = 2.5;
    this.background = new Color(HAZE);
    this.add(sky, rig.add(sun, sun.target, rim));
  }

  /** Puts the shadows and the haze where a camera looks. */
  suit({ target, distance, upright, lens }: Camera): void {
    const { sun, sky, rig, fog } = this;
    const reach = 1.1 * distance;
    rig.position.copy(target);
    rig.quaternion.copy(upright);
    sky.position.copy(lens.up);
    sun.position.set(-0.55, 1, 0.5).setLength(3 * reach);
    Object.assign(sun.shadow.camera, {
      left: -reach,
      right: reach,
      top: reach,
      bottom: -reach,
      near: 0,
      far: 6 * reach,
    });
    sun.shadow.camera.updateProjectionMatrix();
    sun.shadow.normalBias = (4 * reach) / SHADOW_TEXELS;
    fog.near = 1.1 * distance;
    fog.far = Math.max(3.2 * distance, distance + 44);
  }
}
