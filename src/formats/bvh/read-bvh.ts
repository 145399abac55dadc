import type { ClipDescription, RigDescription } from "../../description/description.js";
import { ZERO } from "../../math/vector.js";
import type { Reading } from "../reading.js";
import { guessUp, opensWithCalibration } from "./guesses.js";
import { readHierarchy } from "./hierarchy.js";
import { readMotion, type Motion, type PositionChannels } from "./motion.js";
import { Scanner } from "./scanner.js";

export function readBvh(text: string, reading: Reading, positionChannels: PositionChannels): RigDescription {
  const scanner = new Scanner(text);
  const { joints, columns } = readHierarchy(scanner, reading);
  const motion = readMotion(scanner, reading, columns, positionChannels);
  return {
    nodes: joints.map(({ name, parent, offset, line }) => ({
      name,
      parent: joints[parent]?.name,
      position: offset ?? ZERO,
      line,
    })),
    clips: motion ? [clipOf(motion, reading)] : [],
    up: guessUp(joints, motion),
    upIsGuess: true,
  };
}

function clipOf(motion: Motion, reading: Reading): ClipDescription {
  const { frames, frameTime, tracks } = motion;
  const times = Float64Array.from({ length: frames }, (_, frame) => frame * frameTime + 0);
  const calibrates = opensWithCalibration(motion);
  if (calibrates) {
    reading.warn(
      motion.firstRowLine,
      "frame 1 looks like a calibration pose, so plots, loops and speeds start at frame 2",
    );
  }
  return {
    name: reading.stem,
    fps: frameTime >= 1e-9 ? 1 / frameTime : undefined,
    start: calibrates ? frameTime : 0,
    tracks: tracks.map(({ joint, property, values }) => ({ node: joint.name, property, times, values })),
  };
}
