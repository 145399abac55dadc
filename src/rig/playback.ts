// Whole frames of a clip that is played a lot, in WebAssembly. The kernel's memory is a cache: a clip is laid out there
// once, for every rig that plays it, and each frame is copied out. See kernels/assembly/playback.ts for the layout.

import { planOf, type Group } from "../animation/clip-plan.js";
import type { KeyCursor } from "../animation/key-cursor.js";
import { PLAYBACK } from "../kernels/compiled.js";
import { FIRST_ADDRESS, lazyKernel, type Kernel } from "../kernels/kernel.js";
import type { ClipModel, Model } from "../model/model.js";
import type { Packed } from "./packed.js";

interface Passes {
  sample(from: number, to: number): void;
  makeBases(from: number, to: number): void;
  composeMatrices(from: number, to: number): void;
  composeProducts(from: number, to: number, withScales: number): void;
}

const BYTES = { group: 32, link: 20, pair: 19 * 16, matrix: 128, product: 64 };
/** A clip is laid out after plain loops have played as many frames as it has keys, so that never costs more than they did. */
const FEWEST_PLAYS = 64;

const kernelOf = /* @__PURE__ */ lazyKernel<Passes>(PLAYBACK);
const playbacks = new WeakMap<ClipModel, Playback>();
let free = FIRST_ADDRESS;
/** Grows when the memory is full, and starts again empty. */
let generation = 0;

export type PlaybackOf = typeof playbackOf;

export function playbackOf(model: Model, clip: ClipModel): Playback {
  if (!playbacks.has(clip)) playbacks.set(clip, new Playback(model, clip));
  return playbacks.get(clip)!;
}

export class Playback {
  /** How many worlds a frame computes: those at or below a node with a track. */
  moved = 0;
  private layout: Layout | null = null;
  private plays = 0;
  private playsToEarn: number;

  constructor(
    private readonly model: Model,
    private readonly clip: ClipModel,
  ) {
    const { groups, clocks } = planOf(clip);
    this.playsToEarn = groups.some(({ isCubic }) => isCubic)
      ? Infinity
      : clocks.reduce((most, { times }) => Math.max(most, times.length), FEWEST_PLAYS);
  }

  /** Returns whether it wrote the worlds. `packed` must be of a pose that nothing but the clip acts on, and has been sampled once. */
  play(cursors: readonly KeyCursor[], packed: Packed, withProducts: boolean): boolean {
    const { layout } = this;
    if (layout === null || layout.generation !== generation) {
      if (++this.plays >= this.playsToEarn) this.layOut(packed);
      return false;
    }
    const { exports, u32, f64 } = layout.kernel;
    const { clocks, groups, firstPair, pairsEnd, firstLink, linksEnd } = layout;
    for (let i = 0, at = groups; i < clocks.length; i++, at += BYTES.group) {
      const cursor = cursors[clocks[i]];
      f64[at >> 3] = cursor.fraction;
      u32[(at >> 2) + 2] = cursor.key;
    }
    exports.sample(groups, groups + BYTES.group * clocks.length);
    exports.makeBases(firstPair, pairsEnd);
    exports.composeMatrices(firstLink, linksEnd);
    packed.matrices.set(layout.matrices);
    if (withProducts) {
      exports.composeProducts(firstLink, linksEnd, layout.withScales);
      packed.products.set(layout.products);
    }
    return true;
  }

  private layOut(packed: Packed): void {
    const { nodes } = this.model;
    const plan = planOf(this.clip);
    const [isMoved, depths] = [nodes.map(() => false), nodes.map(() => 0)];
    nodes.forEach(({ parent }, node) => {
      isMoved[node] = plan.tracksOf.has(node) || isMoved[parent] === true;
      depths[node] = (depths[parent] ?? 0) + 1;
    });
    this.plays = 0;
    this.moved = isMoved.filter(Boolean).length;
    // Still nodes come first, to be computed once. Then by depth, so that no node waits for the one just before it.
    const order = [...nodes.keys()].sort((a, b) => Number(isMoved[a]) - Number(isMoved[b]) || depths[a] - depths[b]);
    const groups = plan.groups.filter(({ varying }) => varying > 0);
    // Where little moves, copying every matrix out would cost more than plain loops do.
    const kernel = 4 * this.moved >= nodes.length ? kernelOf() : null;
    this.layout = kernel && layOut(kernel, packed, order, nodes.length - this.moved, groups);
    if (!this.layout) this.playsToEarn = Infinity;
  }
}

