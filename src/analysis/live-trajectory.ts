import { defer, map, type Observable } from "rxjs";
import { checkFields } from "../description/check-values.js";
import { distance } from "../math/vector.js";
import type { Rig } from "../rig/rig.js";
import { Derived } from "../stream/derive.js";
import { oncePerFrame } from "../stream/frames.js";
import { liveClock, MAX_FRAMES, PAUSE, type LiveWindow } from "./live-window.js";
import { probesFor, type Probe, type Sample, type Targets } from "./measure.js";

export interface LiveTrajectoryOptions extends Targets, LiveWindow {}

/**
 * The samples of the last few seconds, oldest first, emitted at most once a frame.
 * When time goes back, what lay after it is dropped.
 */
export function liveTrajectory(rig: Rig, options: LiveTrajectoryOptions = {}): Observable<Sample[]> {
  checkFields(options, ["nodes", "bones", "window", "clock", "scheduler"], "the trajectory's options");
  const { window, byWall, scheduler, start } = liveClock(rig, options);
  const probes = probesFor(rig, options);
  const changes$ = new Derived(
    rig.lifetime,
    [rig.time, rig.clip, ...probes.flatMap((probe) => probe.sources)],
    () => ({}),
  );

  return defer(() => {
    const now = start();
    const frames: Sample[][] = [];
    let clip = rig.clip.value;
    const record = (): void => {
      if (!byWall && clip !== rig.clip.value) frames.length = 0;
      clip = rig.clip.value;
      const time = now();
      if (time === null) return void (frames.length = 0);
      // Nothing emitted while the rig stood still, and a line straight to the new sample would show it creeping.
      const last = frames.at(-1);
      if (byWall && last && time - last[0].time > PAUSE)
        frames.push(last.map((sample) => ({ ...sample, time: time - PAUSE, speed: 0 })));
      makeRoom(frames, time, window);
      frames.push(probes.map((probe, i) => sampleAfter(frames.at(-1)?.[i], probe, rig, time)));
    };
    return changes$.pipe(
      map(record),
      oncePerFrame(scheduler),
      map(() => frames.flat()),
    );
  });
}

function makeRoom(frames: Sample[][], time: number, window: number): void {
  const timeAt = (index: number): number => frames.at(index)?.[0].time ?? NaN;
  while (timeAt(-1) >= time) frames.pop();
  if (timeAt(-1) - timeAt(-2) < window / MAX_FRAMES) frames.pop();
  while (timeAt(0) < time - window) frames.shift();
}

function sampleAfter(previous: Sample | undefined, probe: Probe, { core: { pose } }: Rig, time: number): Sample {
  const moved = previous && distance([previous.x, previous.y, previous.z], probe.position(pose));
  return probe.sample(pose, time, previous ? moved! / (time - previous.time) : null);
}
