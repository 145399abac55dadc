// Races two players, and prints the rounds. No third is loaded, whose heap and whose use of shared code would slow
// them.

import { parseRig } from "rigstream";
import { capture } from "../files.js";
import { loadTrimmed, threePlayer } from "../peers/three.js";
import * as ours from "../players.js";
import { assertAgree, race, STEP } from "../timing.js";

const { text } = capture();
const rig = await parseRig(text);
const { duration } = rig.clips[0];

async function playerOf(name) {
  if (name === "three") return threePlayer(loadTrimmed(text));
  if (name === "threeBlended") return threePlayer(loadTrimmed(text), ours.BLEND);
  if (name === "babylon") return (await import("../peers/babylon.js")).babylonPlayer(loadTrimmed(text));
  return ours[name](rig.instantiate());
}

const [first, second] = (await Promise.all(process.argv.slice(2).map(playerOf))).map((play) => {
  const out = new Float64Array(3 * rig.nodes.length);
  return (frame) => play((frame * STEP) % duration, out);
});
const frames = process.argv.includes("clamped") ? [] : [7, 100, 201];
const check = () => frames.forEach((frame) => assertAgree(first(frame), second(frame), "the players"));
check();
const rounds = race(first, second);
// Ours has changed to its kernel since the first check.
check();
console.log(JSON.stringify(rounds));
