// three.js at its best: tracks that never move are set once and dropped, and so are the matrices of bones that never
// move.

import { AnimationClip, AnimationMixer } from "three";
import { BVHLoader } from "three/addons/loaders/BVHLoader.js";

export function loadTrimmed(text) {
  const { skeleton, clip } = new BVHLoader().parse(text);
  const { bones } = skeleton;
  const moving = [];
  for (const track of clip.tracks) {
    const [, name, property] = /^(.*)\.(\w+)$/.exec(track.name);
    const bone = skeleton.getBoneByName(name);
    bone[property].fromArray(track.values);
    if (track.values.some((value, i) => value !== track.values[i % track.getValueSize()]))
      moving.push({ bone: bones.indexOf(bone), property, track });
  }
  bones.forEach((bone, i) => {
    bone.updateMatrix();
    bone.matrixAutoUpdate = moving.some((own) => own.bone === i);
  });
  const tracks = moving.map(({ track }) => track);
  return { bones, moving, clip: new AnimationClip("motion", -1, tracks) };
}

/**
 * One more copy of the skeleton, on the same clip. Returns the function that poses it and writes every joint's
 * position. With a `blend` weight, a second action plays a copy of the clip backwards over the first.
 */
export function threePlayer({ bones: [template], clip }, blend = 0) {
  const [root, bones] = [template.clone(), []];
  root.traverse((bone) => bones.push(bone));
  const mixer = new AnimationMixer(root);
  const action = mixer.clipAction(clip).play();
  const second = blend > 0 ? mixer.clipAction(clip.clone()).setEffectiveWeight(blend).play() : null;
  action.setEffectiveWeight(1 - blend);
  return (time, out) => {
    action.time = time;
    if (second) second.time = Math.min(clip.duration - time, clip.duration - 1e-6);
    mixer.update(0);
    root.updateMatrixWorld(true);
    for (let i = 0; i < bones.length; i++) {
      const { elements } = bones[i].matrixWorld;
      out[3 * i] = elements[12];
      out[3 * i + 1] = elements[13];
      out[3 * i + 2] = elements[14];
    }
    return out;
  };
}
