import { revertOnFailure, shared } from "./commit.js";
import type { Equals } from "./equals.js";

/** One piece of state that a failed batch restores. Call `put` only from inside a write. */
export class Slot<T> {
  constructor(
    public value: T,
    private readonly equals: Equals<T>,
    private readonly changed: (value: T) => void,
  ) {}

  put(next: T): void {
    if (this.equals(this.value, next)) return;
    revertOnFailure(this, this.value);
    this.apply(next);
  }

  /** Stores a value with no check. */
  apply(value: T): void {
    this.value = value;
    shared.epoch++;
    this.changed(value);
  }
}
