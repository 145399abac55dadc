import { isObservable, takeUntil, type Observable } from "rxjs";
import { checkBetween } from "../description/check-values.js";
import type { Rig } from "../rig/rig.js";
import { drivesFor } from "../runtime/edited-pose.js";
import type { Pose } from "../runtime/pose.js";
import { batch } from "../stream/commit.js";
import { Derived } from "../stream/derive.js";
import { endOf } from "../stream/end-of.js";
import { Cell } from "../stream/input.js";
import { Lifetime } from "../stream/lifetime.js";
import { sameData } from "../stream/same-data.js";
import { Stream } from "../stream/stream.js";
import { Solver, type FollowedInput, type Task } from "./solver.js";

/** A value, a stream (which is followed in the same commit), or any other observable. */
export type Followed<T> = T | Observable<T>;

/**
 * Keeps part of a rig on a target, over its clip and over `set`. It is the stream of how near that is: null until there
 * is a target.
 */
export class Constraint<Status> extends Stream<Status | null> {
  /** @internal */
  declare readonly lifetime: Lifetime;

  /** @internal */
  constructor(
    private readonly rig: Rig,
    lifetime: Lifetime,
    private readonly status: Stream<Status | null>,
    private readonly solver: { readonly last: Pick<Pose, "model" | "drives">; readonly solves: number },
  ) {
    super(lifetime, sameData, [status]);
  }

  /** How often it has been solved so far. */
  get work(): { solves: number } {
    return { solves: this.solver.solves };
  }

  /** Ends it, and leaves the joints where they are as if they had been set: one edit, for undo. */
  keep(): void {
    batch(() => {
      this.rig.core.hold(drivesFor(this.rig.core.model, this.solver.last)[0]);
      this.dispose();
    });
  }

  /** Ends it, and the joints return to what lay under it. */
  dispose(): void {
    this.lifetime.end();
  }

  /** @internal */
  compute(): Status | null {
    return this.status.value;
  }
}

/** One input of a constraint. */
export interface Source<T> {
  readonly given: Followed<unknown>;
  readonly check: (value: unknown) => T;
}

/** `sources` make up the wish, field by field. There is none until each has a value. */
export function constrain<Wish extends object, Status>(
  rig: Rig,
  bind: Task<Wish, Status>["bind"],
  sources: { [Field in keyof Wish]: Source<Wish[Field]> },
  weight: Followed<number> = 1,
): Constraint<Status> {
  const bound = { model: rig.core.model, binding: bind() };
  const all = Object.entries<Source<unknown>>({
    ...sources,
    weight: { given: weight, check: (value) => checkBetween(value, 0, 1, "the weight") },
  });
  // What is at hand is checked before anything is subscribed to.
  for (const [, { given, check }] of all)
    if (given instanceof Stream || !isObservable(given)) check(given instanceof Stream ? given.value : given);
  const lifetime = new Lifetime(rig.lifetime);
  const status = new Cell<Status | null>(lifetime, null, { check: (value) => value, equals: sameData });
  const inputs = all.map(([field, source]) => ({ field, ...follow(source, lifetime, status) }));
  const solver = new Solver({ bind, inputs, status, lifetime }, bound, true);
  rig.core.attachDriver(
    solver,
    lifetime,
    inputs.map(({ stream }) => stream),
  );
  return new Constraint(rig, lifetime, status, solver);
}

function follow<T>(
  { given, check }: Source<T>,
  lifetime: Lifetime,
  owner: Stream<unknown>,
): Omit<FollowedInput, "field"> {
  if (given instanceof Stream) {
    return {
      stream: new Derived(lifetime, [given as Stream<unknown>], ([value]) => check(value), sameData),
      isFeed: false,
    };
  }
  const isFeed = isObservable(given);
  const cell = new Cell<T | undefined, unknown>(lifetime, isFeed ? undefined : check(given), {
    check,
    equals: sameData,
  });
  if (isFeed) given.pipe(takeUntil(endOf(owner))).subscribe(cell);
  return { stream: cell, isFeed };
}
