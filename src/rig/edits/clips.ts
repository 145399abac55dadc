import { plainClip } from "../../clip/describe-clip.js";
import { checkName } from "../../description/check-values.js";
import type { ClipDescription } from "../../description/description.js";
import { RigError, show } from "../../description/errors.js";
import type { Clip, Model } from "../../description/model.js";
import { findClip } from "../../description/queries.js";
import type { TreeEdit } from "../../runtime/edited-pose.js";

/** How to get the keys of each entry that a `rig.clips` has listed. */
const keysBehind = new WeakMap<object, () => ClipDescription>();

/** The entries of `rig.clips`. */
export function listedClips(model: Model): Clip[] {
  return model.clips.map((clip) => {
    const { name, start, duration, fps } = clip;
    const entry = { name, start, duration, fps };
    keysBehind.set(entry, () => plainClip(model, clip));
    return entry;
  });
}

/** An entry of any rig's `clips` has the type of a description, so it is taken as the clip that it stands for. */
export function clipDescription(given: ClipDescription): ClipDescription {
  const clip = keysBehind.get(given)?.() ?? given;
  const name = checkName(clip?.name, "a clip's name");
  if ("duration" in clip && !(clip.tracks ?? clip.moves ?? clip.curves)) {
    throw new RigError(
      `clip ${show(name)} is a copy of an entry of rig.clips, which has no keys; get those with rig.getClip`,
    );
  }
  return clip;
}

export function addClip(clip: ClipDescription): TreeEdit {
  return (rig) => {
    if (rig.clips?.some(({ name }) => name === clip.name)) {
      throw new RigError(
        `there is a clip named ${show(clip.name)} already; give the new one another name, or remove that one`,
      );
    }
    return { ...rig, clips: [...(rig.clips ?? []), clip] };
  };
}

export function removeClip(name: string): TreeEdit {
  return (rig, { model }) => {
    const place = model.clips.indexOf(findClip(model, name));
    return { ...rig, clips: rig.clips!.toSpliced(place, 1) };
  };
}
