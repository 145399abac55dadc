import { firstFrameTime } from "../animation/timeline.js";
import type { Snapshot } from "../formats/writing.js";
import { withLength } from "../math/vector.js";
import type { BodyDescription } from "../model/description.js";
import { givenLength } from "../rig/bone-length.js";
import { describe } from "../rig/describe.js";
import { copyPose, isOverlaid } from "../rig/driving.js";
import type { Rig } from "../rig/rig.js";

export function snapshotOf(
  rig: Rig,
  { body, fps }: { body?: { describe(): BodyDescription }; fps?: number },
): Snapshot {
  const { model } = rig.state;
  const pose = copyPose(rig.state.pose);
  const timelines = new Map([null, ...model.clips].map((clip) => [clip, rig.timelineOf(clip?.name ?? null)]));
  const atRest = copyPose(pose);
  atRest.setClip(null);
  return {
    model,
    description: { ...describe(rig.state), ...(body && { body: body.describe() }) },
    clip: rig.state.clipNamed(rig.clip.value),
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
