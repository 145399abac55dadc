import { KINDS, placesIn, type Kind } from "../description/matching.js";
import type { Model } from "../description/model.js";
import type { Pose } from "../runtime/pose.js";
import { Member, type Owner } from "./member.js";

/** A model, with the identity of each of its nodes, bones and controls. It never changes: an edit makes another. */
export class Tree {
  private readonly lists: Partial<Record<Kind, readonly Member[]>> = {};

  constructor(
    private readonly owner: Owner,
    readonly model: Model,
  ) {}

  /** In the model's order. A rig's first tree makes them on demand, so that one which is only played needs none. */
  members(kind: Kind): readonly Member[] {
    return (this.lists[kind] ??= this.model[kind].map((_, index) => new Member(this.owner, kind, index)));
  }

  /** The members of every kind. */
  all(): Member[] {
    return ([] as Member[]).concat(...KINDS.map((kind) => this.members(kind)));
  }

  /**
   * The tree of `pose`, which an edit of this one has made. What this tree has too keeps its member. What is new takes
   * the member that it has in `promised`, or else a new one.
   */
  edited(pose: Pose, promised?: Tree): Tree {
    const { model } = pose;
    const next = new Tree(this.owner, model);
    for (const kind of KINDS) {
      const [kept, given] = [this, promised].map((tree) => tree?.counterparts(kind, model));
      next.lists[kind] = model[kind].map(
        (_, i) => kept![i] ?? given?.[i] ?? Object.assign(new Member(this.owner, kind, i), { outside: pose }),
      );
    }
    return next;
  }

  /** Makes it the tree that its members are in, in place of another, whose last pose is `lastPose`. */
  replace(other: Tree, lastPose: Pose): void {
    for (const member of other.all()) member.outside = lastPose;
    for (const kind of KINDS) {
      this.members(kind).forEach((member, index) => {
        member.outside = null;
        member.index = index;
      });
    }
  }

  private counterparts(kind: Kind, other: Model): (Member | undefined)[] {
    const members = this.members(kind);
    return Array.from(placesIn(this.model, kind, other), (index) => members[index]);
  }
}
