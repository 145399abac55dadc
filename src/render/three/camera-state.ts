import type { Vec3 } from "../../math/vector.js";

/** Where the camera is and what it looks at. Both are relative to the centre of what is shown, which may travel. */
export interface CameraState {
  readonly position: Vec3;
  readonly target: Vec3;
}
