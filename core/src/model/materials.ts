import { NONE } from "../constants.js";
import { COMBINE_RULES, type SurfaceMaterial } from "../input/descriptions.js";
import type { Shape, ShapeLibrary } from "../slots/geometry.js";
import { MANIFOLD_STRIDE } from "../state/contacts.js";
import type { State } from "../state/state.js";

const GEOMETRIC = COMBINE_RULES.indexOf("geometric");
const MAXIMUM = COMBINE_RULES.indexOf("maximum");

function ruleOf(a: number, b: number, otherwise: number): number {
  if (a === NONE) return b === NONE ? otherwise : b;
  return b === NONE ? a : Math.min(a, b);
}

function combine(rule: number, a: number, b: number): number {
  switch (COMBINE_RULES[rule]) {
    case "average":
    case "weak-average":
      return (a + b) / 2;
    case "minimum":
      return Math.min(a, b);
    case "maximum":
      return Math.max(a, b);
    case "multiply":
      return a * b;
    default:
      return Math.sqrt(a * b);
  }
}

/** A triangle that names only `friction` takes that as its static friction too. */
function staticFrictionOf(state: State, collider: number, triangle: SurfaceMaterial | undefined): number {
  const { friction, staticFriction } = state.colliders.columns;
  const own = staticFriction[collider] < 0 ? friction[collider] : staticFriction[collider];
  return triangle?.staticFriction ?? triangle?.friction ?? own;
}

/** Writes a manifold's coefficients. `materialA` and `materialB` are places in the shapes' `materials`, or `NONE`. */
export function writeMaterials(
  state: State,
  library: ShapeLibrary,
  manifold: number,
  materialA: number,
  materialB: number,
): void {
  const manifolds = state.manifolds.columns;
  const { shape, combine: rules, friction, restitution, rollingFriction } = state.colliders.columns;
  const at = manifold * MANIFOLD_STRIDE;
  const a = state.contacts.columns.colliderA[manifolds.contact[at]];
  const b = state.contacts.columns.colliderB[manifolds.contact[at]];
  const shapeA = library.rows[shape[a]] as Shape;
  const shapeB = library.rows[shape[b]] as Shape;
  const ofA = materialA === NONE ? undefined : shapeA.materials[materialA];
  const ofB = materialB === NONE ? undefined : shapeB.materials[materialB];

  const rule = ruleOf(rules[2 * a], rules[2 * b], GEOMETRIC);
  manifolds.friction[at] = combine(rule, ofA?.friction ?? friction[a], ofB?.friction ?? friction[b]);
  manifolds.staticFriction[at] = combine(rule, staticFrictionOf(state, a, ofA), staticFrictionOf(state, b, ofB));
  manifolds.restitution[at] = combine(
    ruleOf(rules[2 * a + 1], rules[2 * b + 1], MAXIMUM),
    ofA?.restitution ?? restitution[a],
    ofB?.restitution ?? restitution[b],
  );
  // Of two round shapes, the smaller does the rolling.
  const radiusA = shapeA.rollingRadius;
  const radiusB = shapeB.rollingRadius;
  const radius = radiusA > 0 && radiusB > 0 ? Math.min(radiusA, radiusB) : radiusA + radiusB;
  manifolds.rollingArm[at] =
    radius * Math.max(ofA?.rollingFriction ?? rollingFriction[a], ofB?.rollingFriction ?? rollingFriction[b]);
}
