import type { Subscriber } from "rxjs";
import { afterCommit, notifyNow, publishAtCommit, refuseIfOnlyReading, shared } from "./commit.js";
import type { Equals } from "./equals.js";
import type { Lifespan } from "./lifetime.js";

export interface Recipe<T> {
  /** Gets the sources' values. Without sources it reads outside state, and `invalidate` says when that changed. */
  compute(inputs: readonly unknown[]): T;
  /** Called when the first subscriber, direct or not, comes and when the last goes. */
  onWatch?(watched: boolean): void;
  /** Called when a pinned signal is marked. It is not marked again until it has been refreshed. */
  onDirty?(): void;
  /** For a stream that switches: picks its second source, from the value of its first. */
  choose?(first: unknown): Signal<unknown>;
}

/** Who a signal is lent to. */
export interface Borrower<T> {
  /** Ends the loan of the signal at `place`. */
  giveBack(place: number): { value: T; isOutdated: boolean };
}

/** A linked list: it is walked on every frame, and may be edited from inside the walk. */
interface Listener<T> {
  readonly subscriber: Subscriber<T>;
  /** Of the last value it got. */
  version: number;
  /** What it got on subscribing inside a batch, whose later writes may come back to the same. */
  joinedAt: { value: T } | null;
  previous: Listener<T> | null;
  next: Listener<T> | null;
}

/** What a signal held when a trial began, with the source values that came from. */
interface Memo<T> {
  readonly trial: number;
  readonly earlier: Memo<T> | null;
  readonly value: T;
  readonly version: number;
  readonly inputs: readonly unknown[];
}

/** Bits of one number, which V8 tests faster than it does boolean fields. */
const enum Flag {
  /** It has a subscriber, or a dependent that has. */
  Watched = 1,
  Dirty = 2,
  Queued = 4,
  Ended = 8,
  /** Watched even with no subscriber. */
  Pinned = 16,
  /** Its owner holds its value, and emits to its one subscriber. */
  Lent = 32,
}

const NONE: readonly never[] = [];

/**
 * A stream's place in the graph. It is one class for every kind of stream, which keeps V8's property access fast.
 *
 * A write marks the watched streams below it; values are pulled, so unwatched streams cost nothing.
 * Every walk uses its own stack, since chains may be far deeper than the call stack.
 */
export class Signal<T> {
  /** The value that it last had. Only its owner may read this; all others read `value`. */
  current = undefined as T;
  /** The epoch in which `current` last changed; -1 until there is a value. */
  private version = -1;
  /** What `current` was computed from. */
  private inputs: readonly unknown[] = NONE;
  private failure: { error: unknown } | null = null;
  /**
   * Its values from before each trial of this commit, so that a change which is undone is no change. There may be
   * several, since a subscriber can open a batch after some streams have emitted.
   */
  private memos: Memo<T> | null = null;
  private firstListener: Listener<T> | null = null;
  private lastListener: Listener<T> | null = null;
  private dependents: Set<Signal<unknown>> | null = null;
  private checkedAt = -1;
  private flags: number = Flag.Dirty;

  sources: readonly Signal<unknown>[];
  /** How many of the sources never change. One that switches has one more, which must not be computed until chosen. */
  readonly fixedSourceCount: number;
  private computed = 0;
  private loan: { borrower: Borrower<T>; place: number } | null = null;

  /** Without a lifetime, it ends when all its sources have. */
  constructor(
    readonly recipe: Recipe<T>,
    readonly lifetime: Lifespan | null,
    private readonly equals: Equals<T>,
    sources: readonly Signal<unknown>[],
  ) {
    this.sources = sources.length > 0 ? sources : NONE;
    this.fixedSourceCount = sources.length;
  }

  /** Grows whenever it is computed, for the dataflow view. */
  get computations(): number {
    this.reclaim();
    return this.computed;
  }

  get value(): T {
    if (shared.substitute !== null) return shared.substitute.valueOf(this) as T;
    this.refresh();
    if (this.failure) throw this.failure.error;
    return this.current;
  }

  /** What its value would be with these inputs, and with outside state as it is now. The signal is left as it was. */
  valueFor(inputs: readonly unknown[]): T {
    const hasValue = this.version >= 0;
    if (hasValue && inputs.length > 0 && sameItems(inputs, this.inputs)) return this.current;
    const value = this.recipe.compute(inputs);
    return hasValue && this.equals(this.current, value) ? this.current : value;
  }

  invalidate(): void {
    if (this.markDirty() && this.dependents !== null) this.invalidateBelow();
  }

  publish(): void {
    this.flags &= ~Flag.Queued;
    if (this.firstListener === null) return;
    this.refresh();
    const { current, version, failure, flags } = this;
    for (let listener: Listener<T> | null = this.firstListener; listener !== null; listener = listener.next) {
      const { subscriber, joinedAt } = listener;
      const isNews = listener.version !== version;
      listener.version = version;
      try {
        if (failure !== null) subscriber.error(failure.error);
        else if (isNews && (joinedAt === null || !this.equals(joinedAt.value, current))) subscriber.next(current);
        if (flags & Flag.Ended) subscriber.complete();
      } catch (error) {
        // RxJS catches what a subscriber throws, but not what its teardown does.
        throwLater(error);
      }
    }
  }

