// Each player moves a clip to a time, and writes every joint's world position.
// They share no helper, since V8 would tune it for one of them at the others' cost.

import { input, parseRig } from "rigstream";
import { combineLatestTree } from "../test/support/combine-latest-tree.js";
import { capture } from "./files.js";
import { babylonPlayer } from "./peers/babylon.js";
import { loadTrimmed, threePlayer } from "./peers/three.js";
import { report } from "./report.js";
import { assertAgree, race, STEP } from "./timing.js";

const CROWD = 1000;

export async function playback() {
  const { name, text } = capture();
  const [rig, trimmed] = [await parseRig(text), loadTrimmed(text)];
  const { duration } = rig.clips[0];
  const [three, babylon, whole, each, literal] = [
    threePlayer(trimmed),
    babylonPlayer(trimmed),
    wholePose(rig.instantiate()),
    subscribed(rig.instantiate()),
    literalTree(rig.instantiate()),
  ].map((play) => {
    const out = new Float64Array(3 * rig.nodes.length);
    return (frame) => play((frame * STEP) % duration, out);
  });
  for (const frame of [7, 100, 201])
    for (const other of [babylon, whole, each, literal]) assertAgree(other(frame), three(frame), "the players");

  report(`Playback of ${name}, ${rig.nodes.length} nodes`, [
    { work: "whole pose", against: "three.js", rounds: race(whole, three), must: 5, aim: 10 },
    { work: "", against: "Babylon.js", rounds: race(whole, babylon), must: 5, aim: 10 },
    { work: "every joint subscribed", against: "three.js, polled", rounds: race(each, three), must: 1.5, aim: 3 },
    { work: "", against: "Babylon.js, polled", rounds: race(each, babylon), must: 1.5, aim: 3 },
    { work: "", against: "combineLatest a node", rounds: race(each, literal), must: 25, aim: 50 },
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

function positionsOf(rig, out) {
  const matrices = rig.worldMatrices();
  for (let i = 0, at = 12; i < out.length; i += 3, at += 16) {
    out[i] = matrices[at];
    out[i + 1] = matrices[at + 1];
    out[i + 2] = matrices[at + 2];
  }
  return out;
}

function wholePose(rig) {
  return (time, out) => (rig.time.set(time), positionsOf(rig, out));
}

function subscribed(rig) {
  const out = new Float64Array(3 * rig.nodes.length);
  rig.nodes.forEach((node, i) =>
    node.world$.subscribe(({ position }) => {
      out[3 * i] = position[0];
      out[3 * i + 1] = position[1];
      out[3 * i + 2] = position[2];
    }),
  );
  return (time) => (rig.time.set(time), out);
}

function literalTree(rig) {
  const out = new Float64Array(3 * rig.nodes.length);
  combineLatestTree(rig).forEach((world$, i) => world$.subscribe((matrix) => out.set(matrix.slice(12, 15), 3 * i)));
  return (time) => (rig.time.set(time), out);
}
