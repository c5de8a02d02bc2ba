import { type AnyObject, BodyFlag, rotateTensorInto, STATE, tensor, type Vec3, vec3, type World } from "@trunnion/core";

/** What the dynamic bodies of a world, and its objects made of points, hold in all. */
export interface Totals {
  /** Kinetic, and the potential of gravity, springs and attractors (J). The strain of objects made of points is left out. */
  readonly energy: number;
  readonly momentum: Vec3;
  /** About the origin. */
  readonly angularMomentum: Vec3;
}

interface Attractor {
  readonly position: Vec3;
  readonly strength: number;
  readonly radius: number;
}

/** For each kilogram. Within its radius an attractor pulls like a spring. */
function potentialOf({ position, strength, radius }: Attractor, point: Vec3): number {
  const r = vec3.length(vec3.sub(point, position));
  return r >= radius ? -strength / r : (strength * ((r * r) / (radius * radius) - 3)) / (2 * radius);
}

/** One that is confined to a region has no potential. */
const isAttractor = (object: AnyObject): boolean =>
  object.type === "field" && object.kind === "attractor" && !object.region;

function springEnergy({ type, stiffness, extension }: AnyObject): number {
  return type === "spring" ? (Number(stiffness) * Number(extension) * Number(extension)) / 2 : 0;
}

/** What the handle of an object made of points has. */
interface Points {
  readonly masses?: ArrayLike<number>;
  readonly positions: Float64Array;
  readonly velocities: Float64Array;
  readonly gravityScale?: number;
}

/** Adds up the energy and the momenta of a world. */
export function totalsOf(world: World): Totals {
  const attractors = world.objects
    .filter(isAttractor)
    .map(({ position, strength, radius }) => ({ position, strength, radius }) as Attractor);
  let energy = world.objects.reduce((sum, object) => sum + springEnergy(object), 0);
  let momentum: Vec3 = [0, 0, 0];
  let angularMomentum: Vec3 = [0, 0, 0];
  const { bodies, settings } = world.service(STATE);
  const { flags, mass, inertia, rotation, center, velocity, gravityScale } = bodies.columns;
  const addMass = (m: number, x: Vec3, v: Vec3, weight: number): void => {
    let potential = -weight * vec3.dot(settings.gravity, x);
    for (const attractor of attractors) potential += potentialOf(attractor, x);
    energy += m * (potential + vec3.dot(v, v) / 2);
    momentum = vec3.addScaled(momentum, v, m);
    angularMomentum = vec3.addScaled(angularMomentum, vec3.cross(x, v), m);
  };
  const I = new Float64Array(6);
  for (let body = 0; body < bodies.count; body++) {
    if (!(flags[body] & BodyFlag.dynamic)) continue;
    const [x, v, w] = [vec3.read(center, 3 * body), vec3.read(velocity, 6 * body), vec3.read(velocity, 6 * body + 3)];
    rotateTensorInto(inertia, 6 * body, rotation, 4 * body, I, 0);
    const spin = tensor.apply(I, w);
    addMass(mass[body], x, v, gravityScale[body]);
    energy += vec3.dot(w, spin) / 2;
    angularMomentum = vec3.add(angularMomentum, spin);
  }
  for (const object of world.objects as unknown as Points[]) {
    const { masses } = object;
    if (!masses) continue;
    const { positions, velocities, gravityScale: weight = 1 } = object;
    for (let point = 0; point < masses.length; point++) {
      addMass(masses[point], vec3.read(positions, 3 * point), vec3.read(velocities, 3 * point), weight);
    }
  }
  return { energy, momentum, angularMomentum };
}

/** The energy of {@link totalsOf}. */
export const energyOf = (world: World): number => totalsOf(world).energy;
