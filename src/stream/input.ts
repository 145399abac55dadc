import type { Observer } from "rxjs";
import { write, type WriteTarget } from "./commit.js";
import type { Equals } from "./equals.js";
import { Lifetime, type Lifespan } from "./lifetime.js";
import { Slot } from "./slot.js";
import { Stream } from "./stream.js";

/** A stream you can write to: with `set`, or by subscribing it to any observable (a feed). */
export abstract class Input<T, Edit = T> extends Stream<T> implements Observer<Edit> {
  /** @internal */
  declare protected readonly lifetime: Lifespan;

  /** Writes. A bad value throws and changes nothing. */
  abstract set(edit: Edit): void;

  /** Writes for a feed, which has no one to throw to: a bad value goes to `errors$`. */
  next(edit: Edit): void {
    if (this.lifetime.ended) return;
    try {
      this.set(edit);
    } catch (error) {
      this.lifetime.report(error);
    }
  }

  /** A feed's failure goes to `errors$`, and the input lives on. */
  error(error: unknown): void {
    if (!this.lifetime.ended) this.lifetime.report(error);
  }

  /** A feed's end is not the input's. */
  complete(): void {}

  /** @internal Hands a checked edit to the commit, which applies it now or, inside a subscriber, next. */
  protected submit<Checked>(this: WriteTarget<Checked> & Input<T, Edit>, checked: Checked): void {
    if (this.lifetime.ended) throw this.lifetime.endedError();
    write(this, checked);
  }
}

export interface CellOptions<T, Edit, Checked> {
  check: (edit: Edit) => Checked;
  /** How an edit joins the value. By default it replaces it. */
  merge?: (value: T, checked: Checked) => T;
  equals?: Equals<T>;
  changed?: (value: T) => void;
}

/** An input that holds its own value. */
export class Cell<T, Edit = T, Checked = T> extends Input<T, Edit> {
  readonly slot: Slot<T>;

  constructor(
    lifetime: Lifespan,
    initial: T,
    private readonly options: CellOptions<T, Edit, Checked>,
  ) {
    const { equals = Object.is, changed } = options;
    super(lifetime, equals);
    this.slot = new Slot<T>(initial, equals, (value) => {
      this.signal.invalidate();
      changed?.(value);
    });
  }

  compute(): T {
    return this.slot.value;
  }

  set(edit: Edit): void {
    this.submit(this.options.check(edit));
  }

  apply(checked: Checked): void {
    const { merge } = this.options;
    this.slot.put(merge ? merge(this.slot.value, checked) : (checked as unknown as T));
  }
}

/** Makes an input of your own, to use in `derive` beside a rig's streams. */
export function input<T>(initial: T, options: { equals?: Equals<T> } = {}): Input<T> {
  return new Cell<T>(new Lifetime(), initial, { check: (value) => value, equals: options.equals });
}
