import { Observable } from "rxjs";
import type { Equals } from "./equals.js";
import { latest } from "./latest.js";
import type { Lifespan } from "./lifetime.js";
import { Signal } from "./signal.js";

export type AnyStream = Stream<unknown>;

/** An observable with a current value. It emits on subscription, and then once for each commit that changes it. */
export abstract class Stream<T> extends Observable<T> {
  /** @internal */
  readonly signal: Signal<T>;

  /** @internal */
  constructor(
    /** @internal */ protected readonly lifetime: Lifespan | null,
    equals: Equals<T>,
    sources: readonly AnyStream[] = [],
  ) {
    super(function (subscriber) {
      (this as Stream<T>).signal.attach(subscriber);
    });
    this.signal = new Signal(
      this,
      lifetime,
      equals,
      sources.map((source) => source.signal),
    );
  }

  /** The value a subscriber would get now. */
  get value(): T {
    return this.signal.value;
  }

  /** For `for await`. A slow loop gets the latest value, and nothing queues. */
  [Symbol.asyncIterator](): AsyncIterableIterator<T> {
    return latest(this);
  }

  /** @internal Vue makes a deep proxy of any object that has no tag. */
  get [Symbol.toStringTag](): string {
    return "Stream";
  }

  /** @internal */
  abstract compute(inputs: readonly unknown[]): T;
}
