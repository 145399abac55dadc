import { RigError, show } from "../description/errors.js";
import type { Kind } from "../description/matching.js";
import type { Model } from "../description/model.js";
import type { Pose } from "../runtime/pose.js";
import type { Lifespan, Lifetime, Watched } from "../stream/lifetime.js";

/** What a member asks of its rig. */
export interface Owner {
  readonly pose: Pose;
  readonly lifetime: Lifetime;
}

/**
 * The identity of one node, bone or control, which lasts while edits of the tree renumber it.
 * Its streams end with its removal. Undo and a failed batch bring the same member back, and so the same handle.
 */
export class Member implements Lifespan {
  /** The one `RigNode`, `Bone` or `Control` that stands for it, made when it is first asked for. */
  handle: unknown = null;
  /** While it is not in the tree: the last pose that had it, which keeps its last values. */
  outside: Pose | null = null;
  /** A subscriber has added it, and the commit that puts it into the tree is still to come. */
  isAwaited = false;

  constructor(
    readonly owner: Owner,
    private readonly kind: Kind,
    /** Its place in the model of `pose`. */
    public index: number,
  ) {}

  get pose(): Pose {
    return this.outside ?? this.owner.pose;
  }

  get model(): Model {
    return this.pose.model;
  }

  get name(): string {
    return this.model[this.kind][this.index].name;
  }

  get isInTree(): boolean {
    return this.outside === null;
  }

  get isRemoved(): boolean {
    return this.outside !== null && !this.isAwaited;
  }

  get ended(): boolean {
    return this.isRemoved || this.owner.lifetime.ended;
  }

  /** Its name, where its handle was passed to a rig in place of that. */
  nameIn(owner: Owner): string {
    if (owner !== this.owner)
      throw new RigError(`${this.title} belongs to another rig; to join two rigs, use rig.mount`);
    if (this.isRemoved) throw this.endedError();
    return this.name;
  }

  /** As in a message: `node "Hips"`. */
  get title(): string {
    return `${this.kind.slice(0, -1)} ${show(this.name)}`;
  }

  endedError(): Error {
    if (this.owner.lifetime.ended) return this.owner.lifetime.endedError();
    return new RigError(`${this.title} has been removed`, { file: this.model.name });
  }

  track(stream: Watched, watched: boolean): void {
    this.owner.lifetime.track(stream, watched);
  }

  report(error: unknown): void {
    this.owner.lifetime.report(error);
  }
}
