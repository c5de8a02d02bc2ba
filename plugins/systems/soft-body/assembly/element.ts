// What the forces and the plastic flow both need of four tetrahedra at once.
import { splat } from "@trunnion/simd/lanes";
import { temporary } from "@trunnion/simd/temporaries";
import { Sym3 } from "@trunnion/simd/wide-matrices";
import { Records } from "@trunnion/simd/wide-records";
import { Vec3, vec3 } from "@trunnion/simd/wide-vectors";
import { elements } from "layout";

/**
 * Where the vectors of one corner of each tetrahedron are, in a column that starts at `column`. `corners` is the
 * address of a row's `offsets`.
 */
/* @inline */ export function cornerIn(column: usize, corners: usize, corner: usize): Records {
  const offsets = changetype<Records>(corners + corner * offsetof<Records>());
  const records = temporary<Records>();
  records.first = column + offsets.first;
  records.second = column + offsets.second;
  records.third = column + offsets.third;
  records.fourth = column + offsets.fourth;
  return records;
}

/* @inline */ export function gather(column: usize, corners: usize, corner: usize): Vec3 {
  const vector = temporary<Vec3>();
  cornerIn(column, corners, corner).gather(0, vector);
  return vector;
}

/* @inline */ export function metricOf(row: i32): Sym3 {
  return changetype<Sym3>(elements.metricAt(row));
}

/* @inline */ export function symmetric(xx: v128, yy: v128, zz: v128, xy: v128, xz: v128, yz: v128): Sym3 {
  const matrix = temporary<Sym3>();
  matrix.set(xx, yy, zz, xy, xz, yz);
  return matrix;
}

/** The dot products of three edges. */
/* @inline */ export function gram(a: Vec3, b: Vec3, c: Vec3): Sym3 {
  return symmetric(a.dot(a), b.dot(b), c.dot(c), a.dot(b), a.dot(c), b.dot(c));
}

/* @inline */ export function columnX(m: Sym3): Vec3 {
  return vec3(m.xx, m.xy, m.xz);
}

/* @inline */ export function columnY(m: Sym3): Vec3 {
  return vec3(m.xy, m.yy, m.yz);
}

/* @inline */ export function columnZ(m: Sym3): Vec3 {
  return vec3(m.xz, m.yz, m.zz);
}

/* @inline */ export function adjugate(m: Sym3): Sym3 {
  return symmetric(
    m.yy * m.zz - m.yz * m.yz,
    m.xx * m.zz - m.xz * m.xz,
    m.xx * m.yy - m.xy * m.xy,
    m.xz * m.yz - m.xy * m.zz,
    m.xy * m.yz - m.xz * m.yy,
    m.xy * m.xz - m.xx * m.yz,
  );
}

/* @inline */ export function scaled(m: Sym3, k: v128): Sym3 {
  return symmetric(m.xx * k, m.yy * k, m.zz * k, m.xy * k, m.xz * k, m.yz * k);
}

/** The trace of `a b`. */
/* @inline */ export function contract(a: Sym3, b: Sym3): v128 {
  return a.xx * b.xx + a.yy * b.yy + a.zz * b.zz + splat(2) * (a.xy * b.xy + a.xz * b.xz + a.yz * b.yz);
}

/** `outer inner outer`. */
/* @inline */ export function sandwich(outer: Sym3, inner: Sym3): Sym3 {
  const x = columnX(outer);
  const y = columnY(outer);
  const z = columnZ(outer);
  const innerY = inner * y;
  const innerZ = inner * z;
  return symmetric(x.dot(inner * x), y.dot(innerY), z.dot(innerZ), x.dot(innerY), x.dot(innerZ), y.dot(innerZ));
}

/** The sum of four squared gradients that add up to zero, from the dot products of three. */
/* @inline */ export function spreadOf(metric: Sym3): v128 {
  return splat(2) * (metric.trace() + metric.xy + metric.xz + metric.yz);
}
