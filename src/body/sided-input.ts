import { checkSides, type Check } from "../description/check-body.js";
import type { AllSides, Sides } from "../description/description.js";
import { Cell, Input } from "../stream/input.js";
import type { Lifetime } from "../stream/lifetime.js";
import { sameData } from "../stream/same-data.js";
import type { AnyStream, Stream } from "../stream/stream.js";

export type SidesCell<T> = Cell<AllSides<T>, Partial<AllSides<T>>, Partial<AllSides<T>>>;

export function sidesCell<T>(
  lifetime: Lifetime,
  initial: AllSides<T>,
  check: Check<T>,
  owner: string,
  changed?: (sides: AllSides<T>) => void,
): SidesCell<T> {
  return new Cell(lifetime, initial, {
    check: (edit: Partial<AllSides<T>>) => checkSides(edit, check, owner),
    merge: (sides, edit) => ({ ...sides, ...edit }),
    equals: sameData,
    changed,
  });
}

/** The stream of a bone's or a joint's points on each side. `set` takes the settings they follow from, by side. */
export class SidedInput<Points, Setting> extends Input<Sides<Points>, Partial<Sides<Setting>>> {
  /** The descriptors of a bone, or the distances of a joint. */
  readonly settings$: Stream<Sides<Setting>>;

  /** @internal `points` reads the values of `sources`. */
  constructor(
    lifetime: Lifetime,
    private readonly settings: Input<Sides<Setting>, Partial<Sides<Setting>>>,
    sources: readonly AnyStream[],
    private readonly points: () => Sides<Points>,
  ) {
    super(lifetime, sameData, [settings, ...sources]);
    this.settings$ = settings;
  }

  set(edit: Partial<Sides<Setting>>): void {
    this.settings.set(edit);
  }

  /** @internal */
  compute(): Sides<Points> {
    return this.points();
  }
}
