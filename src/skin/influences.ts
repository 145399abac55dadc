import type { Primitive } from "../description/mesh-description.js";
import { memoised } from "../math/memoised.js";

/** A primitive's vertices, grouped by their joints and weights, so that each blend is made once. */
export interface Influences {
  readonly groups: number;
  /** Where each group's entries start in `joints` and `weights`, and where the last one's end. */
  readonly firstInfluence: Uint32Array;
  readonly joints: Uint32Array;
  /** Each group's sum to 1, and its heaviest comes first. */
  readonly weights: Float32Array;
  /** The same for `vertices`. */
  readonly firstVertex: Uint32Array;
  readonly vertices: Uint32Array;
}

/** A vertex with no weight follows joint 0. */
export const influencesOf = /* @__PURE__ */ memoised((primitive: Primitive): Influences => {
  const { positions, joints = [], weights = [] } = primitive;
  const count = positions.length / 3;
  const width = weights.length / count;
  const { leads, groupOf } = groupAlike(count, width, joints, weights);
  /** Where a group's weights are, the heaviest first. */
  const sharesOf = (group: number): number[] => {
    const places = [];
    for (let i = leads[group] * width; i < (leads[group] + 1) * width; i++) if (weights[i] > 0) places.push(i);
    return places.sort((a, b) => weights[b] - weights[a]);
  };
  const shareCounts = leads.map((_, group) => sharesOf(group).length || 1);
  const sizes = new Uint32Array(leads.length);
  for (const group of groupOf) sizes[group]++;
  // Groups of a size lie together, so that the processor foresees how long each loop over them is.
  const order = [...leads.keys()].sort((a, b) => shareCounts[a] - shareCounts[b] || sizes[a] - sizes[b]);

  const total = shareCounts.reduce((sum, own) => sum + own, 0);
  const influences = {
    groups: order.length,
    firstInfluence: new Uint32Array(order.length + 1),
    joints: new Uint32Array(total),
    weights: new Float32Array(total).fill(1),
    firstVertex: new Uint32Array(order.length + 1),
    vertices: new Uint32Array(count),
  };
  const { firstInfluence, firstVertex } = influences;
  const nextVertex = new Uint32Array(order.length);
  order.forEach((group, place) => {
    firstInfluence[place + 1] = firstInfluence[place] + shareCounts[group];
    firstVertex[place + 1] = (nextVertex[group] = firstVertex[place]) + sizes[group];
    const shares = sharesOf(group);
    const sum = shares.reduce((sum, i) => sum + weights[i], 0);
    shares.forEach((i, rank) => {
      influences.joints[firstInfluence[place] + rank] = joints[i];
      influences.weights[firstInfluence[place] + rank] = weights[i] / sum;
    });
  });
  groupOf.forEach((group, vertex) => (influences.vertices[nextVertex[group]++] = vertex));
  return influences;
});

/** Each group's first vertex, and each vertex's group. Where hashes collide, a group is only split in two. */
function groupAlike(
  count: number,
  width: number,
  joints: ArrayLike<number>,
  weights: ArrayLike<number>,
): { leads: number[]; groupOf: Uint32Array } {
  const [leads, groupOf, byHash] = [[] as number[], new Uint32Array(count), new Map<number, number>()];
  for (let vertex = 0, at = 0; vertex < count; vertex++, at += width) {
    let hash = 0;
    for (let i = at; i < at + width; i++)
      if (weights[i] > 0) hash = Math.imul(hash + joints[i], 0x9e3779b1) ^ (weights[i] * 2 ** 30);
    let group = byHash.get(hash);
    for (let i = 0; i < width && group !== undefined; i++) {
      const [own, lead] = [at + i, leads[group] * width + i];
      if (weights[own] !== weights[lead] || (weights[own] > 0 && joints[own] !== joints[lead])) group = undefined;
    }
    if (group === undefined) byHash.set(hash, (group = leads.push(vertex) - 1));
    groupOf[vertex] = group;
  }
  return { leads, groupOf };
}

/** The joint that weighs most on each vertex. */
export function heaviestJoints(primitive: Primitive): Uint32Array {
  const { groups, firstInfluence, joints, firstVertex, vertices } = influencesOf(primitive);
  const heaviest = new Uint32Array(vertices.length);
  for (let group = 0; group < groups; group++)
    for (let i = firstVertex[group]; i < firstVertex[group + 1]; i++)
      heaviest[vertices[i]] = joints[firstInfluence[group]];
  return heaviest;
}
