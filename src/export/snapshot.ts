import { firstFrameTime } from "../clip/timeline.js";
import type { BodyDescription } from "../description/description.js";
import type { Snapshot } from "../formats/writing.js";
import { withLength } from "../math/vector.js";
import { copyPose, isOverlaid } from "../rig/driving.js";
import type { Rig } from "../rig/rig.js";
import { givenLength } from "../runtime/bone-length.js";

export function snapshotOf(
  rig: Rig,
  { body, fps }: { body?: { describe(): BodyDescription }; fps?: number },
): Snapshot {
  const { model } = rig.core;
  const pose = copyPose(rig.core.pose);
  const timelines = new Map([null, ...model.clips].map((clip) => [clip, rig.timelineOf(clip?.name ?? null)]));
  const atRest = copyPose(pose);
  atRest.setClip(null);
  return {
    model,
    description: { ...rig.core.describe(), ...(body && { body: body.describe() }) },
    clip: model.clips.find(({ name }) => name === rig.clip.value) ?? null,
    poser(clip) {
      const poser = copyPose(pose);
      poser.setClip(clip);
      poser.setTime(0);
      return Object.assign(poser, { isOverlaid: (node: number) => isOverlaid(poser, node) });
    },
    span(clip) {
      const timeline = timelines.get(clip)!;
      return { from: firstFrameTime(timeline), to: timeline.end, fps: fps ?? timeline.fps };
    },
    boneVectors: model.bones.map(({ tail, vector }, bone) => {
      if (tail >= 0) return atRest.local(tail).position;
      const length = givenLength(pose, bone);
      return length === undefined ? vector : withLength(vector, length);
    }),
  };
}
