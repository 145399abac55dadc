import { skip, Subscription, takeUntil, tap, type TeardownLogic } from "rxjs";
import type { Rig } from "../rig/rig.js";
import { endOf } from "../stream/end-of.js";
import { oncePerFrame } from "../stream/frames.js";

/**
 * Calls `build` now, and again after each edit of the rig's tree or clips, until it is unsubscribed from or the rig is
 * disposed of. What `build` returns is torn down by the edit itself, so nothing computes from a tree that is gone. The
 * next build waits for a frame, so that many edits cost one.
 */
export function followTree(rig: Rig, build: () => TeardownLogic): Subscription {
  const start = (): Subscription => {
    const subscription = new Subscription();
    subscription.add(build());
    return subscription;
  };
  let built = start();
  const following = rig.core.model$
    .pipe(
      skip(1),
      tap(() => built.unsubscribe()),
      oncePerFrame(),
      takeUntil(endOf(rig.time)),
    )
    .subscribe(() => (built = start()));
  following.add(() => built.unsubscribe());
  return following;
}
