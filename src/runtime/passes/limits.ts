// Pass 5: keeps each node's rotation within its joint limit.

import { clampRotation, PACKED_LIMIT, packLimit } from "../../math/joint-limit.js";
import type { NodeEdits } from "../node-edits.js";

export class LimitPass {
  private limited = 0;
  /** The packed limits, and which nodes have one. They are made with the first limit. */
  private table: { limits: Float64Array; isLimited: Uint8Array } | null = null;

  constructor(private readonly nodeCount: number) {}

  get isEmpty(): boolean {
    return this.limited === 0;
  }

  setNode(node: number, { limit, rest }: NodeEdits): void {
    if (limit === null && this.table === null) return;
    const { limits, isLimited } = (this.table ??= {
      limits: new Float64Array(PACKED_LIMIT * this.nodeCount),
      isLimited: new Uint8Array(this.nodeCount),
    });
    this.limited += Number(limit !== null) - isLimited[node];
    isLimited[node] = Number(limit !== null);
    if (limit) limits.set(packLimit(limit, rest.rotation), PACKED_LIMIT * node);
  }

  apply(nodes: Int32Array, count: number, placements: Float64Array): void {
    const { limits, isLimited } = this.table!;
    for (let i = 0; i < count; i++) {
      const node = nodes[i] & 0xffffff;
      if (isLimited[node] === 1) clampRotation(placements, 10 * node + 3, limits, PACKED_LIMIT * node);
    }
  }
}
