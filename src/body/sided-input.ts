import type { Sides } from "../description/description.js";
import type { Model } from "../description/model.js";
import { Input } from "../stream/input.js";
import type { Lifespan } from "../stream/lifetime.js";
import { sameData } from "../stream/same-data.js";
import type { Signal } from "../stream/signal.js";
import type { Stream } from "../stream/stream.js";

/** The stream of a bone's or a joint's points on each side. `set` takes the settings they follow from, by side. */
export class SidedInput<Points, Setting> extends Input<Sides<Points>, Partial<Sides<Setting>>> {
  /** The descriptors of a bone, or the distances of a joint. */
  readonly settings$: Stream<Sides<Setting>>;
  private points$: Stream<Sides<Points>>;

  /** @internal `current` gives the points' stream for the present tree, or nothing once the bone is removed. */
  constructor(
    lifetime: Lifespan,
    private readonly settings: Input<Sides<Setting>, Partial<Sides<Setting>>>,
    model$: Stream<Model>,
    private readonly current: () => Stream<Sides<Points>> | undefined,
  ) {
    super(lifetime, sameData, [model$]);
    this.settings$ = settings;
    this.points$ = current()!;
  }

  set(edit: Partial<Sides<Setting>>): void {
    this.settings.set(edit);
  }

  /** @internal */
  choose(): Signal<unknown> {
    return (this.points$ = this.current() ?? this.points$).signal;
  }

  /** @internal */
  compute([, points]: readonly [Model, Sides<Points>]): Sides<Points> {
    return points;
  }
}
