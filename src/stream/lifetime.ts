import { Subject } from "rxjs";
import { write } from "./commit.js";
import { Slot } from "./slot.js";

export interface Watched {
  checkForEnd(): void;
}

/** All that a stream asks of whatever it ends with. */
export interface Lifespan {
  readonly ended: boolean;
  /** The error for a write that comes after the end. */
  endedError(): Error;
  /** Remembers a stream while it is watched, to tell it of the end. */
  track(stream: Watched, watched: boolean): void;
  report(error: unknown): void;
}

/** What a group of streams shares: an end, and a place for the errors of the feeds that drive them. */
export class Lifetime implements Lifespan {
  readonly errors = new Subject<unknown>();
  private readonly watched = new Set<Watched>();
  private readonly over = new Slot<boolean>(false, Object.is, () => this.recheck());

  /** Ends with `parent` at the latest. The parent holds on to nothing but its watched streams. */
  constructor(private readonly parent?: Lifespan) {}

  get ended(): boolean {
    return this.over.value || (this.parent !== undefined && this.parent.ended);
  }

  /** A write like any other, so the frame under way reaches its subscribers before they complete. */
  end(): void {
    write({ apply: () => this.over.put(true) }, undefined);
  }

  endedError(): Error {
    return new Error("cannot write after dispose()");
  }

  /** Has every watched stream look again at its value and at whether it has ended. Call it from inside a write. */
  recheck(): void {
    this.watched.forEach((stream) => stream.checkForEnd());
  }

  track(stream: Watched, watched: boolean): void {
    if (watched) this.watched.add(stream);
    else this.watched.delete(stream);
    this.parent?.track(stream, watched);
  }

  report(error: unknown): void {
    if (this.parent) this.parent.report(error);
    else if (this.errors.observed) this.errors.next(error);
    else console.warn("rigstream: a feed failed, and nothing is subscribed to errors$:", error);
  }
}

/** Ends as soon as either does. `inner` must lie within the same rig as `outer`, which then tells it of both ends. */
export function shorterOf(outer: Lifespan, inner: Lifespan): Lifespan {
  return {
    get ended() {
      return outer.ended || inner.ended;
    },
    endedError: () => (outer.ended ? outer : inner).endedError(),
    track: (stream, watched) => inner.track(stream, watched),
    report: (error) => inner.report(error),
  };
}
