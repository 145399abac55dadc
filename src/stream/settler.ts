import { settleAtCommit, type Settling } from "./commit.js";
import type { Lifetime } from "./lifetime.js";
import { Signal } from "./signal.js";
import type { AnyStream } from "./stream.js";

/** A settler that wakes itself this often in one commit is given up on until the next. */
export const MAX_ROUNDS = 50;

/** Runs after the writes of each commit that touches its sources, before any subscriber hears of them. */
export class Settler implements Settling {
  private readonly signal: Signal<null>;
  private round = { commit: -1, count: 0 };
  private isStopped = false;

  /** `run` may change slots, and must not throw. */
  constructor(
    private readonly lifetime: Lifetime,
    sources: readonly AnyStream[],
    private readonly run: () => void,
  ) {
    this.signal = new Signal<null>(
      { compute: () => null, onDirty: () => settleAtCommit(this) },
      null,
      Object.is,
      sources.map((source) => source.signal),
    );
    this.signal.refresh();
    this.signal.pin(true);
  }

  settle(commit: number): void {
    if (this.isStopped) return;
    if (this.lifetime.ended) return this.stop();
    this.signal.refresh();
    if (this.round.commit !== commit) this.round = { commit, count: 0 };
    if (++this.round.count <= MAX_ROUNDS) this.run();
    else this.lifetime.report(new Error("a target did not settle: it moves with what is made to follow it"));
  }

  stop(): void {
    this.isStopped = true;
    this.signal.pin(false);
  }
}