interface Layout {
  readonly kernel: Kernel<Passes>;
  readonly generation: number;
  /** Each group's clock. */
  readonly clocks: readonly number[];
  /** 1 where the clip changes a scale. */
  readonly withScales: number;
  /** Addresses. */
  readonly groups: number;
  readonly firstPair: number;
  readonly pairsEnd: number;
  readonly firstLink: number;
  readonly linksEnd: number;
  readonly matrices: Float64Array;
  readonly products: Float64Array;
}

/** Null where it would take over half the memory. The first `still` nodes of `order` never move. */
function layOut(
  kernel: Kernel<Passes>,
  packed: Packed,
  order: number[],
  still: number,
  groups: Group[],
): Layout | null {
  const { exports, u8, u32, f64 } = kernel;
  const lanes = groups.map(lanesOf);
  const sizes = [
    BYTES.group * groups.length,
    BYTES.link * order.length,
    BYTES.pair * Math.ceil(order.length / 2),
    packed.matrices.byteLength,
    packed.products.byteLength,
    ...groups.flatMap((group, i) => [4 * lanes[i].length, 8 * lanes[i].length * keyCountOf(group)]),
  ].map((size) => 64 * Math.ceil(size / 64));
  const total = sizes.reduce((sum, size) => sum + size);
  if (2 * total > u8.length) return null;
  if (free + total > u8.length) [free, generation] = [FIRST_ADDRESS, generation + 1];
  const [records, links, pairs, matrices, products, ...tables] = sizes.map((size) => (free += size) - size);

  const laneOf: number[] = [];
  order.forEach((node, place) => {
    const [lane, parent] = [(laneOf[node] = pairs + BYTES.pair * (place >> 1) + 8 * (place & 1)), packed.parents[node]];
    for (let part = 0; part < 10; part++) f64[(lane >> 3) + 2 * part] = packed.placements[10 * node + part];
    const [matrix, product] = [
      (own: number) => matrices + BYTES.matrix * own,
      (own: number) => products + BYTES.product * own,
    ];
    u32.set([lane, matrix(node), matrix(parent), product(node), product(parent)], (links + BYTES.link * place) >> 2);
  });
  groups.forEach((group, i) => {
    const [{ offset, nodes, values }, [targets, keys]] = [group, tables.slice(2 * i, 2 * i + 2)];
    const turns = offset === 3;
    const targeted = turns ? lanes[i].filter(({ part }) => part === 0) : lanes[i];
    u32.set([Number(turns), targeted.length, targets, keys], ((records + BYTES.group * i) >> 2) + 3);
    u32.set(
      targeted.map(({ track, part }) => laneOf[nodes[track]] + 16 * (offset + part)),
      targets >> 2,
    );
    for (let key = 0, at = keys >> 3, count = keyCountOf(group); key < count; key++)
      for (const { track, part } of lanes[i]) f64[at++] = values[track][key * (turns ? 4 : 3) + part];
  });

  f64.set(packed.matrices, matrices >> 3);
  f64.set(packed.products, products >> 3);
  const [pairsEnd, firstLink] = [pairs + BYTES.pair * Math.ceil(order.length / 2), links + BYTES.link * still];
  const linksEnd = links + BYTES.link * order.length;
  exports.makeBases(pairs, pairsEnd);
  exports.composeMatrices(links, linksEnd);
  exports.composeProducts(links, linksEnd, 1);
  return {
    kernel,
    generation,
    clocks: groups.map(({ clock }) => clock),
    groups: records,
    firstPair: pairs + BYTES.pair * (still >> 1),
    pairsEnd,
    firstLink,
    linksEnd,
    withScales: Number(groups.some(({ offset }) => offset === 7)),
    matrices: new Float64Array(u8.buffer, matrices, packed.matrices.length),
    products: new Float64Array(u8.buffer, products, packed.products.length),
  };
}

/** The numbers of one key of a group, in the kernel's order. Rotations go in twos, so an odd last one is doubled. */
function lanesOf({ offset, varying }: Group): { track: number; part: number }[] {
  if (offset !== 3) return Array.from({ length: 3 * varying }, (_, i) => ({ track: Math.floor(i / 3), part: i % 3 }));
  return Array.from({ length: 8 * Math.ceil(varying / 2) }, (_, i) => ({
    track: Math.min(varying - 1, 2 * (i >> 3) + (i & 1)),
    part: (i >> 1) & 3,
  }));
}

function keyCountOf({ offset, values }: Group): number {
  return values[0].length / (offset === 3 ? 4 : 3);
}
