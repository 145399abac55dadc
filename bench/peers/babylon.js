// Babylon.js at its best: bones rather than transform nodes, only the tracks that move, and no scene to render.

import "@babylonjs/core/Animations/animatable.js";
import { Animation } from "@babylonjs/core/Animations/animation.js";
import { Bone } from "@babylonjs/core/Bones/bone.js";
import { Skeleton } from "@babylonjs/core/Bones/skeleton.js";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { Scene } from "@babylonjs/core/scene.js";

/** From what `loadTrimmed` gives, so that both peers play the same keys. */
export function babylonPlayer({ bones: sources, moving, clip }) {
  Logger.LogLevels = Logger.ErrorLogLevel;
  const scene = new Scene(new NullEngine());
  const skeleton = new Skeleton("skeleton", "skeleton", scene);
  const { bones } = skeleton;
  for (const { name, parent, matrix } of sources)
    new Bone(name, skeleton, bones[sources.indexOf(parent)] ?? null, Matrix.FromArray(matrix.elements));

  const running = moving.flatMap(({ bone, property, track: { times, values } }) => {
    const [target, type, Value, size] =
      property === "quaternion"
        ? ["rotationQuaternion", Animation.ANIMATIONTYPE_QUATERNION, Quaternion, 4]
        : ["position", Animation.ANIMATIONTYPE_VECTOR3, Vector3, 3];
    const animation = new Animation(target, target, 1, type);
    animation.setKeys(Array.from(times, (frame, i) => ({ frame, value: Value.FromArray(values, size * i) })));
    return scene.beginDirectAnimation(bones[bone], [animation], 0, clip.duration).getAnimations();
  });
  return (time, out) => {
    for (let i = 0; i < running.length; i++) running[i].goToFrame(time);
    skeleton.computeAbsoluteMatrices();
    for (let i = 0; i < bones.length; i++) {
      const { m } = bones[i].getAbsoluteMatrix();
      out[3 * i] = m[12];
      out[3 * i + 1] = m[13];
      out[3 * i + 2] = m[14];
    }
    return out;
  };
}
