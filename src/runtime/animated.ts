import { placesOfOnes } from "../math/flags.js";

/** The nodes whose locals follow the time, through the clip or a layer. */
export interface Animated {
  readonly flags: Uint8Array;
  readonly nodes: Int32Array;
  /** Those with no animated ancestor. */
  readonly roots: Int32Array;
  /** Flags the nodes whose worlds follow the time: those at or below an animated one. */
  readonly moved: Uint8Array;
  readonly movedCount: number;
}

export function animatedFrom(flags: Uint8Array, subtreeEnds: Int32Array): Animated {
  const nodes = placesOfOnes(flags);
  const moved = new Uint8Array(flags.length);
  const roots = [];
  let movedCount = 0;
  for (const node of nodes) {
    if (moved[node] === 1) continue;
    roots.push(node);
    moved.fill(1, node, subtreeEnds[node]);
    movedCount += subtreeEnds[node] - node;
  }
  return { flags, nodes, roots: new Int32Array(roots), moved, movedCount };
}
