// What the rig's time means for one layer.

import type { LayerModel } from "../description/model.js";
import { clamp } from "../math/vector.js";

/** A layer's weight after its fades. */
export function weightAt({ weight, fadeIn, fadeOut }: LayerModel, time: number): number {
  return weight * (fadeIn ? ramp(fadeIn, time) : 1) * (fadeOut ? 1 - ramp(fadeOut, time) : 1);
}

function ramp(fade: readonly [from: number, to: number], time: number): number {
  return time >= fade[1] ? 1 : clamp((time - fade[0]) / (fade[1] - fade[0]), 0, 1);
}

/** The time in the layer's own clip. */
export function clipTimeAt({ clip, begin, speed, loop }: LayerModel, time: number): number {
  const own = (time - begin) * speed;
  if (!clip || !loop || (own >= clip.start && own <= clip.duration)) return own;
  const length = clip.duration - clip.start;
  return length > 0 ? clip.start + ((((own - clip.start) % length) + length) % length) : own;
}
