import type { Equals } from "./equals.js";
import type { Lifespan } from "./lifetime.js";
import { Stream, type AnyStream } from "./stream.js";

export type ValuesOf<Sources extends readonly AnyStream[]> = { -readonly [K in keyof Sources]: Sources[K]["value"] };

/** A stream computed from others, whose values it gets as one list. */
export class Derived<const Sources extends readonly AnyStream[], T> extends Stream<T> {
  constructor(
    lifetime: Lifespan | null,
    sources: Sources,
    private readonly combine: (values: ValuesOf<Sources>) => T,
    equals: Equals<T> = Object.is,
  ) {
    super(lifetime, equals, sources);
  }

  compute(inputs: readonly unknown[]): T {
    return this.combine(inputs as ValuesOf<Sources>);
  }
}

/**
 * Combines streams into one that emits at most once a commit. `combine` runs only when a source has changed and
 * someone reads or subscribes. The result completes when all its sources have.
 */
export function derive<const Sources extends readonly AnyStream[], T>(
  sources: Sources,
  combine: (...values: ValuesOf<Sources>) => T,
  options: { equals?: Equals<T> } = {},
): Stream<T> {
  const stranger = Array.isArray(sources) ? sources.findIndex((source) => !(source instanceof Stream)) : NaN;
  if (Number.isNaN(stranger) || sources.length === 0) throw new TypeError("derive takes a list of one or more streams");
  if (stranger >= 0) {
    throw new TypeError(
      `derive: source ${stranger} has no current value. Feed a plain observable into input(initial), and derive from that`,
    );
  }
  return new Derived<Sources, T>(
    null,
    [...sources] as unknown as Sources,
    (values) => combine(...values),
    options.equals,
  );
}
