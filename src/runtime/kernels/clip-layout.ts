// A clip's keys in the kernel's memory, as `sample` in assembly/frame.ts reads them.

import type { KeyCursor } from "../../clip/key-cursor.js";
import type { GroupedClip, TrackGroup } from "../../clip/track-groups.js";
import { memoised } from "../../math/memoised.js";
import { allocate, Earned, type Allocation } from "./frame-memory.js";

const GROUP_BYTES = 32;
const PLACEMENT_BYTES = 80;

export interface ClipLayout extends Allocation {
  /** The address of the first group. */
  readonly groups: number;
  /** Each group's clock. */
  readonly clocks: Int32Array;
}

/** It is laid out once for every rig that plays it, after as many frames as it has keys. The kernel has no splines. */
export const clipLayoutOf = /* @__PURE__ */ memoised((clip: GroupedClip): Earned<ClipLayout> => {
  const keys = clip.clocks.reduce((most, { times }) => Math.max(most, times.length), 0);
  return new Earned(clip.groups.some(({ isCubic }) => isCubic) ? Infinity : keys, () => layOut(clip));
});

/** Samples the tracks that vary, into the placements at an address. */
export function sampleInKernel(layout: ClipLayout, cursors: readonly KeyCursor[], placements: number): void {
  const { kernel, groups, clocks } = layout;
  const { exports, u32, f64 } = kernel;
  for (let i = 0, at = groups; i < clocks.length; i++, at += GROUP_BYTES) {
    const cursor = cursors[clocks[i]];
    f64[at >> 3] = cursor.fraction;
    u32[(at >> 2) + 2] = cursor.key;
  }
  exports.sample(groups, groups + GROUP_BYTES * clocks.length, placements);
}

function layOut(clip: GroupedClip): ClipLayout | null {
  const groups = clip.groups.filter(({ varying }) => varying > 0);
  const lanes = groups.map(lanesOf);
  const allocation = allocate([
    GROUP_BYTES * groups.length,
    ...groups.flatMap((group, i) => [4 * lanes[i].length, 8 * lanes[i].length * group.keyCount]),
  ]);
  if (!allocation) return null;
  const { u32, f64 } = allocation.kernel;
  const [records, ...tables] = allocation.addresses;
  groups.forEach((group, i) => {
    const [{ offset, nodes, values, starts }, [targets, keys]] = [group, tables.slice(2 * i, 2 * i + 2)];
    const turns = offset === 3;
    const targeted = turns ? lanes[i].filter(({ part }) => part === 0) : lanes[i];
    u32.set([Number(turns), targeted.length, targets, keys], ((records + GROUP_BYTES * i) >> 2) + 3);
    u32.set(
      targeted.map(({ track, part }) => PLACEMENT_BYTES * nodes[track] + 8 * (offset + part)),
      targets >> 2,
    );
    for (let key = 0, at = keys >> 3; key < group.keyCount; key++) {
      for (const { track, part } of lanes[i]) f64[at++] = values[track][starts[track] + key * (turns ? 4 : 3) + part];
    }
  });
  const { kernel, generation, addresses } = allocation;
  return { kernel, generation, addresses, groups: records, clocks: Int32Array.from(groups, ({ clock }) => clock) };
}

/** The numbers of one key of a group, in the kernel's order. Rotations go in twos, so an odd last one is doubled. */
function lanesOf({ offset, varying }: TrackGroup): { track: number; part: number }[] {
  if (offset !== 3) return Array.from({ length: 3 * varying }, (_, i) => ({ track: Math.floor(i / 3), part: i % 3 }));
  return Array.from({ length: 8 * Math.ceil(varying / 2) }, (_, i) => ({
    track: Math.min(varying - 1, 2 * (i >> 3) + (i & 1)),
    part: (i >> 1) & 3,
  }));
}
