import type { Schedule } from "../description/description.js";

/** How far a schedule has come from key `ini` (0) to key `end` (1), after easing. */
export function progressAt({ begin, dur, mode, fill, repeatCount }: Schedule, time: number): number {
  if (time <= begin) return 0;
  const finished = repeatCount !== "indefinite" && time >= begin + dur * repeatCount;
  if (finished && fill === "remove") return 0;
  const runs = finished ? repeatCount : (time - begin) / dur;
  // A frozen schedule stays at the end of its last run, where a running one would start the next.
  const run = finished ? Math.ceil(runs) - 1 : Math.floor(runs);
  const backwards = mode.endsWith("periodic") && run % 2 === 1;
  const fraction = backwards ? 1 - (runs - run) : runs - run;
  return mode.startsWith("sinus") ? (1 - Math.cos(Math.PI * fraction)) / 2 : fraction;
}

/** Seconds until it is over or, where it never is, until it repeats. */
export function scheduleLength({ dur, mode, repeatCount }: Schedule): number {
  if (repeatCount !== "indefinite") return dur * repeatCount;
  return mode.endsWith("periodic") ? 2 * dur : dur;
}
