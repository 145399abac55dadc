import { shared } from "./commit.js";
import type { Lifespan } from "./lifetime.js";
import { Stream } from "./stream.js";

/** Says that some outside state may have changed, at no cost for saying what. */
export class Pulse extends Stream<number> {
  private count = 0;

  constructor(lifetime: Lifespan) {
    super(lifetime, Object.is);
  }

  /** Call from inside a write. */
  fire(): void {
    this.count++;
    shared.epoch++;
    this.signal.invalidate();
  }

  compute(): number {
    return shared.substitute === null ? this.count : -shared.substitute.stamp;
  }
}
