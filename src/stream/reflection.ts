import type { Equals } from "./equals.js";
import type { Lifespan } from "./lifetime.js";
import { Stream } from "./stream.js";

/** A stream of some outside state. Whoever changes that state invalidates the stream's signal. */
export class Reflection<T> extends Stream<T> {
  constructor(
    lifetime: Lifespan,
    private readonly read: () => T,
    equals: Equals<T>,
  ) {
    super(lifetime, equals);
  }

  compute(): T {
    return this.read();
  }
}
