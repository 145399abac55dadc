// An arm of two bones in a striped sleeve, for comparing ways to give it a surface.

import { createRig } from "rigstream";

const [LENGTH, RADIUS, AROUND] = [3, 0.55, 24];
/** The skin passes from one bone to the other over this distance, on each side of the elbow. */
const BLEND = 1;
const STRIPES = [
  [0.34, 0.48, 0.79, 1],
  [0.85, 0.88, 0.95, 1],
];

/** A descriptor that ends at the sleeve's radius, this far along a bone. */
const at = (along) => ({
  angle: (Math.atan2(RADIUS, along - LENGTH / 2) * 180) / Math.PI,
  length: Math.hypot(RADIUS, along - LENGTH / 2) / LENGTH,
});
const sides = (value) => ({ left: value, right: value });

/** The same sleeve, as options for `thickBones3d`. */
export const THICK_BONES = {
  bones: { upper: sides([at(LENGTH / 2)]), fore: sides([at(LENGTH / 2), at(LENGTH)]) },
  joints: { upper: sides(RADIUS / LENGTH), fore: sides(RADIUS / LENGTH) },
};

export function createSkinnedArm() {
  const cap = [0, 1, 2, 3, 4, 5].map((step) => [
    RADIUS * Math.cos((step * Math.PI) / 12),
    RADIUS * Math.sin((step * Math.PI) / 12),
  ]);
  const profile = [
    ...cap.map(([out, radius]) => [-out, radius]),
    ...Array.from({ length: 49 }, (_, ring) => [(ring * LENGTH) / 24, RADIUS]),
    ...cap.map(([out, radius]) => [2 * LENGTH + out, radius]).reverse(),
  ];
  const skin = { positions: [], normals: [], colors: [], joints: [], weights: [], indices: [] };
  profile.forEach(([x, radius], ring) => {
    const share = Math.min(1, Math.max(0, (x - LENGTH + BLEND) / (2 * BLEND)));
    const out = x - Math.min(2 * LENGTH, Math.max(0, x));
    for (let i = 0; i < AROUND; i++) {
      const [y, z] = [Math.cos, Math.sin].map((wave) => radius * wave((2 * Math.PI * i) / AROUND));
      skin.positions.push(x, y, z);
      skin.normals.push(out / RADIUS, y / RADIUS, z / RADIUS);
      skin.colors.push(...STRIPES[Math.floor(i / 3) % 2]);
      skin.joints.push(0, 1);
      skin.weights.push(1 - share, share);
      const [a, b] = [i, (i + 1) % AROUND].map((place) => ring * AROUND + place);
      if (ring > 0) skin.indices.push(a - AROUND, b - AROUND, b, a - AROUND, b, a);
    }
  });
  return createRig({
    bones: [
      { name: "upper", vector: [LENGTH, 0, 0] },
      { name: "fore", parent: "upper", vector: [LENGTH, 0, 0] },
    ],
    nodes: [{ name: "skin", mesh: 0, skin: 0 }],
    meshes: [{ primitives: [skin] }],
    skins: [
      {
        joints: ["upper", "fore"],
        inverseBindMatrices: [0, -LENGTH].flatMap((x) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1]),
      },
    ],
  });
}

/** Bends the elbow about z, and twists the forearm about itself, in degrees. */
export function bendAndTwist(arm, bend, twist) {
  const [b, t] = [bend, twist].map((degrees) => (degrees * Math.PI) / 360);
  arm.node("fore").set({
    rotation: [
      Math.cos(b) * Math.sin(t),
      Math.sin(b) * Math.sin(t),
      Math.sin(b) * Math.cos(t),
      Math.cos(b) * Math.cos(t),
    ],
  });
}

/** What a closed mesh holds, by the divergence theorem. */
export function volumeOf({ primitives: [{ positions, indices }] }) {
  let sum = 0;
  for (let i = 0; i < indices.length; i += 3) {
    const [a, b, c] = [i, i + 1, i + 2].map((corner) => positions.subarray(3 * indices[corner]));
    sum += a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) + a[2] * (b[0] * c[1] - b[1] * c[0]);
  }
  return sum / 6;
}
