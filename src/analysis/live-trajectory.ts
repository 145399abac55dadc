import type { Observable } from "rxjs";
import { checkFields } from "../description/check-values.js";
import type { Rig } from "../rig/rig.js";
import type { LiveWindow } from "./live-window.js";
import { measureLive } from "./measure-live.js";
import type { Sample, Targets } from "./measure.js";
import { targetSeries } from "./targets.js";

export interface LiveTrajectoryOptions extends Targets, LiveWindow {}

/**
 * The samples of the last few seconds, oldest first, emitted at most once a frame.
 * When time goes back, what lay after it is dropped.
 */
export function liveTrajectory(rig: Rig, options: LiveTrajectoryOptions = {}): Observable<Sample[]> {
  checkFields(options, ["nodes", "bones", "window", "clock", "scheduler"], "the trajectory's options");
  return measureLive(rig, targetSeries(rig, options), options);
}
