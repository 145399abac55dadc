import type { ClipDescription, RigDescription } from "../../description/description.js";
import { ZERO } from "../../math/vector.js";
import type { ReadContext } from "../read-context.js";
import { guessUp, opensWithCalibration } from "./guesses.js";
import { readHierarchy } from "./hierarchy.js";
import { readMotion, type Motion, type PositionChannels } from "./motion.js";
import { Scanner } from "./scanner.js";

export function readBvh(text: string, context: ReadContext, positionChannels: PositionChannels): RigDescription {
  const scanner = new Scanner(text);
  const { joints, columns } = readHierarchy(scanner, context);
  const motion = readMotion(scanner, context, columns, positionChannels);
  return {
    nodes: joints.map(({ name, parent, offset, line }) => ({
      name,
      parent: joints[parent]?.name,
      position: offset ?? ZERO,
      line,
    })),
    clips: motion ? [clipOf(motion, context)] : [],
    up: guessUp(joints, motion),
    upIsGuess: true,
  };
}

function clipOf(motion: Motion, context: ReadContext): ClipDescription {
  const { frames, frameTime, tracks } = motion;
  const times = Float64Array.from({ length: frames }, (_, frame) => frame * frameTime + 0);
  const calibrates = opensWithCalibration(motion);
  if (calibrates) {
    context.warn(
      motion.firstRowLine,
      "frame 1 looks like a calibration pose, so plots, loops and speeds start at frame 2",
    );
  }
  return {
    name: context.stem,
    fps: frameTime >= 1e-9 ? 1 / frameTime : undefined,
    start: calibrates ? frameTime : 0,
    tracks: tracks.map(({ joint, property, values }) => ({ node: joint.name, property, times, values })),
  };
}
