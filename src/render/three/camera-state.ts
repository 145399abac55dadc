import type { Vec3 } from "../../math/vector.js";

/** Where the camera is and what it looks at, from the centre of the model. */
export interface CameraState {
  readonly position: Vec3;
  readonly target: Vec3;
}
