// The engine over a clip. It works on a copy of the rig, which it only ever moves forward in time.

import { findClip } from "../description/queries.js";
import type { Rig } from "../rig/rig.js";
import { estimateDirectly } from "./estimate-directly.js";
import { estimateFiltered } from "./estimate-filtered.js";
import { lowerOf, type Measure, type Numbers, type Series } from "./measure.js";
import type { Estimates, Pass } from "./pass.js";
import { spanFinder } from "./stencil.js";
import { MAX_SAMPLES, sampleTimes, type SampleTimes } from "./time-range.js";

export interface ClipSampling {
  readonly clip: string | null;
  readonly times: SampleTimes;
  /** The filter's cutoff in Hz. Without one, a range of any length takes the same memory. */
  readonly lowPass?: number;
}

/**
 * For each time in turn, the rows of each series. They are computed as they are asked for, from the rig as it is at
 * this call.
 */
export function measureClip<Item>(
  rig: Rig,
  series: readonly Series<Item>[],
  sampling: ClipSampling,
): Iterable<Item[][]> {
  const measures = series.flatMap((own) => own.measures);
  const formatters = series.map((own) => own.formatter());
  const lowest = lowestOverClip(rig, measures, sampling);
  const all = estimate(rig, measures, sampling);

  function* rows(): Generator<Item[][]> {
    for (const { time, derivatives } of all) {
      let next = 0;
      yield series.map((own, i) =>
        formatters[i](
          time,
          own.measures.map((measure) => ({ derivatives: derivatives[next++], lowest: lowest.get(measure) })),
        ),
      );
    }
  }
  return rows();
}

function estimate(rig: Rig, measures: readonly Measure[], { clip, times, lowPass }: ClipSampling): Iterable<Estimates> {
  const { model } = rig.core;
  // With no clip of its own, a rig may still play one as a layer.
  const playing = clip ?? rig.layers.value.find((layer) => layer.clip)?.clip ?? null;
  const pass: Pass = {
    measures,
    readers: measures.map((measure) => measure.bind(model)),
    sampler: rig.core.sampler(clip === null ? null : findClip(model, clip, { file: rig.name })),
    times,
    step: 1 / Math.max(rig.timelineOf(playing).fps, times.fps),
    hasFrames: playing !== null,
    spanAt: spanFinder(rig.timelineOf(clip), clip !== null),
  };
  return lowPass === undefined ? estimateDirectly(pass) : estimateFiltered(pass, lowPass);
}

/** It looks at the whole timeline, so that a foot in the air does not count as low in a range that shows only that. */
function lowestOverClip(rig: Rig, all: readonly Measure[], sampling: ClipSampling): Map<Measure, Numbers> {
  const measures = all.filter(({ needsLowest }) => needsLowest);
  const lowest = new Map<Measure, Numbers>();
  if (measures.length === 0) return lowest;
  const whole = sampleTimes(rig.timelineOf(sampling.clip), { fps: sampling.times.fps });
  // The range has to stand in for a timeline that is empty, or too long to go through.
  const times = whole.count > 1 && whole.count <= MAX_SAMPLES ? whole : sampling.times;
  for (const { derivatives } of estimate(rig, measures, { ...sampling, times }))
    measures.forEach((measure, i) => lowest.set(measure, lowerOf(derivatives[i][0], lowest.get(measure))));
  return lowest;
}
