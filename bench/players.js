// Each player moves a clip to a time, and writes every joint's world position.

import { combineLatestTree } from "../test/support/combine-latest-tree.js";

/** The share of the second clip, where two are blended. */
export const BLEND = 0.4;

export function positionsOf(rig, out) {
  const matrices = rig.worldMatrices();
  for (let i = 0, at = 12; i < out.length; i += 3, at += 16) {
    out[i] = matrices[at];
    out[i + 1] = matrices[at + 1];
    out[i + 2] = matrices[at + 2];
  }
  return out;
}

export function wholePose(rig) {
  return (time, out) => (rig.time.set(time), positionsOf(rig, out));
}

export function subscribed(rig) {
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

export function literalTree(rig) {
  const out = new Float64Array(3 * rig.nodes.length);
  combineLatestTree(rig).forEach((world$, i) => world$.subscribe((matrix) => out.set(matrix.slice(12, 15), 3 * i)));
  return (time) => (rig.time.set(time), out);
}

/** The edit changes nothing, so that the players still agree. */
export function heldPose(rig) {
  rig.nodes.at(-1).set({ scale: 1 });
  return wholePose(rig);
}

/** The second clip is a copy of the first, played backwards. */
export function blended(rig) {
  const { name, duration } = rig.addClip({ ...rig.getClip("#0"), name: "second" });
  rig.layers.set([{ clip: name, weight: BLEND, begin: duration, speed: -1 }]);
  return wholePose(rig);
}

/** Every joint is tested on every frame. The limits are wide enough for the clip, so that the players still agree. */
export function limited(rig) {
  for (const { limit } of rig.nodes) limit.set({ axis: [1, 1, 1], min: -179, max: 179, swing: 179 });
  return wholePose(rig);
}

/** The worst case: limits so tight that every joint is clamped on every frame, and so is not where the peer has it. */
export function clamped(rig) {
  for (const { limit } of rig.nodes) limit.set({ axis: [1, 1, 1], min: 1, max: 1.1, swing: 0.1 });
  return wholePose(rig);
}

export function positionsSubscribed(rig) {
  const out = new Float64Array(3 * rig.nodes.length);
  rig.nodes.forEach((node, i) =>
    node.position$.subscribe((position) => {
      out[3 * i] = position[0];
      out[3 * i + 1] = position[1];
      out[3 * i + 2] = position[2];
    }),
  );
  return (time) => (rig.time.set(time), out);
}

export function bonesSubscribed(rig) {
  const out = new Float64Array(3 * rig.nodes.length);
  for (const bone of rig.bones) {
    const at = 3 * (bone.index + 1);
    bone.subscribe(({ head, tail }) => {
      out[at] = tail[0];
      out[at + 1] = tail[1];
      out[at + 2] = tail[2];
      // The tails are every joint but the root.
      if (at === 3) for (let axis = 0; axis < 3; axis++) out[axis] = head[axis];
    });
  }
  return (time) => (rig.time.set(time), out);
}
