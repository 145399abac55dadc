// The one way to evaluate a rig at another time. `rig.at`, analysis, marks, writers and ragdolls all use it.

import type { ClipModel } from "../description/model.js";
import { NO_DRIVE, runDrivers, type Driver } from "../runtime/driver.js";
import { poseFrom, type PoseInputs } from "../runtime/pose-inputs.js";
import type { Pose } from "../runtime/pose.js";
import { MAX_ROUNDS } from "../stream/settler.js";
import { WhatIf } from "../stream/what-if.js";

/** Runs `read` with `pose` standing in for the rig's live one, and with the tree that the rig had for that pose. */
export type Visit = <T>(pose: Pose, read: () => T) => T;

/**
 * A rig as it was when the sampler was made, at any time. It has a pose of its own, and copies of the rig's
 * constraints.
 * What those follow is computed afresh for each time as far as it derives from this rig, and is otherwise held.
 */
export class Sampler {
  private readonly pose: Pose;
  private readonly drivers: readonly Driver[];
  private readonly whatIf: WhatIf;

  /** `held` has the values that the drivers' outside inputs keep. */
  constructor(
    inputs: PoseInputs,
    drivers: readonly Driver[],
    held: WhatIf,
    private readonly visit: Visit,
  ) {
    this.pose = poseFrom({ ...inputs, drives: drivers.map((_, rank) => inputs.drives[rank] ?? NO_DRIVE) });
    this.drivers = drivers.map((driver) => driver.copy());
    this.whatIf = new WhatIf(held);
  }

  /** Whether a driver follows a plain observable, whose values at other times nobody can know. */
  get holdsFeed(): boolean {
    return this.drivers.some(({ followsFeed }) => followsFeed);
  }

  /** Another sampler of the same state, which plays this clip. */
  playing(clip: ClipModel | null): Sampler {
    return new Sampler({ ...this.pose, clip }, this.drivers, this.whatIf, this.visit);
  }

  /** Another sampler of the same state, with one more driver on top. */
  drivenBy(driver: Driver): Sampler {
    return new Sampler(this.pose, [...this.drivers, driver], this.whatIf, this.visit);
  }

  /** The pose at `time`, with every layer, limit and constraint. It is one object, which each call moves. */
  poseAt(time: number): Pose {
    const { pose, drivers } = this;
    pose.setTime(time);
    // As in a commit, one driver may move what another follows.
    for (let round = 0; round < MAX_ROUNDS && drivers.length > 0; round++) {
      if (!this.inside(() => runDrivers(pose, drivers))) break;
    }
    return pose;
  }

  /** Inside `read`, every stream's `value` is the one that it would have at `time`. */
  readAt<T>(time: number, read: () => T): T {
    this.poseAt(time);
    return this.inside(read);
  }

  private inside<T>(read: () => T): T {
    return this.visit(this.pose, () => this.whatIf.run(read));
  }
}
