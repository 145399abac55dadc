// A clip's tracks, sorted into groups that one tight loop can sample.

import { PROPERTIES } from "../description/check-values.js";
import type { ClipModel, TrackModel } from "../description/model.js";
import { placesOfOnes } from "../math/flags.js";
import { memoised } from "../math/memoised.js";

/** The tracks of one property that share their key times and their interpolation. */
export interface TrackGroup {
  /** Its place among the clip's `clocks`. */
  readonly clock: number;
  /** Where the property starts in a packed placement: 0 for position, 3 for rotation, 7 for scale. */
  readonly offset: number;
  readonly isCubic: boolean;
  readonly nodes: Int32Array;
  /** For each track, the array that holds its keys, and where in that they start. */
  readonly values: readonly Float64Array[];
  readonly starts: Int32Array;
  readonly keyCount: number;
  /** The first this many tracks change with the time. The rest hold one value. */
  readonly varying: number;
}

/** Key times with the way between them. All the tracks that have the same are found by one search. */
export type Clock = Pick<TrackModel, "times" | "interpolation">;

export interface GroupedClip {
  /** The nodes whose placements have tracks, parents first. */
  readonly nodes: Int32Array;
  readonly clocks: readonly Clock[];
  readonly groups: readonly TrackGroup[];
  /** Six numbers a node: for its position, rotation and scale in turn, a group (or -1) and a track in that group. */
  readonly tracksByNode: Int32Array;
  /** The tracks of morph weights, by node. */
  readonly weights: ReadonlyMap<number, { readonly clock: number; readonly values: Float64Array }>;
}

/** In numbers. */
const SHORT_TRACK = 64;
const OFFSETS = [0, 3, 7];
const NO_CLIP = /* @__PURE__ */ group([]);
const grouped = /* @__PURE__ */ memoised(({ tracks }: ClipModel) => group(tracks));

/** Worked out once, for all the rigs that play the clip. */
export function groupedClip(clip: ClipModel | null): GroupedClip {
  return clip ? grouped(clip) : NO_CLIP;
}

function group(tracks: readonly TrackModel[]): GroupedClip {
  const clocks: Clock[] = [];
  const clocksByTimes = new Map<Float64Array, Partial<Record<Clock["interpolation"], number>>>();
  const clockOf = (track: TrackModel): number => {
    if (!clocksByTimes.has(track.times)) clocksByTimes.set(track.times, {});
    return (clocksByTimes.get(track.times)![track.interpolation] ??= clocks.push(track) - 1);
  };
  const weights = new Map<number, { clock: number; values: Float64Array }>();
  /** Three lists a clock, one for each property. */
  const lists: TrackModel[][] = [];
  let nodeCount = 0;
  for (const track of tracks.toSorted((a, b) => a.node - b.node)) {
    const { node, property, values } = track;
    if (property === "weights") weights.set(node, { clock: clockOf(track), values });
    else (lists[3 * clockOf(track) + PROPERTIES.indexOf(property)] ??= []).push(track);
    nodeCount = node + 1;
  }
  const groups = lists.flatMap((list, place) => groupOf(list, Math.floor(place / 3), OFFSETS[place % 3]));
  const tracksByNode = new Int32Array(6 * nodeCount).fill(-1);
  const isTracked = new Uint8Array(nodeCount);
  groups.forEach(({ nodes, offset }, place) =>
    nodes.forEach((node, track) => {
      const at = 6 * node + 2 * OFFSETS.indexOf(offset);
      tracksByNode[at] = place;
      tracksByNode[at + 1] = track;
      isTracked[node] = 1;
    }),
  );
  return { nodes: placesOfOnes(isTracked), clocks, groups, tracksByNode, weights };
}

function groupOf(tracks: readonly TrackModel[], clock: number, offset: number): TrackGroup {
  const [varying, still]: TrackModel[][] = [[], []];
  for (const track of tracks) (holdsStill(track) ? still : varying).push(track);
  const sorted = varying.concat(still);
  return {
    clock,
    offset,
    isCubic: tracks[0].interpolation === "cubic",
    nodes: new Int32Array(sorted.map(({ node }) => node)),
    ...keysOf(sorted),
    keyCount: tracks[0].times.length,
    varying: varying.length,
  };
}

/**
 * Short tracks are copied into one array, since fetching each from a place of its own would cost more than sampling it.
 */
function keysOf(tracks: readonly TrackModel[]): Pick<TrackGroup, "values" | "starts"> {
  const { length } = tracks[0].values;
  const starts = new Int32Array(tracks.length);
  if (length > SHORT_TRACK) return { values: tracks.map(({ values }) => values), starts };
  const all = new Float64Array(length * tracks.length);
  tracks.forEach(({ values }, track) => all.set(values, (starts[track] = track * length)));
  return { values: tracks.map(() => all), starts };
}

function holdsStill({ times, values, interpolation }: TrackModel): boolean {
  const width = values.length / times.length;
  for (let i = width; i < values.length; i++) if (values[i] !== values[i - width]) return false;
  return interpolation !== "cubic";
}
