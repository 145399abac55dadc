// How drivers come to act on a live rig: at each commit, before any subscriber hears of it.

import { NO_DRIVE, runDrivers, type Driver } from "../runtime/driver.js";
import { write } from "../stream/commit.js";
import { Derived } from "../stream/derive.js";
import type { Lifetime } from "../stream/lifetime.js";
import { Settler } from "../stream/settler.js";
import { Slot } from "../stream/slot.js";
import type { AnyStream } from "../stream/stream.js";
import type { InputOwner } from "./rig-inputs.js";

export class Drivers {
  /** Constraints and ragdolls, in the order in which they act. The pose has a drive for each. */
  list: readonly Driver[] = [];
  private readonly sourcesOf = new Map<Driver, readonly AnyStream[]>();

  constructor(private readonly owner: InputOwner) {}

  /** The streams that they read, beside the pose under them. */
  get sources(): AnyStream[] {
    return [...this.sourcesOf.values()].flat();
  }

  /** Keeps a driver acting, from this commit on, until `lifetime` ends. */
  attach(driver: Driver, lifetime: Lifetime, sources: readonly AnyStream[]): void {
    const { owner } = this;
    const inputs$ = new Derived(lifetime, sources, () => ({}));
    let settler: Settler | null = null;
    const isAttached = new Slot<boolean>(false, Object.is, (attached) => {
      if (attached) this.add(driver, sources);
      else this.remove(driver);
      settler?.stop();
      settler = attached ? new Settler(owner.lifetime, [owner.changes$, inputs$], run) : null;
      owner.changes$.fire();
    });
    const run = (): void => {
      if (lifetime.ended) isAttached.put(false);
      if (runDrivers(owner.pose, this.list)) owner.changes$.fire();
    };
    write({ apply: () => isAttached.put(true) }, undefined);
  }

  private add(driver: Driver, sources: readonly AnyStream[]): void {
    const { pose } = this.owner;
    this.list = [...this.list, driver];
    this.sourcesOf.set(driver, sources);
    pose.setDrives([...pose.drives, NO_DRIVE]);
  }

  private remove(driver: Driver): void {
    const { pose } = this.owner;
    const rank = this.list.indexOf(driver);
    this.list = this.list.toSpliced(rank, 1);
    this.sourcesOf.delete(driver);
    pose.setDrives(pose.drives.toSpliced(rank, 1));
  }
}
