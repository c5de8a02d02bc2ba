// Co-rotational elasticity with the true change of volume (the "fixed corotated" energy of Stomakhin et al. 2012), and
// Kelvin-Voigt viscosity. For F = Ds Dm⁻¹ = R S and J = det F, a unit of volume holds μ |F - R|² + λ (J - 1)² / 2.
//
// Neither F nor R is formed. R is the gradient of tr S, which is the greatest root of a quartic in the invariants of F
// (Lin, Chitalu and Komura 2022). So the forces are sums of the edges, the columns of Ds, and of their cross products.
import { max4, min4, splat } from "@trunnion/simd/lanes";
import { resetTemporaries } from "@trunnion/simd/temporaries";
import { zero4 } from "@trunnion/simd/wide-numbers";
import { Records } from "@trunnion/simd/wide-records";
import { Vec3 } from "@trunnion/simd/wide-vectors";
import { greatest, xOf } from "@trunnion/simd/xyz";
import { elements, extras, members, temporaries, work } from "layout";
import { adjugate, contract, cornerIn, gather, gram, metricOf, sandwich, scaled, spreadOf, symmetric } from "./element";

/**
 * That energy alone is crushed flat by a load of about Young's modulus. A further pressure of this many μ times
 * (1 - J)³ holds it up, and leaves small strains as they are.
 */
/* @inline */ const CRUSH: f32 = 16;
/** Where a tetrahedron is a needle, or a mirror image, no one rotation is nearest. Within this of it, R fades. */
/* @inline */ const LEAST_SLOPE: f32 = 1e-3;

/** One step of Newton's method towards tr S. `squares` is |F|², and `areas` is |cof F|². */
/* @inline */ function refine(trace: v128, squares: v128, areas: v128, volume: v128): v128 {
  const pairs = (trace * trace - squares) * splat(0.5);
  const slope = max4(trace * pairs - volume, splat(LEAST_SLOPE));
  return trace - (pairs * pairs - areas - (volume + volume) * trace) / (slope + slope);
}

/* @inline */ function subtractAt(address: usize, amount: v128): void {
  v128.store(address, v128.load(address) - amount);
}

/** Lane by lane, since tetrahedra in one row share points. */
/* @inline */ function subtractFrom(points: Records, amount: Vec3): void {
  const low = v128.shuffle<f32>(amount.x, amount.y, 0, 4, 1, 5);
  const high = v128.shuffle<f32>(amount.x, amount.y, 2, 6, 3, 7);
  const z = amount.z;
  subtractAt(points.first, v128.shuffle<f32>(low, z, 0, 1, 4, 4));
  subtractAt(points.second, v128.shuffle<f32>(low, z, 2, 3, 5, 5));
  subtractAt(points.third, v128.shuffle<f32>(high, z, 0, 1, 6, 6));
  subtractAt(points.fourth, v128.shuffle<f32>(high, z, 2, 3, 7, 7));
}

