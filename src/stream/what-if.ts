import { shared, type Substitute } from "./commit.js";
import { sameItems, type Signal } from "./signal.js";
import type { AnyStream } from "./stream.js";

type AnySignal = Signal<unknown>;

/** A stream's value on the side. */
interface Entry {
  stamp: number;
  readonly inputs: readonly unknown[];
  readonly value: unknown;
}

let stamps = 0;

/**
 * Computes streams on the side, from outside state that its user has swapped for a while, such as a rig's pose. No
 * stream notices: none is marked, emits, or loses the value that it holds.
 */
export class WhatIf implements Substitute {
  stamp = 0;
  private readonly entries = new Map<AnySignal, Entry>();
  /** The values that it keeps for good, whatever those streams go on to do. */
  private readonly held: Map<AnySignal, unknown>;

  /** It starts with what `other` holds. */
  constructor(other?: WhatIf) {
    this.held = new Map(other?.held);
  }

  hold(signal: AnySignal, value: unknown): void {
    this.held.set(signal, value);
  }

  /** Holds each input that `streams` derive from at its present value, except for those that `isSwapped` picks. */
  holdInputs(streams: readonly AnyStream[], isSwapped: (input: AnySignal) => boolean): void {
    const above = new Set(streams.map(({ signal }) => signal));
    for (const signal of above) {
      for (const source of signal.sources) above.add(source);
      if (signal.sources.length === 0 && !isSwapped(signal)) this.hold(signal, signal.value);
    }
  }

  /** Inside `read`, every stream's `value` comes from here, and nothing can be written or subscribed to. */
  run<T>(read: () => T): T {
    const outer = shared.substitute;
    // The swapped state may have changed since the last run.
    this.stamp = ++stamps;
    shared.substitute = this;
    shared.computeDepth++;
    try {
      return read();
    } finally {
      shared.computeDepth--;
      shared.substitute = outer;
    }
  }

  /** It keeps a stack of its own, since a chain of streams may be far deeper than the call stack. */
  valueOf(wanted: AnySignal): unknown {
    for (const stack = [wanted]; stack.length > 0;) {
      const signal = stack.at(-1)!;
      const missing = this.isKnown(signal) ? [] : this.sourcesOf(signal).filter((source) => !this.isKnown(source));
      for (const source of missing) stack.push(source);
      if (missing.length > 0) continue;
      if (!this.isKnown(signal)) this.compute(signal);
      stack.pop();
    }
    return this.known(wanted);
  }

  private isKnown(signal: AnySignal): boolean {
    return this.held.has(signal) || this.entries.get(signal)?.stamp === this.stamp;
  }

  private known(signal: AnySignal): unknown {
    return this.held.has(signal) ? this.held.get(signal) : this.entries.get(signal)!.value;
  }

  private sourcesOf({ sources, recipe }: AnySignal): readonly AnySignal[] {
    if (!recipe.choose) return sources;
    return this.isKnown(sources[0]) ? [sources[0], recipe.choose(this.known(sources[0]))] : [sources[0]];
  }

  private compute(signal: AnySignal): void {
    const inputs = this.sourcesOf(signal).map((source) => this.known(source));
    const last = this.entries.get(signal);
    if (last && inputs.length > 0 && sameItems(inputs, last.inputs)) last.stamp = this.stamp;
    else this.entries.set(signal, { stamp: this.stamp, inputs, value: signal.valueFor(inputs) });
  }
}

/**
 * For work that keeps its result in place, such as a mesh's buffers. It gives one made thing to the live streams, and
 * a second to whatever is computed on the side, which would otherwise overwrite the first.
 */
export function liveOrAside<T>(make: (isAside: boolean) => T): () => T {
  const live = make(false);
  let aside: T | undefined;
  return () => (shared.substitute === null ? live : (aside ??= make(true)));
}
