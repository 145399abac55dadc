/** How many items of an ascending list have a key of at most `limit`. */
export function countUpTo<T>(sorted: ArrayLike<T>, limit: number, keyOf: (item: T) => number): number {
  let low = 0;
  for (let high = sorted.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (keyOf(sorted[middle]) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
