// Between blending and the controls: moves the node at the tail of a resized bone to its new distance.

export class BoneLengthPass {
  /** Each such node's distance from its parent. */
  private readonly distances = new Map<number, number>();

  get isEmpty(): boolean {
    return this.distances.size === 0;
  }

  setNode(node: number, distance: number | null): void {
    if (distance === null) this.distances.delete(node);
    else this.distances.set(node, distance);
  }

  /** A node that lies on its parent has no direction to move in, and stays there. */
  apply(nodes: Int32Array, count: number, placements: Float64Array): void {
    for (let i = 0; i < count; i++) {
      const distance = this.distances.get(nodes[i]);
      if (distance === undefined) continue;
      const at = 10 * nodes[i];
      const own = Math.hypot(placements[at], placements[at + 1], placements[at + 2]);
      for (let j = at; j < at + 3 && own > 0; j++) placements[j] = (placements[j] / own) * distance;
    }
  }
}
