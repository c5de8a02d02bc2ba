import { firstFour, makeFour } from "@trunnion/particles/fours";
import { splat } from "@trunnion/simd/lanes";
import { drops, fours, job, neighbourhoods, work } from "layout";

/** Takes the lists of neighbours into `fours`, for some places of `neighbourhoods.order`. */
export function listFours(begin: i32, end: i32): void {
  for (let place = begin; place < end; place++) {
    const point = neighbourhoods.order(place);
    const last = neighbourhoods.end(point);
    let row = neighbourhoods.first(point);
    // The further row for each place leaves room for the four of a point that is alone.
    let four = firstFour(place) + place;
    drops.setFours(point, 0, four);
    do {
      v128.store(fours.offsetsAt(four++), makeFour(row, last, work.count()));
      row += 4;
    } while (row < last);
    drops.setFours(point, 1, four);
  }
}

export function place(begin: i32, end: i32): void {
  const perSpacing = splat(1 / job.spacing(0));
  let point = begin;
  do {
    v128.store(drops.placeAt(point), v128.load(work.positionAt(point)) * perSpacing);
  } while (++point < end);
}