  /**
   * Its lifetime may have ended. The next update settles the flag, which until then keeps its owner from delivering.
   */
  checkForEnd(): void {
    this.invalidate();
    this.flags |= Flag.Ended;
  }

  /**
   * `invalidate`, for an owner of many signals with no sources, which promises to `publish` or `deliver` each at the
   * commit.
   */
  invalidateForOwner(): void {
    if (this.dependents === null) this.flags |= Flag.Dirty;
    else this.invalidate();
  }

  /** `publish` with the value already computed by its owner, at half the cost. */
  deliver(next: T): void {
    if (this.flags !== (Flag.Watched | Flag.Dirty) || this.memos !== null) return this.publish();
    this.flags = Flag.Watched;
    this.computed++;
    // A read may have computed the same value before, and then the subscribers have yet to hear of it.
    if (this.equals(this.current, next)) return this.publish();
    const version = (this.version = shared.epoch);
    this.current = next;
    for (let listener = this.firstListener; listener !== null; listener = listener.next) {
      if (listener.version === version) continue;
      listener.version = version;
      try {
        if (listener.joinedAt === null || !this.equals(listener.joinedAt.value, next)) listener.subscriber.next(next);
      } catch (error) {
        throwLater(error);
      }
    }
  }

  /**
   * Hands its one subscriber to its owner, which then emits frame after frame without touching the signal: that takes a
   * quarter off a frame of many streams. Anything else that needs the signal takes it back first.
   * Returns null unless it is up to date, and has just one subscriber and nothing that derives from it.
   */
  lend(borrower: Borrower<T>, place: number): Subscriber<T> | null {
    const listener = this.firstListener;
    if (this.dependents !== null || this.flags !== Flag.Watched || this.memos !== null) return null;
    if (listener?.version !== this.version || listener.next !== null || listener.joinedAt !== null) return null;
    this.flags |= Flag.Lent;
    this.loan = { borrower, place };
    return listener.subscriber;
  }

  /** Its version stays as it was, since the subscriber has had every value and nothing else has seen any. */
  reclaim(): void {
    if (!(this.flags & Flag.Lent)) return;
    const { value, isOutdated } = this.loan!.borrower.giveBack(this.loan!.place);
    this.loan = null;
    this.current = value;
    this.flags = (this.flags & ~Flag.Lent) | (isOutdated ? Flag.Dirty : 0);
    this.computed++;
  }

  private invalidateBelow(): void {
    let marked: Signal<unknown>[] | undefined;
    for (let next = 0, below = this.dependents; below; below = marked?.[next++]?.dependents ?? null) {
      for (const dependent of below) if (dependent.markDirty() && dependent.dependents) (marked ??= []).push(dependent);
    }
  }

  private markDirty(): boolean {
    this.reclaim();
    const { flags } = this;
    if ((flags & (Flag.Watched | Flag.Dirty)) !== Flag.Watched) return false;
    if (flags & Flag.Queued || this.firstListener === null) {
      this.flags = flags | Flag.Dirty;
      if (flags & Flag.Pinned) this.recipe.onDirty?.();
    } else {
      this.flags = flags | Flag.Dirty | Flag.Queued;
      publishAtCommit(this);
    }
    return true;
  }

  private isFresh(): boolean {
    this.reclaim();
    return this.flags & Flag.Watched ? !(this.flags & Flag.Dirty) : this.checkedAt === shared.epoch;
  }

  refresh(): void {
    if (this.isFresh()) return;
    if (this.sourcesAreFresh()) this.update();
    else this.refreshFromSources();
  }

  private sourcesAreFresh(): boolean {
    const { sources } = this;
    for (let i = 0; i < this.fixedSourceCount; i++) if (!sources[i].isFresh()) return false;
    return true;
  }

  private refreshFromSources(): void {
    const stack: Signal<unknown>[] = [this];
    while (stack.length > 0) {
      const height = stack.length;
      const signal = stack[height - 1];
      for (let i = 0; i < signal.fixedSourceCount && !signal.isFresh(); i++) {
        if (!signal.sources[i].isFresh()) stack.push(signal.sources[i]);
      }
      if (stack.length > height) continue;
      if (!signal.isFresh()) signal.update();
      stack.pop();
    }
  }

  /** Brings this signal up to date; its sources already are. */
  private update(): void {
    this.checkedAt = shared.epoch;
    this.flags &= ~(Flag.Dirty | Flag.Ended);
    this.failure = null;
    if (this.lifetime !== null && this.lifetime.ended) this.flags |= Flag.Ended;
    if (this.sources === NONE) this.recompute(NONE);
    else this.followSources();
  }

