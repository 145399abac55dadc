// The one scheduler behind every stream. It is global so that a commit can span rigs.

/** A stream with subscribers, waiting for the commit to end. */
export interface Publisher {
  publish(): void;
}

/** Work that finishes a commit's writes. `commit` tells one commit from the next. */
export interface Settling {
  settle(commit: number): void;
}

/** Where a checked write lands. `apply` must not throw. */
export interface WriteTarget<T> {
  apply(write: T): void;
  /** Called in place of its turn, for a subscriber's write whose batch has failed. */
  drop?(write: T): void;
}

interface Write {
  readonly target: WriteTarget<unknown>;
  readonly value: unknown;
}

/** Stands in for every stream's value while some code reads a rig at another time. */
export interface Substitute {
  valueOf(signal: unknown): unknown;
  /** Gives a signal a value of its own on the side, in place of a write. */
  hold(signal: unknown, value: unknown): void;
  /** Differs for each state of things that it has stood for. */
  readonly stamp: number;
}

/** Subscribers that write may chain this many commits before the loop counts as endless. */
const MAX_CHAINED_COMMITS = 1000;

/** What streams look at on every update. */
export const shared = {
  /** Grows with every change, so a stream checked in this epoch needs no second look. */
  epoch: 0,
  batchDepth: 0,
  /** Above 0 while a stream computes, during which writes are refused. */
  computeDepth: 0,
  /**
   * Not 0 during a batch, and while settlers run: what streams compute then may yet be undone. It differs for each such
   * stretch.
   */
  trial: 0,
  substitute: null as Substitute | null,
};

let notifying = false;
/** Its length never shrinks, so that a steady frame allocates nothing. */
const publishers: (Publisher | null)[] = [];
let publisherCount = 0;
const settlers: Settling[] = [];
let trials = 0;
const queuedWrites: Write[] = [];
const undoLog: Write[] = [];
let isRollingBack = false;
const cleanUps: (() => void)[] = [];

export function publishAtCommit(publisher: Publisher): void {
  publishers[publisherCount++] = publisher;
}

export function settleAtCommit(settler: Settling): void {
  settlers.push(settler);
}

/** Inside a batch, notes that applying `before` to `target` undoes the change that is about to be made. */
export function revertOnFailure<T>(target: WriteTarget<T>, before: T): void {
  if (shared.batchDepth > 0 && !isRollingBack) undoLog.push({ target, value: before });
}

export function afterCommit(cleanUp: () => void): void {
  cleanUps.push(cleanUp);
}

/** Whether a write made now would wait for the next commit, as a subscriber's does. */
export function isDeferring(): boolean {
  return notifying;
}

export function refuseIfOnlyReading(): void {
  if (shared.substitute !== null) throw new Error("the function given to rig.at can only read values");
  if (shared.computeDepth > 0)
    throw new Error("a derive function cannot write to an input: write from a subscriber instead");
}

export function write<T>(target: WriteTarget<T>, value: T): void {
  if (shared.computeDepth > 0) refuseIfOnlyReading();
  if (notifying) {
    queuedWrites.push({ target, value });
    if (shared.batchDepth === 0) return;
  }
  target.apply(value);
  if (shared.batchDepth === 0) commit();
}

/**
 * Runs `writes` and commits what it wrote as one frame. Reads inside it see its writes.
 * If it throws, nothing has changed. It must be synchronous: a write after an `await` is a commit of its own.
 */
export function batch<T>(writes: () => T): T {
  const undoMark = undoLog.length;
  const queueMark = queuedWrites.length;
  if (shared.batchDepth++ === 0) shared.trial = ++trials;
  try {
    return writes();
  } catch (error) {
    rollBack(undoMark);
    for (const { target, value } of queuedWrites.splice(queueMark).reverse()) target.drop?.(value);
    throw error;
  } finally {
    if (--shared.batchDepth === 0) {
      // Inside a subscriber the batch was a rehearsal: the other subscribers must still see the current frame.
      if (notifying) rollBack(0);
      undoLog.length = 0;
      shared.trial = 0;
      if (!notifying && shared.computeDepth === 0) commit();
    }
  }
}

function rollBack(mark: number): void {
  isRollingBack = true;
  for (const { target, value } of undoLog.splice(mark).reverse()) target.apply(value);
  isRollingBack = false;
}

/** Runs a subscriber's first call under the same rule as its later ones: what it writes is the next commit. */
export function notifyNow(notify: () => void): void {
  if (notifying || shared.batchDepth > 0 || shared.computeDepth > 0) return notify();
  notifying = true;
  try {
    notify();
  } finally {
    notifying = false;
    commit();
  }
}

function commit(): void {
  for (let commits = 1; ; commits++) {
    if (settlers.length > 0) settleAll();
    if (publisherCount > 0) publishAll();
    while (cleanUps.length > 0) cleanUps.pop()!();
    if (queuedWrites.length === 0) return;
    const writes = queuedWrites.splice(0);
    if (commits === MAX_CHAINED_COMMITS) {
      for (const { target, value } of writes.reverse()) target.drop?.(value);
      throw new Error(
        `a feedback loop did not settle in ${MAX_CHAINED_COMMITS} commits: a subscriber keeps changing an input it depends on`,
      );
    }
    for (const { target, value } of writes) target.apply(value);
  }
}

function settleAll(): void {
  notifying = true;
  const commit = (shared.trial = ++trials);
  for (const settler of settlers) settler.settle(commit);
  settlers.length = 0;
  shared.trial = 0;
  notifying = false;
}

function publishAll(): void {
  notifying = true;
  for (let i = 0; i < publisherCount; i++) {
    publishers[i]!.publish();
    publishers[i] = null;
  }
  publisherCount = 0;
  notifying = false;
}
