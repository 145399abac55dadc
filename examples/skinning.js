// One arm three ways: thick bones, a linear blend skin and a dual quaternion skin. Prints how much volume each keeps.
// The Skinning notebook shows the same arm.

import { posedMesh, thickBones3d } from "rigstream";
import { bendAndTwist, createSkinnedArm, THICK_BONES, volumeOf } from "./skinned-arm.js";

const arm = createSkinnedArm();
const meshes = {
  "thick bones": thickBones3d(arm, { ...THICK_BONES, mitre: true }),
  "linear blend": posedMesh(arm, "skin"),
  "dual quaternion": posedMesh(arm, "skin", { skinning: "dual-quaternion" }),
};

for (const [name, mesh] of Object.entries(meshes)) {
  const [straight, ...posed] = [
    [0, 0],
    [120, 0],
    [0, 180],
    [120, 180],
  ].map(([bend, twist]) => {
    bendAndTwist(arm, bend, twist);
    return volumeOf(mesh.buffers());
  });
  const [bent, twisted, both] = posed.map((volume) => `${((100 * volume) / straight).toFixed(1)}%`);
  console.log(`${name}: ${bent} bent, ${twisted} twisted, ${both} both`);
}
