// Finds the working points within a radius of each. Cells of that size are numbered row by row, modulo the number of
// buckets, so three cells side by side are one run of the sorted points, which is tested four at a time.
import { max4, min4, splat } from "@trunnion/simd/lanes";
import { firstLanes, xxxx, yyyy, zzzz } from "@trunnion/simd/xyz";
import { buckets, job, neighbourhoods, neighbours, Stop, work } from "layout";

let rowStride: i32 = 0;
let layerStride: i32 = 0;

/** Sorts the points by cell. The number of `buckets` in use is a power of two of at least 64, plus one. */
export function sortPoints(radius: f32): void {
  const count = work.count();
  const size = buckets.count() - 1;
  let least = splat(Infinity);
  let greatest = splat(-Infinity);
  for (let point = 0; point < count; point++) {
    least = min4(least, v128.load(work.positionAt(point)));
    greatest = max4(greatest, v128.load(work.positionAt(point)));
  }
  const scale = splat(1 / radius);
  const cells = i32x4.trunc_sat_f32x4_s(min4((greatest - least) * scale, splat(1e6)));
  // These bounds keep the nine runs round a cell apart, so that no neighbour is found twice.
  rowStride = min(i32x4.extract_lane(cells, 0) + 3, size / 9);
  layerStride = rowStride * min(i32x4.extract_lane(cells, 1) + 3, size / (3 * rowStride));
  memory.fill(buckets.startAt(0), 0, <usize>(size + 1) * sizeof<i32>());
  for (let point = 0; point < count; point++) {
    const cell = i32x4.trunc_sat_f32x4_s((v128.load(work.positionAt(point)) - least) * scale);
    const rows = i32x4.extract_lane(cell, 1) * rowStride + i32x4.extract_lane(cell, 2) * layerStride;
    const bucket = (i32x4.extract_lane(cell, 0) + rows) & (size - 1);
    neighbourhoods.setBucket(point, bucket);
    buckets.setStart(bucket, buckets.start(bucket) + 1);
  }
  for (let bucket = 1; bucket <= size; bucket++) {
    buckets.setStart(bucket, buckets.start(bucket) + buckets.start(bucket - 1));
  }
  for (let point = count - 1; point >= 0; point--) {
    const bucket = neighbourhoods.bucket(point);
    const place = buckets.start(bucket) - 1;
    buckets.setStart(bucket, place);
    neighbourhoods.setOrder(place, point);
    neighbourhoods.setX(place, work.position(point, 0));
    neighbourhoods.setY(place, work.position(point, 1));
    neighbourhoods.setZ(place, work.position(point, 2));
  }
}

/** Lists those of the sorted places [begin, end) that are near `p`, but for `self`. Returns the list's new length. */
/* @inline */ function scan(begin: i32, end: i32, self: i32, p: v128, limit: v128, listed: i32, most: i32): i32 {
  let length = listed;
  for (let place = begin; place < end && length < most; place += 4) {
    const x = v128.load(neighbourhoods.xAt(place)) - xxxx(p);
    const y = v128.load(neighbourhoods.yAt(place)) - yyyy(p);
    const z = v128.load(neighbourhoods.zAt(place)) - zzzz(p);
    const others = v128.load(neighbourhoods.orderAt(place));
    const wanted = v128.and(firstLanes(end - place), i32x4.ne(others, i32x4.splat(self)));
    const found = i32x4.bitmask(v128.and(wanted, x * x + y * y + z * z < limit));
    // Every lane is written and only those found are kept, which spares four branches that cannot be foretold.
    v128.store32_lane(neighbours.pointAt(length), others, 0);
    v128.store32_lane(neighbours.pointAt(length + (found & 1)), others, 1);
    v128.store32_lane(neighbours.pointAt(length + popcnt(found & 3)), others, 2);
    v128.store32_lane(neighbours.pointAt(length + popcnt(found & 7)), others, 3);
    length += popcnt(found);
  }
  return min(length, most);
}

/** Lists up to `most` neighbours of each point from the sorted place `job.resume` on. Returns a `Stop`. */
export function listNeighbours(radius: f32, most: i32, once: bool): i32 {
  const size = buckets.count() - 1;
  const limit = splat(radius * radius);
  let length = neighbours.count();
  for (let place = job.resume(0), count = work.count(); place < count; place++) {
    const full = length + most;
    if (full + 4 > neighbours.capacity()) {
      job.setResume(0, place);
      neighbours.setCount(length);
      return Stop.full;
    }
    const point = neighbourhoods.order(place);
    const position = v128.load(work.positionAt(point));
    const corner = neighbourhoods.bucket(point) - 1 - rowStride - layerStride;
    const least = once ? place + 1 : 0;
    neighbourhoods.setFirst(point, length);
    for (let layer = 0; layer < 3; layer++) {
      for (let row = 0; row < 3; row++) {
        const bucket = (corner + row * rowStride + layer * layerStride) & (size - 1);
        const end = buckets.start(min(bucket + 3, size));
        length = scan(max(buckets.start(bucket), least), end, point, position, limit, length, full);
        if (bucket + 3 <= size) continue;
        length = scan(least, buckets.start(bucket + 3 - size), point, position, limit, length, full);
      }
    }
    neighbourhoods.setEnd(point, length);
  }
  neighbours.setCount(length);
  return Stop.done;
}
