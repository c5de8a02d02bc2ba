// Stable Neo-Hookean elasticity (Smith, de Goes and Kim 2018), with Kelvin-Voigt viscosity. For F = Ds Dm⁻¹ and
// J = det F, the energy of a unit of volume is μ (|F|² - 3) / 2 - μ (J - 1) + (λ + μ) (J - 1)² / 2.
// F itself is never formed: |F|² is tr(B Dsᵀ Ds), so the forces are sums of the edges and of their cross products.
import { max4, min4, splat } from "@trunnion/simd/lanes";
import { resetTemporaries } from "@trunnion/simd/temporaries";
import { zero4 } from "@trunnion/simd/wide-numbers";
import { Records } from "@trunnion/simd/wide-records";
import { Vec3 } from "@trunnion/simd/wide-vectors";
import { greatest, xOf } from "@trunnion/simd/xyz";
import { elements, extras, members, temporaries, work } from "layout";
import { contract, cornerIn, gather, gram, metricOf, sandwich, spreadOf, symmetric } from "./element";

/**
 * That energy alone gives way for good under a pressure of about 2 μ. A further pressure of this many μ times (1 - J)³
 * holds it up, and leaves small strains as they are.
 */
/* @inline */ const CRUSH: f32 = 16;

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
  const bulk = splat(members.bulk(member));
  const shearViscosity = splat(members.shearViscosity(member));
  const bulkViscosity = splat(members.bulkViscosity(member));
  const rounding = splat(members.rounding(member));
  const one = splat(1);
  let stiffest = splat(members.stiffest(member));
  let thickest = splat(members.thickest(member));
  let stressed = zero4();
  for (let row = members.firstElement(member), end = members.endElement(member); row < end; row++) {
    resetTemporaries(temporaries.bytesAt(0));
    const corner = gather(positions, row, 0);
    const a = gather(positions, row, 1) - corner;
    const b = gather(positions, row, 2) - corner;
    const c = gather(positions, row, 3) - corner;
    const motion = gather(velocities, row, 0);
    const da = gather(velocities, row, 1) - motion;
    const db = gather(velocities, row, 2) - motion;
    const dc = gather(velocities, row, 3) - motion;

    // The gradients of J.
    const inverse = v128.load(elements.inverseDeterminantAt(row));
    const ja = b.cross(c) * inverse;
    const jb = c.cross(a) * inverse;
    const jc = a.cross(b) * inverse;
    const growth = a.dot(ja) - one;
    const crushed = min4(max4(-growth, zero4()), one);
    const crushing = splat(CRUSH) * mu * crushed * crushed;
    const swelling = ja.dot(da) + jb.dot(db) + jc.dot(dc);
    const elasticTension = bulk * growth - mu - crushing * crushed;
    const tension = elasticTension + bulkViscosity * swelling;

    // The viscous stress follows the rate of Green's strain, in which spin has no part.
    const metric = metricOf(row);
    const lengths = gram(a, b, c);
    const viscosity = shearViscosity / max4(one, contract(metric, lengths) - splat(2));
    const rates = symmetric(
      splat(2) * a.dot(da),
      splat(2) * b.dot(db),
      splat(2) * c.dot(dc),
      a.dot(db) + b.dot(da),
      a.dot(dc) + c.dot(da),
      b.dot(dc) + c.dot(db),
    );
    const viscous = sandwich(metric, rates);
    viscous.scale(viscosity);
    const elastic = symmetric(metric.xx, metric.yy, metric.zz, metric.xy, metric.xz, metric.yz);
    elastic.scale(mu);
    const s = elastic + viscous;

    // Bounds on the element's stiffness and damping, as it is now. Semi-implicit Euler is stable while
    // h² ω² + 2 h γ < 4, and an element that would break that is weakened until it does not.
    const spread = spreadOf(metric);
    const jd = ja + jb + jc;
    const faces = ja.dot(ja) + jb.dot(jb) + jc.dot(jc) + jd.dot(jd);
    const turning = f32x4.abs(elasticTension * inverse) * f32x4.sqrt(lengths.trace());
    const stiffness = mu * spread + (bulk + splat(3) * crushing) * faces + turning;
    const share = v128.load(elements.shareAt(row));
    const squaredFrequency = share * stiffness;
    const damping = share * (splat(2) * shearViscosity * spread + bulkViscosity * faces);
    stiffest = max4(stiffest, squaredFrequency);
    thickest = max4(thickest, damping);
    const load = splat(h * h * 0.25) * squaredFrequency + splat(h * 0.5) * damping;
    const mass = (density * v128.load(elements.volumeAt(row))) / max4(one, load);

    const ga = a * s.xx + b * s.xy + c * s.xz + ja * tension;
    const gb = a * s.xy + b * s.yy + c * s.yz + jb * tension;
    const gc = a * s.xz + b * s.yz + c * s.zz + jc * tension;
    const noise = rounding * stiffness;
    stressed = v128.or(stressed, ga.dot(ga) + gb.dot(gb) + gc.dot(gc) > noise * noise);
    ga.scale(mass);
    gb.scale(mass);
    gc.scale(mass);
    subtractFrom(cornerIn(forces, row, 1), ga);
    subtractFrom(cornerIn(forces, row, 2), gb);
    subtractFrom(cornerIn(forces, row, 3), gc);
    subtractFrom(cornerIn(forces, row, 0), (ga + gb + gc) * splat(-1));
  }
  members.setStiffest(member, xOf(greatest(stiffest)));
  members.setThickest(member, xOf(greatest(thickest)));
  return v128.any_true(stressed);
}
