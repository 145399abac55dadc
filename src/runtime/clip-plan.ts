import type { ClipModel, TrackModel } from "../description/model.js";
import { groupBy } from "../math/group-by.js";

/** The tracks of one property that share their key times and their interpolation. */
export interface Group {
  /** Its place among the plan's `clocks`. */
  readonly clock: number;
  /** Where the property starts in a packed placement: 0 for position, 3 for rotation, 7 for scale. */
  readonly offset: number;
  readonly isCubic: boolean;
  readonly nodes: Int32Array;
  readonly values: readonly Float64Array[];
  /** The first this many tracks change with the time. The rest hold one value. */
  readonly varying: number;
}

/** A clip's tracks, sorted for sampling. All the rigs that play the clip share it. */
export interface ClipPlan {
  /** The nodes that have tracks, parents first. */
  readonly nodes: Int32Array;
  readonly clocks: readonly Pick<TrackModel, "times" | "interpolation">[];
  readonly groups: readonly Group[];
  /** By node, where its tracks are. */
  readonly tracksOf: ReadonlyMap<number, readonly { group: Group; index: number }[]>;
}

const OFFSETS = { position: 0, rotation: 3, scale: 7 };
const NO_CLIP: ClipPlan = { nodes: new Int32Array(), clocks: [], groups: [], tracksOf: new Map() };
const plans = new WeakMap<ClipModel, ClipPlan>();

export function planOf(clip: ClipModel | null): ClipPlan {
  if (!clip) return NO_CLIP;
  if (!plans.has(clip)) plans.set(clip, plan(clip.tracks.filter(({ property }) => property !== "weights")));
  return plans.get(clip)!;
}

function plan(tracks: TrackModel[]): ClipPlan {
  tracks.sort((a, b) => a.node - b.node);
  const byClock = [...groupBy(tracks, ({ times }) => times).values()].flatMap((own) => [
    ...groupBy(own, ({ interpolation }) => interpolation).values(),
  ]);
  const groups = byClock.flatMap((own, clock) =>
    Array.from(groupBy(own, ({ property }) => property).values(), (alike) => groupOf(alike, clock)),
  );
  const tracksOf = new Map(tracks.map(({ node }) => [node, [] as { group: Group; index: number }[]]));
  // A list that is pushed to takes room for 17.
  for (const group of groups)
    group.nodes.forEach((node, index) => tracksOf.set(node, tracksOf.get(node)!.concat({ group, index })));
  return { nodes: Int32Array.from(tracksOf.keys()), clocks: byClock.map(([first]) => first), groups, tracksOf };
}

function groupOf(tracks: readonly TrackModel[], clock: number): Group {
  const still = new Set(tracks.filter(holdsStill));
  const sorted = [...tracks.filter((track) => !still.has(track)), ...still];
  return {
    clock,
    offset: OFFSETS[tracks[0].property as keyof typeof OFFSETS],
    isCubic: tracks[0].interpolation === "cubic",
    nodes: Int32Array.from(sorted, ({ node }) => node),
    values: sorted.map(({ values }) => values),
    varying: tracks.length - still.size,
  };
}

function holdsStill({ times, values, interpolation }: TrackModel): boolean {
  const width = values.length / times.length;
  for (let i = width; i < values.length; i++) if (values[i] !== values[i - width]) return false;
  return interpolation !== "cubic";
}
