import type { SchedulerLike } from "rxjs";
import { isCalibrating } from "../clip/timeline.js";
import { checkChoice, checkPositive } from "../description/check-values.js";
import type { Rig } from "../rig/rig.js";
import { defaultScheduler } from "../stream/frames.js";

export interface LiveWindow {
  /** The seconds to keep. Default 4. */
  readonly window?: number;
  /**
   * `rig` (the default) stamps samples with the rig's time; `wall` with seconds since subscription, for a rig moved by
   * hand or by a feed.
   */
  readonly clock?: "rig" | "wall";
  /** Default: animation frames in a browser, timers elsewhere. */
  readonly scheduler?: SchedulerLike;
}

export const DEFAULT_WINDOW = 4;

/** About the most that a window holds, so that memory stays bounded at any rate. */
export const MAX_FRAMES = 1000;

/** By the wall clock, a longer gap in seconds between two changes is a rest. */
export const PAUSE = 0.125;

/** `start` gives one subscriber's clock, which reads null in a calibration frame. */
export function liveClock(
  rig: Rig,
  options: LiveWindow,
): { window: number; byWall: boolean; scheduler: SchedulerLike; start: () => () => number | null } {
  const { scheduler = defaultScheduler() } = options;
  const byWall = checkChoice(options.clock ?? "rig", ["rig", "wall"], "the clock") === "wall";
  return {
    window: checkPositive(options.window ?? DEFAULT_WINDOW, "the window"),
    byWall,
    scheduler,
    start() {
      const began = scheduler.now();
      if (byWall) return () => (scheduler.now() - began) / 1000;
      return () =>
        rig.clip.value !== null && isCalibrating(rig.timeline$.value, rig.time.value) ? null : rig.time.value;
    },
  };
}
