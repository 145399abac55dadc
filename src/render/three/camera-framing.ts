import type { Limb } from "../../anatomy/limbs.js";
import {
  across,
  add,
  boxOf,
  distance,
  magnitude,
  subtract,
  vertexAt,
  withLength,
  ZERO,
  type Vec3,
} from "../../math/vector.js";
import { viewPlane } from "../../math/view.js";
import type { Rig } from "../../rig/rig.js";
import { boneIn } from "../../runtime/bone-pose.js";
import type { Pose } from "../../runtime/pose.js";
import { limbsOf } from "../../runtime/rest-limbs.js";
import type { SceneContents } from "../../scene/contents.js";
import { fitCamera, type CameraFit } from "../../scene/camera-fit.js";
import { groundUnder } from "../../scene/environment.js";
import { boundingPoints, sampleTimeline } from "../../scene/bounds.js";
import { deforms } from "../../skin/posed-mesh.js";

/** How far the rig may stray, in its own sizes, before the camera goes along. */
const LEEWAY = 0.06;

/** Where the camera looks: at all that a rig does, going along with it where it travels. */
export class CameraFraming {
  readonly framing: CameraFit;
  readonly ground: number;
  /** The hips, or else the root. */
  private readonly anchor: number;
  private readonly limbs: readonly Limb[];
  private readonly up: Vec3;
  private readonly isRigid: boolean;
  private followed: Vec3;

  constructor(
    private readonly rig: Rig,
    { meshes, body }: SceneContents,
    aspect: number,
  ) {
    const { model, pose } = rig.core;
    this.limbs = limbsOf(model);
    this.anchor = model.bones[this.limbs[0]?.bone]?.joint ?? 0;
    this.up = viewPlane("front", rig.up).up;
    this.followed = this.anchorIn(pose);
    const look = (own: Pose): Vec3[] => {
      const shift = subtract(this.followed, this.anchorIn(own));
      return boundingPoints(own, meshes.length > 0).map((point) => add(point, shift));
    };
    const flesh = body?.buffers().primitives[0].positions ?? [];
    const seen = [
      look(pose),
      ...sampleTimeline(rig, look),
      Array.from({ length: flesh.length / 3 }, (_, i) => vertexAt(flesh, i)),
    ].flat();
    this.ground = groundUnder(seen, rig.up, distance(...boxOf(seen)));
    this.framing = fitCamera(seen, rig.up, aspect, 0.15);
    this.isRigid = meshes.length > 0 && !meshes.some(({ index }) => deforms(model, index));
  }

  /** How far the camera is to move now, level with the ground. */
  follow(): Vec3 {
    const strayed = subtract(this.anchorIn(this.rig.core.pose), this.followed);
    const excess = magnitude(strayed) - LEEWAY * this.framing.size;
    if (excess < 1e-6 * this.framing.size) return ZERO;
    this.followed = add(this.followed, withLength(strayed, excess));
    return withLength(strayed, excess);
  }

  /** What should be in the picture now. A skin's joints stand for it, since they cost nothing. */
  boundingPoints(): Vec3[] {
    const { pose } = this.rig.core;
    if (this.isRigid) return boundingPoints(pose, true);
    return this.limbs.map(({ bone }) => boneIn(pose, bone)).flatMap(({ head, tail }) => [head, tail]);
  }

  private anchorIn(pose: Pose): Vec3 {
    return across(pose.world(this.anchor).position, this.up);
  }
}
