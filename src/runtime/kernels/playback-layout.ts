// Puts a clip and its nodes into the kernel's memory, as kernels/assembly/playback.ts reads them. That memory is a
// cache, which starts again empty when it is full.

import type { TrackGroup } from "../../clip/track-groups.js";
import type { Transforms } from "../passes/local-to-world.js";
import { FIRST_ADDRESS, type Kernel } from "./kernel.js";

export interface Passes {
  sample(from: number, to: number): void;
  makeBases(from: number, to: number): void;
  composeMatrices(from: number, to: number): void;
  composeOrientations(from: number, to: number, withScales: number): void;
}

export const BYTES = { group: 32, link: 20, pair: 19 * 16, matrix: 128, orientation: 64 };

let free = FIRST_ADDRESS;
let generation = 0;

/** Whether another layout may have taken its place. */
export function isEvicted(layout: Layout): boolean {
  return layout.generation !== generation;
}

export interface Layout {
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
  readonly orientations: Float64Array;
}

/** Null where it would take over half the memory. The first `still` nodes of `order` never move. */
export function layOut(
  kernel: Kernel<Passes>,
  transforms: Transforms,
  order: number[],
  still: number,
  groups: TrackGroup[],
): Layout | null {
  const { exports, u8, u32, f64 } = kernel;
  const lanes = groups.map(lanesOf);
  const sizes = [
    BYTES.group * groups.length,
    BYTES.link * order.length,
    BYTES.pair * Math.ceil(order.length / 2),
    transforms.matrices.byteLength,
    transforms.orientations.byteLength,
    ...groups.flatMap((group, i) => [4 * lanes[i].length, 8 * lanes[i].length * keyCountOf(group)]),
  ].map((size) => 64 * Math.ceil(size / 64));
  const total = sizes.reduce((sum, size) => sum + size);
  if (2 * total > u8.length) return null;
  if (free + total > u8.length) [free, generation] = [FIRST_ADDRESS, generation + 1];
  const [records, links, pairs, matrices, orientations, ...tables] = sizes.map((size) => (free += size) - size);

  const laneOf: number[] = [];
  order.forEach((node, place) => {
    const [lane, parent] = [
      (laneOf[node] = pairs + BYTES.pair * (place >> 1) + 8 * (place & 1)),
      transforms.parents[node],
    ];
    for (let part = 0; part < 10; part++) f64[(lane >> 3) + 2 * part] = transforms.placements[10 * node + part];
    const [matrix, orientation] = [
      (own: number) => matrices + BYTES.matrix * own,
      (own: number) => orientations + BYTES.orientation * own,
    ];
    u32.set(
      [lane, matrix(node), matrix(parent), orientation(node), orientation(parent)],
      (links + BYTES.link * place) >> 2,
    );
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

  f64.set(transforms.matrices, matrices >> 3);
  f64.set(transforms.orientations, orientations >> 3);
  const [pairsEnd, firstLink] = [pairs + BYTES.pair * Math.ceil(order.length / 2), links + BYTES.link * still];
  const linksEnd = links + BYTES.link * order.length;
  exports.makeBases(pairs, pairsEnd);
  exports.composeMatrices(links, linksEnd);
  exports.composeOrientations(links, linksEnd, 1);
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
    matrices: new Float64Array(u8.buffer, matrices, transforms.matrices.length),
    orientations: new Float64Array(u8.buffer, orientations, transforms.orientations.length),
  };
}

/** The numbers of one key of a group, in the kernel's order. Rotations go in twos, so an odd last one is doubled. */
function lanesOf({ offset, varying }: TrackGroup): { track: number; part: number }[] {
  if (offset !== 3) return Array.from({ length: 3 * varying }, (_, i) => ({ track: Math.floor(i / 3), part: i % 3 }));
  return Array.from({ length: 8 * Math.ceil(varying / 2) }, (_, i) => ({
    track: Math.min(varying - 1, 2 * (i >> 3) + (i & 1)),
    part: (i >> 1) & 3,
  }));
}

function keyCountOf({ offset, values }: TrackGroup): number {
  return values[0].length / (offset === 3 ? 4 : 3);
}
