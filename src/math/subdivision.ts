// Loop's and the modified butterfly scheme for triangles, as stencils: each new vertex is a fixed sum of old ones.

export const SCHEMES = ["loop", "butterfly"] as const;
export type Scheme = (typeof SCHEMES)[number];

/** One step of subdivision. The old vertices keep their places, and one for each edge follows. */
export interface Stencils {
  /** Where each new vertex's terms start, and where the last one's end. */
  readonly first: Uint32Array;
  readonly vertices: Uint32Array;
  readonly weights: Float64Array;
  /** The new triangles, four for each old one. */
  readonly indices: Uint32Array;
}

type Terms = [vertex: number, weight: number][];

/** A vertex's neighbours in order. An open fan runs from one boundary edge to the other. */
interface Fan {
  readonly ring: readonly number[];
  readonly isOpen: boolean;
}

export function subdivisionSteps(indices: Uint32Array, vertexCount: number, scheme: Scheme, steps: number): Stencils[] {
  const all: Stencils[] = [];
  for (let step = 0; step < steps; step++) {
    const last = all.at(-1);
    all.push(oneStep(last?.indices ?? indices, last ? last.first.length - 1 : vertexCount, scheme));
  }
  return all;
}

/** `values` has `width` numbers a vertex. */
export function applyStencils(
  { first, vertices, weights }: Stencils,
  values: Float32Array,
  width: number,
  out: Float32Array = new Float32Array(width * (first.length - 1)),
): Float32Array {
  for (let vertex = 0; vertex < first.length - 1; vertex++) {
    for (let part = 0; part < width; part++) {
      let sum = 0;
      for (let term = first[vertex]; term < first[vertex + 1]; term++)
        sum += weights[term] * values[width * vertices[term] + part];
      out[width * vertex + part] = sum;
    }
  }
  return out;
}

/** Each edge of some triangles once, as two vertices. */
export function edgesOf(indices: Uint32Array): Uint32Array {
  const edges = new Map<number, number[]>();
  indices.forEach((a, corner) => {
    const b = indices[corner % 3 === 2 ? corner - 2 : corner + 1];
    edges.set(edgeKey(a, b), [a, b]);
  });
  return Uint32Array.from([...edges.values()].flat());
}

function edgeKey(a: number, b: number): number {
  return Math.min(a, b) * 2 ** 26 + Math.max(a, b);
}

function oneStep(indices: Uint32Array, vertexCount: number, scheme: Scheme): Stencils {
  // For each vertex and neighbour, the third corners of the triangles on that edge.
  const around = Array.from({ length: vertexCount }, () => new Map<number, number[]>());
  const middles = new Map<number, number>();
  const edges: [number, number][] = [];
  const finer = new Uint32Array(4 * indices.length);
  for (let i = 0; i < indices.length; i += 3) {
    const [a, b, c] = indices.subarray(i, i + 3);
    const [ab, bc, ca] = [
      [a, b, c],
      [b, c, a],
      [c, a, b],
    ].map(([from, to, third]) => {
      if (!middles.has(edgeKey(from, to))) {
        middles.set(edgeKey(from, to), vertexCount + edges.push([from, to]) - 1);
        const thirds: number[] = [];
        around[from].set(to, thirds);
        around[to].set(from, thirds);
      }
      around[from].get(to)!.push(third);
      return middles.get(edgeKey(from, to))!;
    });
    finer.set([a, ab, ca, ab, b, bc, ca, bc, c, ab, bc, ca], 4 * i);
  }

  const fans = around.map(fanOf);
  const first = new Uint32Array(vertexCount + edges.length + 1);
  const [vertices, weights]: number[][] = [[], []];
  for (let row = 0; row < first.length - 1; row++) {
    const [a, b] = edges[row - vertexCount] ?? [row];
    const terms: Terms =
      row < vertexCount
        ? scheme === "loop"
          ? loopVertex(a, fans[a])
          : [[a, 1]]
        : scheme === "loop"
          ? loopEdge(a, b, around[a].get(b)!)
          : butterflyEdge(a, b, fans[a], fans[b]);
    for (const [vertex, weight] of terms) first[row + 1] = (vertices.push(vertex), weights.push(weight));
  }
  return { first, vertices: Uint32Array.from(vertices), weights: Float64Array.from(weights), indices: finer };
}

