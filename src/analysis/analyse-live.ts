import { defer, map, type Observable } from "rxjs";
import { checkFields, checkList, checkNotNegative, checkPositive } from "../description/check-values.js";
import { oneEuro, type OneEuroOptions } from "../math/filters.js";
import type { Rig } from "../rig/rig.js";
import { oncePerFrame } from "../stream/frames.js";
import { liveClock, MAX_FRAMES, PAUSE, type LiveWindow } from "./live-window.js";
import { measureOf, type Measure, type Quantity } from "./quantities.js";
import { rowsAt, type Reading, type Row } from "./rows.js";

export interface LiveAnalysisOptions extends LiveWindow {
  /** A One Euro filter, which acts before any rate is taken: its cutoff in Hz, or that with a `beta`. */
  readonly lowPass?: number | OneEuroOptions;
}

/**
 * The rows of the last few seconds, at most once a frame. Rates look back only. Of a source faster than the window's
 * thousand frames, the changes between two frames are passed over. When the time goes back, it starts again.
 */
export function analyseLive(
  rig: Rig,
  quantities: readonly Quantity[],
  options: LiveAnalysisOptions = {},
): Observable<Row[]> {
  const { lowPass } = checkFields(options, ["window", "clock", "scheduler", "lowPass"], "the analysis's options");
  const { window, byWall, scheduler, start } = liveClock(rig, options);
  const filter =
    typeof lowPass === "number" ? { cutoff: lowPass } : lowPass && checkFields(lowPass, ["cutoff", "beta"], "lowPass");
  if (filter) checkPositive(filter.cutoff, "the cutoff");
  checkNotNegative(filter?.beta ?? 0, "beta");
  const measures = checkList(quantities, "the quantities").map((quantity) => measureOf(rig, quantity));

  return defer(() => {
    const now = start();
    let frames: { time: number; rows: Row[] }[] = [];
    let tracks: Track[] = [];
    let clip: string | null | undefined;
    let isBehind = false;
    const take = (time: number, repeats: boolean): void => {
      frames.push({ time, rows: tracks.flatMap((track) => track(time, repeats ? null : rig)) });
      while (frames[0].time < time - window) frames.shift();
    };
    const record = (isLast: boolean): void => {
      const time = now();
      if (time === null) return;
      const step = time - (frames.at(-1)?.time ?? -Infinity);
      if (step < 0 || (!byWall && clip !== rig.clip.value) || tracks.length === 0) {
        [frames, tracks, clip] = [[], measures.map((measure) => trackOf(measure, filter)), rig.clip.value];
      } else if ((isBehind = step === 0 || (step < window / MAX_FRAMES && !isLast))) {
        return;
      } else if (byWall && step > 2 * PAUSE) {
        // Nothing came while the rig stood still, and a line straight to the new reading would show it creeping.
        take(time - PAUSE, true);
      }
      take(time, false);
    };
    return rig.core.changes$.pipe(
      map(() => record(false)),
      oncePerFrame(scheduler),
      map(() => (isBehind && record(true), frames.flatMap(({ rows }) => rows))),
    );
  });
}

/** Takes a reading from the rig or, with null, repeats the last. */
type Track = (time: number, rig: Rig | null) => Row[];

function trackOf(measure: Measure, filter: OneEuroOptions | undefined): Track {
  let raw: readonly number[] | undefined;
  let least: readonly number[] = [];
  let near: Reading[] = [];
  const filters: ReturnType<typeof oneEuro>[] = [];
  return (time, rig) => {
    if (rig) raw = measure.read(rig.core.pose, raw);
    const numbers = filter ? raw!.map((value, i) => (filters[i] ??= oneEuro(filter))(time, value)) : raw!;
    least = numbers.map((value, i) => Math.min(value, least[i] ?? value));
    near = [...near.slice(-2), { time, numbers }];
    return rowsAt(measure, near, near.at(-1)!, least);
  };
}
