import { PerspectiveCamera, Raycaster, Scene, Vector2, Vector3, type WebGLRenderer } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { add, scaled, subtract, type Vec2, type Vec3 } from "../../math/vector.js";
import { viewPlane, type Axis } from "../../math/view.js";
import { distanceToSee, FIELD_OF_VIEW, fitCamera, type CameraFit } from "../../scene/camera-fit.js";
import type { CameraState } from "./camera-state.js";
import { LightsAndGround } from "./lights-and-ground.js";

/** The room to leave around the points that are kept in the picture. They may be joints, with a body around them. */
const MARGIN = 0.13;

/** The renderer, the camera with its orbit controls, and a lit scene for the models to go in. */
export class Viewport {
  readonly scene = new Scene();
  readonly camera: PerspectiveCamera;
  readonly orbit: OrbitControls;
  private readonly lightsAndGround: LightsAndGround;
  /** Once the user has moved the camera, it no longer backs away by itself. */
  private isMovedByUser = false;

  /**
   * `home` is where the camera is until the user moves it. `ground` is the ground's height, or null for no grid and no
   * shadows.
   */
  constructor(
    private readonly renderer: WebGLRenderer,
    private readonly upAxis: Axis,
    private home: CameraFit,
    private ground: number | null,
  ) {
    const { x: width, y: height } = renderer.getSize(new Vector2());
    renderer.shadowMap.enabled = ground !== null;
    this.camera = new PerspectiveCamera(FIELD_OF_VIEW, width / height);
    this.camera.up.set(...viewPlane("front", upAxis).up);
    this.orbit = new OrbitControls(this.camera, renderer.domElement);
    this.orbit.listenToKeyEvents(renderer.domElement);
    this.orbit.addEventListener("start", () => (this.isMovedByUser = true));
    this.lightsAndGround = new LightsAndGround(upAxis);
    this.scene.add(this.lightsAndGround.root);
    this.resetCamera();
  }

  /** Puts the camera in its home position, or in a new one. */
  resetCamera(home = this.home, ground = this.ground): void {
    const { centre, plane, size, distance } = home;
    [this.home, this.ground, this.isMovedByUser] = [home, ground, false];
    Object.assign(this.orbit, { minDistance: size / 10, maxDistance: 20 * distance });
    Object.assign(this.camera, { near: size / 50, far: 60 * distance }).updateProjectionMatrix();
    this.orbit.target.set(...centre);
    this.camera.position.set(...add(centre, scaled(plane.toward, distance)));
    this.orbit.update();
    this.lightsAndGround.cover(home, ground);
  }

  /** Null until the user has moved the camera. */
  saveCamera(): CameraState | null {
    const [position, target] = [this.camera.position, this.orbit.target].map((point) =>
      subtract(point.toArray(), this.home.centre),
    );
    return this.isMovedByUser ? { position, target } : null;
  }

  restoreCamera({ position, target }: CameraState): void {
    this.isMovedByUser = true;
    this.camera.position.set(...add(this.home.centre, position));
    this.orbit.target.set(...add(this.home.centre, target));
    this.orbit.update();
  }

  /** Backs away until the points are in the picture too. It never moves closer, since zooming in and out distracts. */
  keepInView(points: readonly Vec3[]): void {
    const { centre, plane, distance, size, edges } = this.home;
    const { aspect } = this.camera;
    if (this.isMovedByUser || distanceToSee(points, centre, plane, aspect, MARGIN) <= distance) return;
    const wider = fitCamera([...points, ...edges.map((edge) => add(centre, edge))], this.upAxis, aspect, MARGIN + 0.02);
    this.resetCamera({
      ...wider,
      distance: Math.max(distance, wider.distance),
      // The grid's spacing follows from the size, and should not change for a limb that reaches a little farther.
      size: wider.size > 1.5 * size ? wider.size : size,
    });
  }

  /** Moves the camera, its home, the lights and the ground together. */
  pan(by: Vec3): void {
    this.home = { ...this.home, centre: add(this.home.centre, by) };
    for (const point of [this.orbit.target, this.camera.position]) point.add(new Vector3(...by));
    this.orbit.update();
    this.lightsAndGround.cover(this.home, this.ground);
  }

  draw(): void {
    this.lightsAndGround.aimHeadlight(this.camera.position, this.orbit.target);
    this.renderer.render(this.scene, this.camera);
  }

  /** The ray from the camera through the pointer. */
  rayAt({ clientX, clientY }: PointerEvent): Raycaster {
    const { left, top, width, height } = this.renderer.domElement.getBoundingClientRect();
    const raycaster = new Raycaster();
    this.camera.updateMatrixWorld();
    raycaster.setFromCamera(
      new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height),
      this.camera,
    );
    return raycaster;
  }

  toPixels(point: Vec3): Vec2 {
    const { width, height } = this.renderer.domElement.getBoundingClientRect();
    this.camera.updateMatrixWorld();
    const { x, y } = new Vector3(...point).project(this.camera);
    return [((1 + x) * width) / 2, ((1 - y) * height) / 2];
  }

  /**
   * Gives the WebGL context back, since a page may have only a few. That also frees the GPU's copies of the user's
   * objects, without disposing of the objects.
   */
  dispose(): void {
    this.orbit.dispose();
    this.lightsAndGround.dispose();
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }
}