/** Adds up the forces in a body, for a substep of `h`. Returns whether any is more than rounding would explain. */
export function addForces(member: i32, h: f32): bool {
  const positions = work.positionAt(members.base(member));
  const velocities = work.velocityAt(members.base(member));
  const forces = extras.forceAt(members.base(member));
  const density = splat(members.density(member));
  const mu = splat(members.mu(member));
  const lambda = splat(members.lambda(member));
  const shearViscosity = splat(members.shearViscosity(member));
  const bulkViscosity = splat(members.bulkViscosity(member));
  const rounding = splat(members.rounding(member));
  const perStiffness = splat(h * h * 0.25);
  const perDamping = splat(h * 0.5);
  const one = splat(1);
  const two = splat(2);
  let stiffest = splat(members.stiffest(member));
  let thickest = splat(members.thickest(member));
  let stressed = zero4();
  for (let row = members.firstElement(member), end = members.endElement(member); row < end; row++) {
    resetTemporaries(temporaries.bytesAt(0));
    const corners = elements.offsetsAt(row);
    const corner = gather(positions, corners, 0);
    const a = gather(positions, corners, 1) - corner;
    const b = gather(positions, corners, 2) - corner;
    const c = gather(positions, corners, 3) - corner;
    const motion = gather(velocities, corners, 0);
    const da = gather(velocities, corners, 1) - motion;
    const db = gather(velocities, corners, 2) - motion;
    const dc = gather(velocities, corners, 3) - motion;

    // The gradients of J, and the invariants.
    const inverse = v128.load(elements.inverseDeterminantAt(row));
    const ja = b.cross(c) * inverse;
    const jb = c.cross(a) * inverse;
    const jc = a.cross(b) * inverse;
    const metric = metricOf(row);
    const lengths = gram(a, b, c);
    const faces = gram(ja, jb, jc);
    const volume = a.dot(ja);
    const squares = contract(metric, lengths);
    const areas = max4(contract(adjugate(metric), faces) / (inverse * inverse), zero4());

    // The first guess is exact at rest and when flat, and is never too low.
    const pairs = f32x4.sqrt(areas + two * max4(volume, zero4()) * f32x4.sqrt(splat(3) * squares));
    const trace = refine(refine(f32x4.sqrt(squares + two * pairs), squares, areas, volume), squares, areas, volume);
    const perSlope = one / max4(trace * (trace * trace - squares) - two * volume, splat(LEAST_SLOPE) * (one + squares));

    const crushed = min4(max4(one - volume, zero4()), one);
    const crushing = splat(CRUSH) * mu * crushed * crushed;
    const tension = lambda * (volume - one) - crushing * crushed;
    const swelling = ja.dot(da) + jb.dot(db) + jc.dot(dc);

    // Bounds on the squared frequency and the rate of damping that the element now gives its corners.
    const share = v128.load(elements.shareAt(row));
    const spread = share * spreadOf(metric);
    const ofShape = two * v128.load(elements.peakAt(row)) * spread;
    const ofVolume = share * spreadOf(faces);
    const turning = share * f32x4.abs(tension * inverse) * f32x4.sqrt(lengths.trace());
    const pressureStiffness = (lambda + splat(3) * crushing) * ofVolume + turning;
    // A sliver acts with a part of its volume, and is strained wildly by its neighbours. It has no say in the substep.
    const acting = v128.load(elements.volumeAt(row));
    const isSound = f32x4.abs(acting * inverse) > splat(0.5 / 6);
    stiffest = max4(stiffest, v128.and(isSound, mu * ofShape + pressureStiffness));
    thickest = max4(thickest, v128.and(isSound, shearViscosity * ofShape + bulkViscosity * ofVolume));

    // Semi-implicit Euler is stable while (h² ω² + 2 h γ) / 4 < 1, and an element that would break that is weakened
    // until it does not. Strain stiffens only the pressure, so that gets whatever the shape leaves.
    const shapeLoad = (perStiffness * mu + perDamping * shearViscosity) * ofShape;
    const restLoad = max4(one, shapeLoad + (perStiffness * lambda + perDamping * bulkViscosity) * spread);
    const pressureLoad = perStiffness * pressureStiffness + perDamping * bulkViscosity * ofVolume;
    const mass = (density * acting) / restLoad;
    const pressing = (mass * (tension + bulkViscosity * swelling)) / max4(one, pressureLoad / (restLoad - shapeLoad));

    // The stress of shape is 2 μ (F - R), with R = ((tr² S + |F|²) F + 2 tr S cof F - 2 F Fᵀ F) / slope.
    // The viscous stress follows the rate of Green's strain, in which spin has no part. It would grow as the square of
    // the greatest stretch, so it is divided by a bound on that.
    const unevenness = f32x4.sqrt(max4(squares * squares - splat(3) * areas, zero4()));
    const viscosity = (mass * shearViscosity) / max4(one, (squares + two * unevenness) * splat(1.0 / 3));
    const elasticity = two * mu * mass;
    const turned = two * elasticity * perSlope;
    const rates = symmetric(
      two * a.dot(da),
      two * b.dot(db),
      two * c.dot(dc),
      a.dot(db) + b.dot(da),
      a.dot(dc) + c.dot(da),
      b.dot(dc) + c.dot(db),
    );
    const inner = sandwich(metric, scaled(rates, viscosity) + scaled(lengths, turned));
    const s = inner + scaled(metric, elasticity * (one - (trace * trace + squares) * perSlope));
    const across = pressing - turned * trace;

    const ga = a * s.xx + b * s.xy + c * s.xz + ja * across;
    const gb = a * s.xy + b * s.yy + c * s.yz + jb * across;
    const gc = a * s.xz + b * s.yz + c * s.zz + jc * across;
    const noise = (rounding * mass * (mu * ofShape + pressureStiffness)) / share;
    stressed = v128.or(stressed, ga.dot(ga) + gb.dot(gb) + gc.dot(gc) > noise * noise);
    subtractFrom(cornerIn(forces, corners, 1), ga);
    subtractFrom(cornerIn(forces, corners, 2), gb);
    subtractFrom(cornerIn(forces, corners, 3), gc);
    subtractFrom(cornerIn(forces, corners, 0), (ga + gb + gc) * splat(-1));
  }
  members.setStiffest(member, xOf(greatest(stiffest)));
  members.setThickest(member, xOf(greatest(thickest)));
  return v128.any_true(stressed);
}
