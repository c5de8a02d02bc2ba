import { type AnyObject, BodyFlag, rotateTensorInto, STATE, tensor, type Vec3, vec3, type World } from "@trunnion/core";

/** What the dynamic bodies of a world hold in all. */
export interface Totals {
  /** Kinetic, and the potential of gravity, springs and attractors (J). Objects made of points are left out. */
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
  const I = new Float64Array(6);
  for (let body = 0; body < bodies.count; body++) {
    if (!(flags[body] & BodyFlag.dynamic)) continue;
    const [x, v, w] = [vec3.read(center, 3 * body), vec3.read(velocity, 6 * body), vec3.read(velocity, 6 * body + 3)];
    rotateTensorInto(inertia, 6 * body, rotation, 4 * body, I, 0);
    const spin = tensor.apply(I, w);
    let potential = -gravityScale[body] * vec3.dot(settings.gravity, x);
    for (const attractor of attractors) potential += potentialOf(attractor, x);
    energy += mass[body] * (potential + vec3.dot(v, v) / 2) + vec3.dot(w, spin) / 2;
    momentum = vec3.addScaled(momentum, v, mass[body]);
    angularMomentum = vec3.addScaled(vec3.add(angularMomentum, spin), vec3.cross(x, v), mass[body]);
  }
  return { energy, momentum, angularMomentum };
}

/** The energy of {@link totalsOf}. */
export const energyOf = (world: World): number => totalsOf(world).energy;
