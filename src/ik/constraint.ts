import { isObservable, takeUntil, type Observable } from "rxjs";
import type { PoseModel } from "../description/check-layers.js";
import { checkBetween } from "../description/check-values.js";
import { slerp } from "../math/quaternion.js";
import type { Rig } from "../rig/rig.js";
import { NO_DRIVE, type Driver, type Underlying } from "../runtime/driver.js";
import { batch } from "../stream/commit.js";
import { Derived } from "../stream/derive.js";
import { endOf } from "../stream/end-of.js";
import { Cell } from "../stream/input.js";
import { Lifetime } from "../stream/lifetime.js";
import { sameData } from "../stream/same-data.js";
import { Stream } from "../stream/stream.js";
import { Chain, readChain, type ChainData, type Joints, type Posture } from "./chain.js";

/** A value, a stream (which is followed in the same commit), or any other observable. */
export type Followed<T> = T | Observable<T>;

/** How one kind of constraint is solved. `Wish` is what it follows, such as a target and a pole. */
export interface Method<Wish, Status> {
  isFlat(wish: Wish): boolean;
  solve(chain: Chain, wish: Wish, start: Posture): { posture: Posture; status: Status };
}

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
    private readonly solver: { readonly last: PoseModel; readonly solves: number },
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
      this.rig.core.hold(this.solver.last);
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

class Solver<Wish, Status> implements Driver {
  last = NO_DRIVE;
  solves = 0;
  private solved: { data: ChainData; wish: Wish; posture: Posture } | null = null;

  constructor(
    private readonly joints: Joints,
    private readonly method: Method<Wish, Status>,
    private readonly read: () => { wish: Wish | null; weight: number },
    private readonly report: (status: Status) => void,
  ) {}

  drive(under: Underlying): PoseModel {
    const { joints, method, solved } = this;
    const { wish, weight } = this.read();
    if (wish === null) return NO_DRIVE;
    const data = readChain(joints, under);
    if (!solved || !sameData(solved.wish, wish) || !sameData(solved.data, data)) {
      // A machine has many ways to one target, and must not jump between them as the target moves.
      const goesOn = solved && joints.controls.length > 0 && sameData(solved.data.start, data.start);
      const chain = new Chain(data, under.model, joints.controls, under.model.dimensions === 2 && method.isFlat(wish));
      const { posture, status } = method.solve(chain, wish, goesOn ? solved.posture : data.start);
      this.solved = { data, wish, posture };
      this.solves++;
      this.report(status);
    }
    const { rotations, values } = this.solved!.posture;
    return (this.last = {
      nodes: new Map(
        joints.turning.map((node, i) => [node, { rotation: slerp(data.start.rotations[i], rotations[i], weight) }]),
      ),
      controls: new Map(
        joints.controls.map((control, i) => [
          control,
          weight === 1 ? values[i] : data.start.values[i] * (1 - weight) + values[i] * weight,
        ]),
      ),
    });
  }

  frozen(): Driver {
    const inputs = this.read();
    return Object.assign(
      new Solver(
        this.joints,
        this.method,
        () => inputs,
        () => {},
      ),
      { solved: this.solved },
    );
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
  joints: Joints,
  method: Method<Wish, Status>,
  sources: { [Field in keyof Wish]: Source<Wish[Field]> },
  weight: Followed<number> = 1,
): Constraint<Status> {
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
  const read = (): { wish: Wish | null; weight: number } => {
    const { weight = 0, ...wish } = Object.fromEntries(inputs.map(({ field, latest }) => [field, latest()]));
    return { wish: Object.values(wish).includes(undefined) ? null : (wish as Wish), weight: weight as number };
  };
  const solver = new Solver(joints, method, read, (now) => status.slot.put(now));
  rig.core.attachDriver(
    solver,
    lifetime,
    inputs.flatMap(({ stream }) => stream ?? []),
  );
  return new Constraint(rig, lifetime, status, solver);
}

/** A bad value, or a failure, goes to `errors$`, and the last good value stays. */
function follow<T>(
  { given, check }: Source<T>,
  lifetime: Lifetime,
  owner: Stream<unknown>,
): { stream: Stream<unknown> | null; latest: () => T | undefined } {
  if (!isObservable(given)) {
    const value = check(given);
    return { stream: null, latest: () => value };
  }
  if (!(given instanceof Stream)) {
    const cell = new Cell<T | undefined, unknown>(lifetime, undefined, { check, equals: sameData });
    given.pipe(takeUntil(endOf(owner))).subscribe(cell);
    return { stream: cell, latest: () => cell.value };
  }
  const checked$ = new Derived(lifetime, [given as Stream<unknown>], ([value]) => check(value), sameData);
  let [good, failure] = [checked$.value, undefined as unknown];
  const latest = (): T => {
    try {
      good = checked$.value;
    } catch (error) {
      if (String(error) !== String(failure)) lifetime.report(error);
      failure = error;
      return good;
    }
    failure = undefined;
    return good;
  };
  return { stream: checked$, latest };
}
