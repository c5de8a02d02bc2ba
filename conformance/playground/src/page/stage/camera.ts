import type { World } from "@trunnion/core";
import { type Box3, PerspectiveCamera, Quaternion, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Source } from "../model/catalog.js";
import type { Run } from "../model/run.js";
import { StageRun } from "../model/stage-run.js";
import { boundsOf, placeOf, upOf } from "./framing.js";

const FIELD_OF_VIEW = 40;
/** The width over the height of the picture that a camera is placed for. */
const USUAL_ASPECT = 1.3;
/** The slope from the camera's axis within which a framed scene lies. It leaves a margin. */
const FRAMED_SLOPE = 0.84 * Math.tan((FIELD_OF_VIEW * Math.PI) / 360);
const FROM_THE_FRONT = new Vector3(0.42, 0.36, 1).normalize();

/** The one camera of all views, which orbits a target. */
export class Camera {
  readonly lens = new PerspectiveCamera(FIELD_OF_VIEW);
  /** Turns +Y to the scene's up. */
  readonly upright = new Quaternion();
  /** A view narrower than this is zoomed out, so that it shows as much from side to side. */
  private leastAspect = USUAL_ASPECT;
  private orbit: OrbitControls | undefined;
  private followed: Vector3 | undefined;

  constructor(
    private readonly element: HTMLElement,
    private readonly onMove: () => void,
  ) {}

  get target(): Vector3 {
    return this.orbit?.target ?? new Vector3();
  }

  get distance(): number {
    return this.lens.position.distanceTo(this.target);
  }

  /** Goes to where a scene asks for it, or else to where all that moves is seen. */
  frame({ camera }: Source, run: Run | StageRun): void {
    const [{ lens }, { world }] = [this, run];
    lens.up.copy(upOf(world));
    this.upright.setFromUnitVectors(new Vector3(0, 1, 0), lens.up);
    // The controls read the camera's up only when they are made.
    this.orbit?.dispose();
    this.orbit = new OrbitControls(lens, this.element);
    this.orbit.addEventListener("change", this.onMove);
    if (camera) {
      this.leastAspect = USUAL_ASPECT;
      lens.position.fromArray(camera.position);
      this.target.fromArray(camera.target);
    } else {
      this.enclose(boundsOf(world, run instanceof StageRun ? run.stage.systems : world.objects));
    }
    this.orbit.update();
    this.followed = undefined;
  }

  /** Moves by as much as the thing of this name has moved since the last call. */
  follow(name: string, world: World, alpha: number): void {
    const place = placeOf(world, name, alpha);
    if (!place || !Number.isFinite(place.lengthSq())) return;
    const moved = place.clone().sub(this.followed ?? place);
    this.lens.position.add(moved);
    this.target.add(moved);
    this.followed = place;
  }

  /** Suits the lens to a view's shape and to the distance of the target. */
  fit(aspect: number): void {
    const { lens, distance } = this;
    Object.assign(lens, {
      aspect,
      zoom: Math.min(1, aspect / this.leastAspect),
      near: distance / 50,
      far: 60 + 40 * distance,
    });
    lens.updateProjectionMatrix();
    lens.updateMatrixWorld();
  }

  private enclose(bounds: Box3): void {
    const { lens } = this;
    const { min, max } = bounds.expandByScalar(0.005);
    const center = bounds.getCenter(this.target);
    const back = FROM_THE_FRONT.clone().applyQuaternion(this.upright);
    lens.position.addVectors(center, back);
    lens.lookAt(center);
    const toLens = lens.quaternion.clone().invert();
    const corners = [min.x, max.x]
      .flatMap((x) => [min.y, max.y].flatMap((y) => [min.z, max.z].map((z) => new Vector3(x, y, z))))
      .map((corner) => corner.sub(center).applyQuaternion(toLens));
    const distance = Math.max(
      ...corners.map(({ x, y, z }) => z + Math.max(x / USUAL_ASPECT, y, -x / USUAL_ASPECT, -y) / FRAMED_SLOPE),
    );
    this.leastAspect = Math.max(...corners.map(({ x, z }) => Math.abs(x) / (distance - z))) / FRAMED_SLOPE;
    lens.position.copy(center).addScaledVector(back, distance);
  }
}