/** Null where the triangles do not form one fan. Such a vertex stays where it is. */
function fanOf(around: ReadonlyMap<number, readonly number[]>): Fan | null {
  const neighbours = [...around.keys()];
  const ends = neighbours.filter((neighbour) => around.get(neighbour)!.length === 1);
  if (neighbours.length < 2 || ends.length > 2 || [...around.values()].some(({ length }) => length > 2)) return null;
  const ring = new Set([ends[0] ?? neighbours[0]]);
  for (const neighbour of ring) {
    const next = around.get(neighbour)!.find((third) => !ring.has(third));
    if (next !== undefined && around.has(next)) ring.add(next);
  }
  const isOpen = ends.length > 0;
  return ring.size === neighbours.length && (isOpen || ring.size > 2) ? { ring: [...ring], isOpen } : null;
}

function loopVertex(vertex: number, fan: Fan | null): Terms {
  if (!fan) return [[vertex, 1]];
  const { ring, isOpen } = fan;
  const pull = isOpen ? 1 / 4 : 5 / 8 - (3 / 8 + Math.cos((2 * Math.PI) / ring.length) / 4) ** 2;
  const pulling = isOpen ? [ring[0], ring.at(-1)!] : ring;
  return [[vertex, 1 - pull], ...pulling.map((other): Terms[0] => [other, pull / pulling.length])];
}

function loopEdge(a: number, b: number, thirds: readonly number[]): Terms {
  return thirds.length === 2
    ? [
        [a, 3 / 8],
        [b, 3 / 8],
        [thirds[0], 1 / 8],
        [thirds[1], 1 / 8],
      ]
    : [
        [a, 1 / 2],
        [b, 1 / 2],
      ];
}

/**
 * Zorin, Schröder and Sweldens's rules: an end that is not regular gives the stencil, and two of a kind give their
 * mean, which for two regular ends is the eight-point butterfly. A boundary is the four-point curve through its own
 * vertices.
 */
function butterflyEdge(a: number, b: number, fanA: Fan | null, fanB: Fan | null): Terms {
  if (!fanA || !fanB)
    return [
      [a, 1 / 2],
      [b, 1 / 2],
    ];
  const beyond = ({ ring }: Fan, other: number): number => (ring[0] === other ? ring.at(-1)! : ring[0]);
  if (fanA.isOpen && (fanA.ring[0] === b || fanA.ring.at(-1) === b))
    return [
      [a, 9 / 16],
      [b, 9 / 16],
      [beyond(fanA, b), -1 / 16],
      [beyond(fanB, a), -1 / 16],
    ];
  const isRegular = ({ ring, isOpen }: Fan): boolean => ring.length === (isOpen ? 4 : 6);
  const ends = [
    { vertex: a, other: b, fan: fanA },
    { vertex: b, other: a, fan: fanB },
  ];
  const deciding = isRegular(fanA) === isRegular(fanB) ? ends : ends.filter(({ fan }) => !isRegular(fan));
  return deciding.flatMap(({ vertex, other, fan }) => {
    const weights = (fan.isOpen ? boundaryWeights : interiorWeights)(fan.ring.length, fan.ring.indexOf(other));
    const terms: Terms = [
      [vertex, 1 - weights.reduce((sum, weight) => sum + weight)],
      ...fan.ring.map((neighbour, i): Terms[0] => [neighbour, weights[i]]),
    ];
    return terms.map(([term, weight]): Terms[0] => [term, weight / deciding.length]);
  });
}

/** For the ring of a vertex, of which the one at `place` is the edge's other end. */
function interiorWeights(valence: number, place: number): number[] {
  return Array.from({ length: valence }, (_, i) => {
    const steps = (i - place + valence) % valence;
    const angle = (2 * Math.PI * steps) / valence;
    if (valence === 3) return steps === 0 ? 5 / 12 : -1 / 12;
    if (valence === 6) return [1 / 4, 1 / 8, -1 / 8, 0, -1 / 8, 1 / 8][steps];
    if (valence === 4) return [3 / 8, 0, -1 / 8, 0][steps];
    return (1 / 4 + Math.cos(angle) + Math.cos(2 * angle) / 2) / valence;
  });
}

/**
 * The same for an open fan. Its first two waves shrink by a half and a quarter, as they do round an interior vertex.
 */
function boundaryWeights(size: number, place: number): number[] {
  const sectors = size - 1;
  const angle = Math.PI / sectors;
  const wave = (i: number, frequency: number): number =>
    Math.sin(frequency * angle * i) * Math.sin(frequency * angle * place);
  const weights = Array.from({ length: size }, (_, i) => (wave(i, 1) + wave(i, 2) / 2) / sectors);
  // The two boundary vertices make up the slope along the boundary.
  const slope =
    Math.cos(angle * place) / 4 - weights.reduce((sum, weight, i) => sum + weight * Math.cos(angle * i), 0) / 2;
  return weights.with(0, slope).with(sectors, -slope);
}
