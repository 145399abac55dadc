import type { Sampler } from "../rig/sampler.js";
import type { Pose } from "../runtime/pose.js";
import type { Measure, Numbers } from "./measure.js";
import type { Span } from "./stencil.js";
import type { SampleTimes } from "./time-range.js";

/** One pass of some measures over a clip. It holds all that it needs, so later edits of the rig do not reach it. */
export interface Pass {
  readonly measures: readonly Measure[];
  /** Each measure, bound to the sampler's model. */
  readonly readers: readonly ((pose: Pose) => Numbers)[];
  /** Ask it for rising times only: a machine's IK solver continues from its last solution. */
  readonly sampler: Sampler;
  readonly times: SampleTimes;
  /** Seconds: one frame of the clip, or one sample where that is shorter. */
  readonly step: number;
  /** False where no clip plays, so that the motion is a formula. `step` then comes from the timeline's default rate. */
  readonly hasFrames: boolean;
  readonly spanAt: (time: number) => Span | null;
}

/** What a pass found at one time. */
export interface Estimates {
  readonly time: number;
  /** For each measure, its numbers and then their rates. */
  readonly derivatives: readonly (readonly Numbers[])[];
}
