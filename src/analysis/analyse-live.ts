import type { Observable } from "rxjs";
import { checkFields, checkList, checkNotNegative, checkPositive } from "../description/check-values.js";
import type { Rig } from "../rig/rig.js";
import type { LiveWindow } from "./live-window.js";
import { measureLive } from "./measure-live.js";
import type { OneEuroOptions } from "./one-euro.js";
import { quantitySeries, type Quantity } from "./quantities.js";
import type { Row } from "./rows.js";

export interface LiveAnalysisOptions extends LiveWindow {
  /** A One Euro filter, which acts before any rate is taken: its cutoff in Hz, or that with a `beta`. */
  readonly lowPass?: number | OneEuroOptions;
}

/**
 * The rows of the last few seconds, oldest first, emitted at most once a frame. Rates look back only. When time goes
 * back, what lay after it is dropped.
 */
export function analyseLive(
  rig: Rig,
  quantities: readonly Quantity[],
  options: LiveAnalysisOptions = {},
): Observable<Row[]> {
  const { lowPass } = checkFields(options, ["window", "clock", "scheduler", "lowPass"], "the analysis's options");
  const filter =
    typeof lowPass === "number" ? { cutoff: lowPass } : lowPass && checkFields(lowPass, ["cutoff", "beta"], "lowPass");
  if (filter) checkPositive(filter.cutoff, "the cutoff");
  checkNotNegative(filter?.beta ?? 0, "beta");
  const series = checkList(quantities, "the quantities").map((quantity) => quantitySeries(rig, quantity));
  return measureLive(rig, () => series, options, filter);
}
