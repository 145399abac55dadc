// Skinning a character on the CPU, and moving one finger of a thick-bone body.

import assert from "node:assert/strict";
import { parseRig, posedMesh, thickBones3d } from "rigstream";
import { AnimationMixer, Vector3 } from "three";
import { loadWithThree } from "../test/support/three-gltf.js";

const STEP = 1 / 59.94;

/** Each moves the clip and gets every vertex's position. */
export async function skinning(bytes) {
  const rig = await parseRig(bytes);
  const timeOf = (frame) => (frame * STEP) % rig.clips[0].duration;
  const { objects, animations } = await loadWithThree(bytes);
  const [[index, theirs]] = [...objects].filter(([, object]) => object.isSkinnedMesh);
  const oursBy = (options) => {
    const mesh = posedMesh(rig, `#${index}`, options);
    return (frame) => (rig.time.set(timeOf(frame)), mesh.buffers().primitives[0].positions);
  };

  const scene = objects.get(undefined);
  const mixer = new AnimationMixer(scene);
  const action = mixer.clipAction(animations[0]).play();
  const out = new Float32Array(theirs.geometry.attributes.position.count * 3);
  const vertex = new Vector3();
  // It stays in the mesh's own frame, which spares it a transform that ours includes.
  const three = (frame) => {
    action.time = timeOf(frame);
    mixer.update(0);
    scene.updateMatrixWorld();
    for (let i = 0; 3 * i < out.length; i++) theirs.getVertexPosition(i, vertex).toArray(out, 3 * i);
    return out;
  };

  const linear = oursBy({ normals: false });
  const [got, expected] = [linear(17), three(17)];
  const size = got.reduce((most, value) => Math.max(most, Math.abs(value)));
  for (let i = 0; i < got.length; i += 3) {
    const gap = vertex
      .fromArray(expected, i)
      .applyMatrix4(theirs.matrixWorld)
      .distanceTo(new Vector3().fromArray(got, i));
    assert(gap < 1e-4 * size, "ours and three.js disagree on a skinned vertex");
  }
  return {
    vertices: out.length / 3,
    linear,
    withNormals: oursBy({}),
    dualQuaternion: oursBy({ skinning: "dual-quaternion", normals: false }),
    three,
  };
}

/** Turning the root rewrites every vertex in place, which is the cheapest way to rebuild the body. */
export async function fingerAndBody(text, finger) {
  const turning = async (pick) => {
    const rig = await parseRig(text);
    const [body, node] = [thickBones3d(rig), pick(rig)];
    body.revision$.subscribe();
    return (frame) => (node.set({ rotation: 1 + (frame % 40) }), body.buffers());
  };
  const [moveFinger, moveAll] = [await turning((rig) => rig.node(finger)), await turning((rig) => rig.nodes[0])];
  return { vertices: moveAll(0).primitives[0].positions.length / 3, moveFinger, moveAll };
}
