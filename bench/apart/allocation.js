// Prints the bytes that the heap grows by in a frame of steady playback, with no subscriber.

import { parseRig } from "rigstream";
import { getHeapStatistics } from "node:v8";
import { capture } from "../files.js";

const rig = await parseRig(capture().text);
// A computed number is boxed by its caller. These are boxed beforehand, since a list with a string in it holds them so.
const times = ["", ...Array.from({ length: 200 }, (_, frame) => frame / 59.94)];

function bytesOver(frames) {
  const before = getHeapStatistics().used_heap_size;
  for (let frame = 0; frame < frames; frame++) {
    rig.time.set(times[1 + (frame % 200)]);
    rig.worldMatrices();
  }
  return getHeapStatistics().used_heap_size - before;
}

const FRAMES = 2000;
for (let warmUp = 0; warmUp < 200; warmUp++) bytesOver(FRAMES);
// The difference leaves out what measuring takes, and the median a round in which the collector ran.
const rounds = Array.from({ length: 50 }, () => bytesOver(2 * FRAMES) - bytesOver(FRAMES));
console.log(rounds.toSorted((a, b) => a - b)[rounds.length >> 1] / FRAMES);