  private switchSource(): void {
    const [first, previous] = this.sources;
    if (first.failure !== null) return;
    let chosen;
    try {
      chosen = this.recipe.choose!(first.current);
    } catch (error) {
      this.failure = { error };
      return;
    }
    chosen.refresh();
    if (chosen === previous) return;
    this.sources = [first, chosen];
    if (!(this.flags & Flag.Watched)) return;
    this.setDependency(chosen, true);
    chosen.updateWatching();
    this.setDependency(previous, false);
    previous.updateWatching();
  }

  private followSources(): void {
    if (this.recipe.choose) this.switchSource();
    const { sources } = this;
    const inputs = new Array<unknown>(sources.length);
    let flagsOfAll = this.lifetime === null ? Flag.Ended : 0;
    for (let i = 0; i < sources.length; i++) {
      const source = sources[i];
      inputs[i] = source.current;
      flagsOfAll &= source.flags;
      this.failure ??= source.failure;
    }
    this.flags |= flagsOfAll;
    if (this.failure !== null || (this.version >= 0 && sameItems(inputs, this.inputs))) return;
    let memo = this.memos;
    while (memo !== null && !sameItems(inputs, memo.inputs)) memo = memo.earlier;
    if (memo === null) return this.recompute(inputs);
    this.remember();
    this.restore(memo);
  }

  private recompute(inputs: readonly unknown[]): void {
    this.remember();
    this.computed++;
    shared.computeDepth++;
    try {
      const next = this.recipe.compute(inputs);
      const memo = this.memos === null ? null : this.memoEqualTo(next);
      if (memo !== null) {
        this.restore(memo);
      } else if (this.version < 0 || !this.equals(this.current, next)) {
        this.current = next;
        this.version = shared.epoch;
      }
      this.inputs = inputs;
    } catch (error) {
      this.failure = { error };
    }
    shared.computeDepth--;
  }

  /** Call before the value changes. */
  private remember(): void {
    const { trial } = shared;
    const { memos: earlier, current: value, version, inputs } = this;
    if (trial === 0 || version < 0 || earlier?.trial === trial) return;
    this.memos = { trial, earlier, value, version, inputs };
    if (earlier === null) this.forgetAfterCommit();
  }

  // Apart from `remember`, so that the closure costs nothing on the usual path.
  private forgetAfterCommit(): void {
    afterCommit(() => (this.memos = null));
  }

  /** The earliest, since that is the one which subscribers have seen, if any is. */
  private memoEqualTo(value: T): Memo<T> | null {
    let found = null;
    for (let memo = this.memos; memo !== null; memo = memo.earlier) if (this.equals(memo.value, value)) found = memo;
    return found;
  }

  private restore(memo: Memo<T>): void {
    ({ value: this.current, version: this.version, inputs: this.inputs } = memo);
  }

  attach(subscriber: Subscriber<T>): void {
    if (shared.substitute !== null) refuseIfOnlyReading();
    const { value, version, lastListener: previous } = this;
    const listener: Listener<T> = { subscriber, version, joinedAt: null, previous, next: null };
    if (shared.batchDepth > 0) {
      listener.joinedAt = { value };
      afterCommit(() => (listener.joinedAt = null));
    }
    this.link(previous, listener);
    this.link(listener, null);
    this.updateWatching();
    subscriber.add(() => {
      this.link(listener.previous, listener.next);
      this.updateWatching();
    });
    notifyNow(() => {
      subscriber.next(value);
      if (this.flags & Flag.Ended) subscriber.complete();
    });
  }

  /** Call it on a fresh signal. */
  pin(pinned: boolean): void {
    this.flags = pinned ? this.flags | Flag.Pinned : this.flags & ~Flag.Pinned;
    this.updateWatching();
  }

  private link(previous: Listener<T> | null, next: Listener<T> | null): void {
    if (previous) previous.next = next;
    else this.firstListener = next;
    if (next) next.previous = previous;
    else this.lastListener = previous;
  }

  /** Links to the sources only while someone listens, so an unused stream can be collected. */
  private updateWatching(): void {
    const stack: Signal<unknown>[] = [this];
    for (let signal = stack.pop(); signal; signal = stack.pop()) {
      const watched =
        signal.firstListener !== null || signal.dependents !== null || Boolean(signal.flags & Flag.Pinned);
      if (watched === Boolean(signal.flags & Flag.Watched)) continue;
      signal.flags ^= Flag.Watched;
      signal.lifetime?.track(signal, watched);
      signal.recipe.onWatch?.(watched);
      for (const source of signal.sources) {
        signal.setDependency(source, watched);
        stack.push(source);
      }
    }
  }

  private setDependency(source: Signal<unknown>, depends: boolean): void {
    source.reclaim();
    if (depends) (source.dependents ??= new Set()).add(this);
    else if (source.dependents?.delete(this) && source.dependents.size === 0) source.dependents = null;
  }
}

export function sameItems(a: readonly unknown[], b: readonly unknown[]): boolean {
  for (let i = 0; i < a.length; i++) if (!Object.is(a[i], b[i])) return false;
  return true;
}

export function throwLater(error: unknown): void {
  setTimeout(() => {
    throw error;
  });
}
