import { vec3 } from "@trunnion/core";
import {
  ArrowHelper,
  type Camera,
  Group,
  Mesh,
  MeshBasicMaterial,
  Object3D,
  TorusGeometry,
  type Vector2,
  Vector3,
} from "three";
import { TransformControls } from "three/addons/controls/TransformControls.js";
import type { Outset } from "../model/edits.js";

/** The arrow of a velocity reaches as far as the body goes in 0.2 s, and that of a spin 0.1 m for each rad/s. */
const ARROWS = {
  velocity: { scale: 0.2, color: 0xffe14d },
  angularVelocity: { scale: 0.1, color: 0xff7ae0 },
} as const;
/** The length of an arrow's head, over its distance from the camera. */
const HEAD = 0.022;
const ALONG_RING = new Vector3(0, 1, 0);

/** The controls read no more of an event than this. A button of -1 is a move. */
const eventOf = ({ x, y }: Vector2, button: number): PointerEvent => ({ x, y, button }) as PointerEvent;

const tidy = <Numbers extends number[]>(numbers: Numbers, digits: number): Numbers =>
  numbers.map((value) => Number(value.toFixed(digits))) as Numbers;

/** The arrows of a body's starting velocity and spin, and the handle of the tool in use. */
export class Handles extends Group {
  private readonly controls: TransformControls;
  private readonly grip = new Object3D();
  private readonly arrows = { velocity: new ArrowHelper(), angularVelocity: new ArrowHelper() };
  /** Round the arrow of the spin, which tells it from the other. */
  private readonly ring = new Mesh(
    new TorusGeometry(1, 0.1, 8, 32).rotateX(Math.PI / 2),
    new MeshBasicMaterial({ color: ARROWS.angularVelocity.color }),
  );
  private shown: { readonly outset: Outset; readonly tool: keyof Outset } | undefined;

  constructor(private readonly lens: Camera) {
    super();
    const { arrows, ring, grip } = this;
    this.controls = new TransformControls(lens).attach(grip);
    for (const part of [ring, ...Object.values(arrows).flatMap(({ line, cone }) => [line, cone])]) {
      Object.assign(part.material, { depthTest: false, transparent: true, fog: false, toneMapped: false });
      part.renderOrder = 1000;
    }
    this.add(grip, this.controls.getHelper(), ring, ...Object.values(arrows));
    this.visible = false;
  }

  get isDragged(): boolean {
    return this.controls.dragging;
  }

  /** Shows the handle of a tool on a body, or nothing. */
  show(outset: Outset | undefined, tool: keyof Outset): void {
    this.shown = outset && { outset, tool };
    this.visible = outset !== undefined;
    if (!outset) return;
    const { controls, grip, ring } = this;
    const origin = new Vector3(...outset.position);
    const head = HEAD * origin.distanceTo(this.lens.position);
    const reachOf = (kind: keyof typeof ARROWS): Vector3 =>
      new Vector3(...outset[kind]).multiplyScalar(ARROWS[kind].scale);
    for (const kind of ["velocity", "angularVelocity"] as const) {
      const [arrow, reach] = [this.arrows[kind], reachOf(kind)];
      arrow.visible = reach.length() > 0;
      arrow.position.copy(origin);
      arrow.setColor(ARROWS[kind].color);
      arrow.setLength(reach.length(), Math.min(head, reach.length()), head / 2);
      arrow.setDirection(reach.normalize());
    }
    const spin = reachOf("angularVelocity");
    ring.visible = spin.length() > 0;
    ring.scale.setScalar(head);
    ring.position.copy(origin).addScaledVector(spin, 0.5);
    ring.quaternion.setFromUnitVectors(ALONG_RING, spin.normalize());
    if (controls.dragging) return;
    controls.setMode(tool === "rotation" ? "rotate" : "translate");
    grip.position.copy(tool === "position" || tool === "rotation" ? origin : origin.add(reachOf(tool)));
    grip.quaternion.fromArray(outset.rotation);
  }

  /** Lights the part under a pointer, which is from -1 to 1 across its view. Says whether the picture has changed. */
  hover(pointer: Vector2): boolean {
    const { controls } = this;
    const before = controls.axis;
    this.updateMatrixWorld(true);
    if (this.shown) controls.pointerHover(eventOf(pointer, -1));
    return controls.axis !== before;
  }

  /** Says whether there was a handle to take hold of. */
  press(pointer: Vector2): boolean {
    this.hover(pointer);
    if (this.shown) this.controls.pointerDown(eventOf(pointer, 0));
    return this.isDragged;
  }

  /** What the drag has come to, rounded as a person would type it. */
  drag(pointer: Vector2): Partial<Outset> {
    const { grip, shown } = this;
    if (!shown) return {};
    this.controls.pointerMove(eventOf(pointer, -1));
    const { outset, tool } = shown;
    const { x, y, z, w } = grip.quaternion;
    if (tool === "rotation") return { rotation: tidy<Outset["rotation"]>([x, y, z, w], 6) };
    if (tool === "position") return { position: tidy(grip.position.toArray(), 4) };
    return { [tool]: tidy(vec3.scale(vec3.sub(grip.position.toArray(), outset.position), 1 / ARROWS[tool].scale), 3) };
  }

  release(): void {
    this.controls.pointerUp(null);
  }
}
