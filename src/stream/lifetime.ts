import { Subject } from "rxjs";
import { write } from "./commit.js";
import { Slot } from "./slot.js";

interface Watched {
  checkForEnd(): void;
}

/** What a group of streams shares: an end, and a place for the errors of the feeds that drive them. */
export class Lifetime {
  readonly errors: Subject<unknown>;
  private readonly watched = new Set<Watched>();
  private readonly over = new Slot<boolean>(false, Object.is, () =>
    this.watched.forEach((stream) => stream.checkForEnd()),
  );

  /** Ends with `parent` at the latest. The parent holds on to nothing but its watched streams. */
  constructor(private readonly parent?: Lifetime) {
    this.errors = parent?.errors ?? new Subject();
  }

  get ended(): boolean {
    return this.over.value || (this.parent !== undefined && this.parent.ended);
  }

  /** A write like any other, so the frame under way reaches its subscribers before they complete. */
  end(): void {
    write({ apply: () => this.over.put(true) }, undefined);
  }

  track(stream: Watched, watched: boolean): void {
    if (watched) this.watched.add(stream);
    else this.watched.delete(stream);
    this.parent?.track(stream, watched);
  }

  report(error: unknown): void {
    if (this.errors.observed) this.errors.next(error);
    else console.warn("rigstream: a feed failed, and nothing is subscribed to errors$:", error);
  }
}
