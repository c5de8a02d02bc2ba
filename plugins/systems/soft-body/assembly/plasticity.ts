// Perfect plasticity with von Mises's criterion, by radial return on the elastic strain b = Ds B Dsᵀ (Simo 1992).
import { choose, splat } from "@trunnion/simd/lanes";
import { resetTemporaries } from "@trunnion/simd/temporaries";
import { elements, members, temporaries, work } from "layout";
import { adjugate, contract, gather, gram, metricOf, sandwich, spreadOf } from "./element";

/** Flow stops where it would make a tetrahedron this many times as stiff for its mass as it was built. */
/* @inline */ const MOST_STIFFENING: f32 = 8;
/** Below this share of its volume a tetrahedron has no shape to take. */
/* @inline */ const LEAST_VOLUME: f32 = 0.2;

/** Moves the shape at rest of each tetrahedron that is past its yield towards the shape that it has. */
export function flow(member: i32): void {
  const positions = work.positionAt(members.base(member));
  const limit = splat(members.yieldStrain(member));
  const one = splat(1);
  const third = splat(1.0 / 3);
  for (let row = members.firstElement(member), end = members.endElement(member); row < end; row++) {
    resetTemporaries(temporaries.bytesAt(0));
    const corners = elements.offsetsAt(row);
    const corner = gather(positions, corners, 0);
    const a = gather(positions, corners, 1) - corner;
    const b = gather(positions, corners, 2) - corner;
    const c = gather(positions, corners, 3) - corner;
    const metric = metricOf(row);
    const lengths = gram(a, b, c);
    const determinant = a.dot(b.cross(c));
    const inverse = v128.load(elements.inverseDeterminantAt(row));
    // The metric under which b would be its mean, and what B has beyond it.
    const relaxed = adjugate(lengths);
    relaxed.scale((-contract(metric, lengths) * third) / (determinant * determinant));
    const deviator = metric + relaxed;
    const strain = f32x4.sqrt(splat(1.5) * contract(deviator, sandwich(lengths, deviator)));
    const yielding = v128.and(strain > limit, determinant * inverse > splat(LEAST_VOLUME));
    if (!v128.any_true(yielding)) continue;

    deviator.scale(limit / strain - one);
    const next = metric + deviator;
    // Flow keeps the volume. Newton's method finds the cube root that restores the determinant.
    const cofactors = adjugate(next);
    const ratio = (inverse * inverse) / (next.xx * cofactors.xx + next.xy * cofactors.xy + next.xz * cofactors.xz);
    let root = f32x4.sqrt(f32x4.sqrt(ratio));
    for (let pass = 0; pass < 3; pass++) root = (root + root + ratio / (root * root)) * third;
    next.scale(root);
    const most = splat(MOST_STIFFENING) * v128.load(elements.restSpreadAt(row));
    const taken = v128.and(v128.and(yielding, root > splat(0)), spreadOf(next) < most);
    metric.set(
      choose(taken, next.xx, metric.xx),
      choose(taken, next.yy, metric.yy),
      choose(taken, next.zz, metric.zz),
      choose(taken, next.xy, metric.xy),
      choose(taken, next.xz, metric.xz),
      choose(taken, next.yz, metric.yz),
    );
  }
}
