import type { Primitive } from "../../model/mesh-description.js";

/** A primitive's vertices, grouped by their joints and weights, so that each blend is made once. */
export interface Influences {
  readonly groups: number;
  /** Where each group's entries start in `joints` and `weights`, and where the last one's end. */
  readonly firstInfluence: Uint32Array;
  readonly joints: Uint32Array;
  /** Each group's sum to 1, and its heaviest comes first. */
  readonly weights: Float64Array;
  /** The same for `vertices`. */
  readonly firstVertex: Uint32Array;
  readonly vertices: Uint32Array;
}

const known = new WeakMap<Primitive, Influences>();

/** A vertex with no weight follows joint 0. */
export function influencesOf(primitive: Primitive): Influences {
  if (known.has(primitive)) return known.get(primitive)!;
  const { positions, joints, weights } = primitive;
  const count = positions.length / 3;
  const width = (weights?.length ?? 0) / count;
  const groups = new Map<string, { shares: [number, number][]; vertices: number[] }>();
  for (let vertex = 0; vertex < count; vertex++) {
    const shares: [number, number][] = [];
    for (let i = vertex * width; i < (vertex + 1) * width; i++)
      if (weights![i] > 0) shares.push([joints![i], weights![i]]);
    const key = shares.join();
    if (!groups.has(key))
      groups.set(key, { shares: shares.length > 0 ? shares.sort((a, b) => b[1] - a[1]) : [[0, 1]], vertices: [] });
    groups.get(key)!.vertices.push(vertex);
  }
  // Groups of a size lie together, so that the processor foresees how long each loop over them is.
  const all = [...groups.values()].sort(
    (a, b) => a.shares.length - b.shares.length || a.vertices.length - b.vertices.length,
  );
  const starts = (lengths: number[]): Uint32Array => {
    let sum = 0;
    return Uint32Array.from([0, ...lengths], (length) => (sum += length));
  };
  const normalised = all.flatMap(({ shares }) => {
    const total = shares.reduce((sum, [, weight]) => sum + weight, 0);
    return shares.map(([, weight]) => weight / total);
  });
  const influences = {
    groups: all.length,
    firstInfluence: starts(all.map(({ shares }) => shares.length)),
    joints: Uint32Array.from(all.flatMap(({ shares }) => shares.map(([joint]) => joint))),
    weights: Float64Array.from(normalised),
    firstVertex: starts(all.map(({ vertices }) => vertices.length)),
    vertices: Uint32Array.from(all.flatMap(({ vertices }) => vertices)),
  };
  known.set(primitive, influences);
  return influences;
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
