/** The least corner of a box, and the greatest. */
export type Box = readonly [low: readonly number[], high: readonly number[]];

/**
 * The pairs of boxes that meet, each with the earlier one first. It sweeps along the axis on which they spread most.
 */
export function meetingPairs(boxes: readonly Box[]): [number, number][] {
  const spreads = (boxes[0]?.[0] ?? []).map((_, axis) => {
    const mean = boxes.reduce((sum, [low]) => sum + low[axis], 0) / boxes.length;
    return boxes.reduce((sum, [low]) => sum + (low[axis] - mean) ** 2, 0);
  });
  const axis = spreads.indexOf(Math.max(...spreads));
  const order = [...boxes.keys()].sort((a, b) => boxes[a][0][axis] - boxes[b][0][axis]);
  const pairs: [number, number][] = [];
  order.forEach((a, place) => {
    const [low, high] = boxes[a];
    for (let next = place + 1; next < order.length && boxes[order[next]][0][axis] <= high[axis]; next++) {
      const b = order[next];
      if (low.every((_, i) => low[i] <= boxes[b][1][i] && boxes[b][0][i] <= high[i]))
        pairs.push(a < b ? [a, b] : [b, a]);
    }
  });
  return pairs.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
}
