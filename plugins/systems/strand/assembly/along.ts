// The forces along a strand. All of its lengths are solved together, as one system with three bands (Thomas's
// algorithm), so a pull reaches from end to end at once, whatever the masses.
import { splat } from "@trunnion/simd/lanes";
import { dot, length, scale, wOf, wwww, xyz } from "@trunnion/simd/xyz";
import { active, bands, links, strands, work } from "layout";

/** Every link gives by this share of what its ends alone would, or one drawn straight between pins would be singular. */
/* @inline */ const GIVE: f32 = 2e-5;

/** A solve that turns a link by more than this is repeated (rad). The strain that it leaves is half its square. */
/* @inline */ const SMALL_TURN: f32 = 0.08;
/** No solve turns a link by more than this, beyond which the straight lines that it assumes are no guide (rad). */
/* @inline */ const MOST_TURN: f32 = 0.4;
/* @inline */ const MOST_SOLVES: i32 = 12;

/** Eliminates downwards. `vector` gets each link's direction, and `value` its multiplier but for the links after it. */
function eliminate(point: i32, link: i32, count: i32, compliance: f32, squaredStep: f32): void {
  let position = v128.load(work.positionAt(point));
  let former = splat(0);
  let inverse: f32 = 0;
  let carried: f32 = 0;
  for (let i = 0; i < count; i++) {
    const next = v128.load(work.positionAt(point + i + 1));
    const offset = xyz(next - position);
    const distance = length(offset);
    const direction = distance > 1e-12 ? offset / splat(distance) : v128.load(links.directionAt(link + i));
    const rest = links.length(link + i);
    const mobility = wOf(position) + wOf(next);
    const softness = max(compliance * rest, GIVE * mobility);
    const coupling = -wOf(position) * dot(former, direction);
    const factor = coupling * inverse;
    carried = distance - rest - softness * squaredStep * links.tension(link + i) - factor * carried;
    inverse = mobility > 0 ? <f32>1 / (mobility + softness - factor * coupling) : <f32>0;
    v128.store(bands.vectorAt(i), direction);
    bands.setNear(i, factor);
    bands.setValue(i, carried * inverse);
    position = next;
    former = direction;
  }
}

/** Substitutes upwards. `shift` gets each point's move. Returns the square of the greatest turn of a link. */
function substitute(point: i32, link: i32, count: i32): f32 {
  let greatest: f32 = 0;
  let taken: f32 = 0;
  let pullAfter = splat(0);
  let shiftAfter = splat(0);
  let directionAfter = splat(0);
  for (let i = count - 1; i >= -1; i--) {
    let pull = splat(0);
    let direction = splat(0);
    if (i >= 0) {
      const multiplier = bands.value(i) - taken;
      direction = v128.load(bands.vectorAt(i));
      pull = scale(direction, multiplier);
      taken = bands.near(i) * multiplier;
      bands.setValue(i, multiplier);
    }
    const shift = (pullAfter - pull) * wwww(v128.load(work.positionAt(point + i + 1)));
    v128.store(bands.shiftAt(i + 1), shift);
    if (i < count - 1) {
      const change = shiftAfter - shift;
      const along = dot(change, directionAfter);
      const across = dot(change, change) - along * along;
      const rest = links.length(link + i + 1);
      if (across > greatest * rest * rest) greatest = across / (rest * rest);
    }
    pullAfter = pull;
    shiftAfter = shift;
    directionAfter = direction;
  }
  return greatest;
}

/** Takes `share` of the solution. Returns the strand's tautness. */
function apply(point: i32, link: i32, count: i32, share: f32, squaredStep: f32): f32 {
  const toTension = share / squaredStep;
  let tautness: f32 = 0;
  for (let i = 0; i <= count; i++) {
    const position = v128.load(work.positionAt(point + i));
    v128.store(work.positionAt(point + i), position + scale(v128.load(bands.shiftAt(i)), share));
    if (i === count) break;
    const tension = links.tension(link + i) + bands.value(i) * toTension;
    links.setTension(link + i, tension);
    const rest = links.length(link + i);
    if (tension * wOf(position) > tautness * rest) tautness = (tension * wOf(position)) / rest;
  }
  return tautness;
}

/** Gives the links their lengths. If `taut`, the last tensions have already acted, as springs of no length. */
export function project(row: i32, h: f32, taut: bool): void {
  const strand = active.strand(row);
  const point = active.point(row);
  const link = active.link(row);
  const count = strands.size(strand) - 1;
  for (let i = 0; i < count; i++) {
    let tension: f32 = 0;
    if (taut && links.tension(link + i) > 0) {
      const distance = length(v128.load(work.positionAt(point + i + 1)) - v128.load(work.positionAt(point + i)));
      tension = (links.tension(link + i) * distance) / links.length(link + i);
    }
    links.setTension(link + i, tension);
  }
  for (let solve = 0; solve < MOST_SOLVES; solve++) {
    eliminate(point, link, count, active.compliance(row) / (h * h), h * h);
    const turn = sqrt(substitute(point, link, count));
    strands.setTautness(strand, apply(point, link, count, turn > MOST_TURN ? MOST_TURN / turn : <f32>1, h * h));
    if (turn <= SMALL_TURN) return;
  }
}
