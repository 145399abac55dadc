// Makes an edit of the tree an ordinary write: checked at once, applied in one commit, and undone by a failed batch.

import { editedPose, type TreeEdit } from "../runtime/edited-pose.js";
import { isDeferring, refuseIfOnlyReading, write } from "../stream/commit.js";
import type { Lifespan } from "../stream/lifetime.js";
import type { RigState, Version } from "./rig-state.js";
import type { Tree } from "./tree.js";

/**
 * Returns the tree that the edit makes, in which to look up what it adds. `subject` is the rig, or the node or bone
 * that is edited.
 */
export function editTree(state: RigState, subject: Lifespan, edit: TreeEdit): Tree {
  refuseIfOnlyReading();
  if (subject.ended) throw subject.endedError();
  const base = state.upcoming.at(-1) ?? state;
  const checked = editedVersion(base, edit);
  if (checked === null) return base.tree;
  if (isDeferring()) defer(state, edit, base.tree, checked);
  else write({ apply: () => state.install(checked) }, undefined);
  return checked.tree;
}

/** What the user gave, safe from their later changes if the edit has to wait for the next commit. */
export function keptForLater<T>(given: T): T {
  try {
    return isDeferring() ? structuredClone(given) : given;
  } catch {
    // What cannot be cloned is no plain data, and its check will say so better.
    return given;
  }
}

/** Null where the edit changes nothing. */
function editedVersion({ tree, pose }: Version, edit: TreeEdit, promised?: Tree): Version | null {
  const edited = editedPose(pose, edit);
  return edited && { tree: tree.edited(edited, promised), pose: edited };
}

/**
 * A subscriber's edit is made again in its turn, since the writes queued before it change the pose that it starts from.
 * The handles that the subscriber was given stay the right ones.
 */
function defer(state: RigState, edit: TreeEdit, base: Tree, checked: Version): void {
  const known = new Set(base.all());
  const added = checked.tree.all().filter((member) => !known.has(member));
  for (const member of added) member.isAwaited = true;
  state.upcoming.push(checked);
  const stopAwaiting = (): void => {
    for (const member of added) member.isAwaited = false;
    state.upcoming.splice(state.upcoming.indexOf(checked), 1);
    // If the edit is not made after all, the streams of what it would have added must complete.
    state.changes$.fire();
    state.lifetime.recheck();
  };
  const apply = (): void => {
    // A batch inside a subscriber applies its writes at once as well, but only to read them, and then undoes them.
    const isRehearsal = isDeferring();
    if (!isRehearsal) stopAwaiting();
    try {
      const version = editedVersion(state, edit, checked.tree);
      if (version) state.install(version);
    } catch (error) {
      if (!isRehearsal) state.lifetime.report(error);
    }
  };
  write({ apply, drop: stopAwaiting }, undefined);
}
