import type { Equals } from "./equals.js";
import type { Lifespan } from "./lifetime.js";
import type { Signal } from "./signal.js";
import { Stream } from "./stream.js";

/**
 * Follows whichever stream `pick` gives for the value of `key$`, and changes over within the commit that changes that.
 * It keeps one stream alive for its subscribers while what lies behind it is built again. `pick` must give the same
 * stream for the same key.
 */
export class Switched<Key, T> extends Stream<T> {
  constructor(
    lifetime: Lifespan,
    key$: Stream<Key>,
    private readonly pick: (key: Key) => Stream<T>,
    equals: Equals<T>,
  ) {
    super(lifetime, equals, [key$]);
  }

  choose(key: Key): Signal<unknown> {
    return this.pick(key).signal;
  }

  compute([, value]: readonly [Key, T]): T {
    return value;
  }
}
