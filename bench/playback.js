import { input, parseRig } from "rigstream";
import { capture } from "./files.js";
import { loadTrimmed, threePlayer } from "./peers/three.js";
import { positionsOf } from "./players.js";
import { report } from "./report.js";
import { assertAgree, race, runApart, STEP } from "./timing.js";

const CROWD = 1000;

export function playback() {
  const row = (work, ours, against, peer, must, aim) => ({
    work,
    against,
    rounds: runApart("play.js", ours, peer),
    must,
    aim,
  });
  report(`Playback of ${capture().name}`, [
    row("whole pose", "wholePose", "three.js", "three", 6, 12),
    row("", "wholePose", "Babylon.js", "babylon"),
    row("the same, with a joint held", "heldPose", "three.js", "three"),
    row("two clips blended", "blended", "three.js, two actions", "threeBlended", 2, 6),
    row("a limit on every joint", "limited", "three.js, no limits", "three", 1.5, 4),
    row("the same, all clamping", "clamped", "three.js, no limits", "three", 1.5, 4),
    row("every bone subscribed", "bonesSubscribed", "three.js, polled", "three", 1.5, 2.5),
    row("every position$ subscribed", "positionsSubscribed", "three.js, polled", "three", 2, 4),
    row("every whole transform subscribed", "subscribed", "three.js, polled", "three"),
    row("", "subscribed", "combineLatest a node", "literalTree"),
  ]);
}

/** Each rig is at another place in the clip, so that none is spared its own sampling. */
export async function crowd() {
  const { name, text } = capture();
  const [first, trimmed] = [await parseRig(text), loadTrimmed(text)];
  const { duration } = first.clips[0];
  const timeOf = (time, member) => (time + 0.37 * member) % duration;
  const outs = () => Array.from({ length: CROWD }, () => new Float64Array(3 * first.nodes.length));
  const [ourOuts, peerOuts] = [outs(), outs()];

  const clock = input(0);
  const rigs = ourOuts.map(() => first.instantiate());
  rigs.forEach((rig, member) => clock.subscribe((time) => rig.time.set(timeOf(time, member))));
  const ours = (frame) => {
    clock.set(frame * STEP);
    for (let member = 0; member < CROWD; member++) positionsOf(rigs[member], ourOuts[member]);
  };
  const players = peerOuts.map(() => threePlayer(trimmed));
  const three = (frame) => {
    for (let member = 0; member < CROWD; member++) players[member](timeOf(frame * STEP, member), peerOuts[member]);
  };
  for (const play of [ours, three]) play(77);
  ourOuts.forEach((out, member) => assertAgree(out, peerOuts[member], "the crowds"));

  report(`${CROWD} rigs of ${name} on one clock`, [
    { work: "whole poses", against: "three.js", rounds: race(ours, three), must: 5, aim: 10 },
  ]);
}
