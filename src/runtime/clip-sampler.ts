import { KeyCursor, SERIES_RANGE } from "../clip/key-cursor.js";
import type { ClipModel } from "../description/model.js";
import { planOf, type ClipPlan, type Group } from "./clip-plan.js";
import { sampleCubic, sampleLinear } from "./sample-numbers.js";

// Offsets are literals here and in rig/packed.ts: V8 does not fold an imported constant, and these loops are the frame.

const LEAST_SERIES_COSINE = 1 - SERIES_RANGE;

/** Reads one clip at one time into packed placements, ten numbers a node. The keys stay in the model. */
export class ClipSampler {
  /** The nodes the clip moves, parents first. */
  readonly nodes: Int32Array;
  /** One for each of the plan's clocks. */
  readonly cursors: readonly KeyCursor[];
  private readonly plan: ClipPlan;

  constructor(clip: ClipModel | null) {
    this.plan = planOf(clip);
    this.nodes = this.plan.nodes;
    this.cursors = this.plan.clocks.map(({ times, interpolation }) => new KeyCursor(times, interpolation === "step"));
  }

  /** Returns whether anything can have moved. Before the first key and after the last, nothing does. */
  seek(time: number): boolean {
    let moved = false;
    for (let i = 0; i < this.cursors.length; i++) if (this.cursors[i].seek(time)) moved = true;
    return moved;
  }

  moves(node: number): boolean {
    return this.plan.tracksOf.has(node);
  }

  /** Overwrites what the clip drives in one node's placement. */
  sample(node: number, placements: Float64Array): void {
    const tracks = this.plan.tracksOf.get(node);
    for (let i = 0; tracks && i < tracks.length; i++) {
      const { group, index } = tracks[i];
      sampleGroup(group, this.cursors[group.clock], index, index + 1, placements);
    }
  }

  /** Brings placements that it has sampled before up to date, all at once, which is much faster than one by one. */
  sampleAll(placements: Float64Array): void {
    const { groups } = this.plan;
    for (let i = 0; i < groups.length; i++) {
      const group = groups[i];
      sampleGroup(group, this.cursors[group.clock], 0, group.varying, placements);
    }
  }
}

function sampleGroup(group: Group, cursor: KeyCursor, from: number, to: number, out: Float64Array): void {
  const { offset, isCubic, nodes, values } = group;
  if (offset === 3 && !isCubic) return sampleRotations(group, cursor, from, to, out);
  for (let track = from; track < to; track++) {
    const at = nodes[track] * 10 + offset;
    if (!isCubic) sampleLinear(values[track], 3, cursor, out, at);
    else sampleCubic(values[track], offset === 3 ? 4 : 3, cursor, out, at);
    if (offset === 3) normaliseAt(out, at);
  }
}

/** A spline leaves the unit sphere, and may even pass through zero, which counts as no rotation. */
function normaliseAt(out: Float64Array, at: number): void {
  const length = Math.hypot(out[at], out[at + 1], out[at + 2], out[at + 3]);
  for (let i = 0; i < 4; i++) out[at + i] = length > 0 ? out[at + i] / length : Number(i === 3);
}

// prettier-ignore
function sampleRotations({ nodes, values }: Group, cursor: KeyCursor, from: number, to: number, out: Float64Array): void {
  const { key, fraction } = cursor, s = cursor.series();
  const f0 = s[0], f1 = s[1], f2 = s[2], f3 = s[3], f4 = s[4], f5 = s[5];
  const t0 = s[6], t1 = s[7], t2 = s[8], t3 = s[9], t4 = s[10], t5 = s[11];
  const a = (key * 4) | 0;
  const b = fraction === 0 ? a : (a + 4) | 0;
  for (let track = from; track < to; track++) {
    const keys = values[track];
    const ax = keys[a], ay = keys[(a + 1) | 0], az = keys[(a + 2) | 0], aw = keys[(a + 3) | 0];
    const bx = keys[b], by = keys[(b + 1) | 0], bz = keys[(b + 2) | 0], bw = keys[(b + 3) | 0];
    let fromWeight = 1, toWeight = 0;
    // Equal keys are copied exactly, so a joint that holds still stays silent.
    if (ax !== bx || ay !== by || az !== bz || aw !== bw) {
      const signed = ax * bx + ay * by + (az * bz + aw * bw), cosine = Math.abs(signed);
      if (cosine > LEAST_SERIES_COSINE) {
        const d = cosine - 1, dd = d * d;
        fromWeight = f0 + d * f1 + dd * (f2 + d * f3 + dd * (f4 + d * f5));
        toWeight = t0 + d * t1 + dd * (t2 + d * t3 + dd * (t4 + d * t5));
      } else {
        const angle = Math.acos(cosine), sine = Math.sin(angle);
        fromWeight = Math.sin((1 - fraction) * angle) / sine;
        toWeight = Math.sin(fraction * angle) / sine;
      }
      if (signed < 0) toWeight = -toWeight;
    }
    const at = Math.imul(nodes[track], 10);
    out[(at + 3) | 0] = ax * fromWeight + bx * toWeight;
    out[(at + 4) | 0] = ay * fromWeight + by * toWeight;
    out[(at + 5) | 0] = az * fromWeight + bz * toWeight;
    out[(at + 6) | 0] = aw * fromWeight + bw * toWeight;
  }
}
