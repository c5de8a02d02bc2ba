import { buckets } from "layout";

/**
 * A counting sort of `count` keys below `range`, which keeps the order of equal ones. It writes their places in order to
 * `sorted`, and leaves in `buckets` where the run of each key ends.
 */
export function sortByKey(keys: usize, sorted: usize, count: i32, range: i32): void {
  memory.fill(buckets.endAt(0), 0, (range + 1) * sizeof<i32>());
  for (let i = 0; i < count; i++) {
    const next = load<i32>(keys + i * sizeof<i32>()) + 1;
    buckets.setEnd(next, buckets.end(next) + 1);
  }
  for (let key = 1, sum = 0; key < range; key++) {
    sum += buckets.end(key);
    buckets.setEnd(key, sum);
  }
  for (let i = 0; i < count; i++) {
    const key = load<i32>(keys + i * sizeof<i32>());
    const place = buckets.end(key);
    store<i32>(sorted + place * sizeof<i32>(), i);
    buckets.setEnd(key, place + 1);
  }
}
