import type { Model } from "../description/model.js";
import { setBoneLength, type EditNode } from "../runtime/bone-length.js";
import type { PlaybackOf } from "../runtime/playback.js";
import { Pose } from "../runtime/pose.js";

/** The pose that a description asks for. No commit is involved, so a rig can be made anywhere, even in a subscriber. */
export function startingPose(model: Model, playbackOf?: PlaybackOf): Pose {
  const { time, clip, layers, controls, lengths, held, started } = model.start;
  const pose = new Pose(model, playbackOf);
  const edit: EditNode = (node, change) =>
    pose.setEdits(node, { ...pose.editsOf(node), ...change(pose.editsOf(node)) });
  pose.setClip(clip);
  pose.setTime(time);
  pose.setLayers(layers);
  for (const [control, value] of controls) pose.holdControl(control, value);
  for (const [bone, length] of lengths) setBoneLength(model, bone, length, edit);
  for (const [node, parts] of held) edit(node, () => ({ held: parts }));
  for (const node of started)
    edit(node, ({ keyframing }) => ({ keyframing: keyframing && { ...keyframing, started: true } }));
  return pose;
}
