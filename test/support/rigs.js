import fc from "fast-check";
import { createRig } from "rigstream";

/** Along +x: the elbow at 4, the wrist at 6, the fingertip at 7. */
export const armBones = [
  { name: "upper", vector: [4, 0] },
  { name: "fore", parent: "upper", vector: [2, 0] },
  { name: "hand", parent: "fore", vector: [1, 0] },
];

export const createArm = (extras = {}) => createRig({ bones: armBones, ...extras });

/** Turns the shoulder by 90° a second, for two seconds. */
export const swing = {
  name: "swing",
  fps: 10,
  tracks: [{ node: "upper", property: "rotation", times: [0, 1, 2], values: [0, 90, 180] }],
};

export const anyNumber = (limit) => fc.integer({ min: -1000, max: 1000 }).map((value) => (value * limit) / 1000);
export const anyVector = (limit) => fc.tuple(anyNumber(limit), anyNumber(limit), anyNumber(limit));
export const anyRotation = fc
  .tuple(anyNumber(1), anyNumber(1), anyNumber(1), anyNumber(1))
  .filter((q) => Math.hypot(...q) > 0.1)
  .map((q) => q.map((value) => value / Math.hypot(...q)));

/** Numbers from 0 to 1, the same for the same seed. */
export function seeded(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** Turns every node by up to `degrees`, about any axis or, in a flat rig, about z. */
export function scramble(rig, random, degrees) {
  const anyAxis = () => (rig.dimensions === 2 ? [0, 0, 1] : [0, 0, 0].map(() => random() - 0.5));
  rig.batch(() =>
    rig.nodes.forEach((node) => node.set({ rotation: { axis: anyAxis(), angle: degrees * (2 * random() - 1) } })),
  );
}

/** A tree in which each node has four children. */
export const branchingNodes = (count) =>
  Array.from({ length: count }, (_, i) => ({
    name: `n${i}`,
    parent: i > 0 ? `n${(i - 1) >> 2}` : null,
    position: [1, 0, 0],
  }));
