import {
  BufferAttribute,
  BufferGeometry,
  DirectionalLight,
  HemisphereLight,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  PerspectiveCamera,
  PlaneGeometry,
  Raycaster,
  Scene,
  ShadowMaterial,
  Vector2,
  Vector3,
  type Material,
  type WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { across, add, clamp, scaled, subtract, ZERO, type Vec2, type Vec3 } from "../../math/vector.js";
import { viewPlane, type Axis } from "../../math/view.js";
import { distanceToSee, FIELD_OF_VIEW, fitCamera, type CameraFit } from "../../scene/camera-fit.js";
import { gridLines, lightDirection } from "../../scene/environment.js";
import type { CameraState } from "./camera-state.js";

/** Room for the flesh round the joints that are kept in the picture. */
const MARGIN = 0.13;

/** The camera with its orbit, the lights and the ground: all of a scene but the rig. */
export class Viewport {
  readonly scene = new Scene();
  readonly camera: PerspectiveCamera;
  readonly orbit: OrbitControls;
  private readonly up: Vec3;
  private readonly sun = new DirectionalLight(0xffffff, 1.9);
  private readonly lamp = new DirectionalLight(0xffffff, 0.6);
  private readonly grid = new LineSegments(
    new BufferGeometry(),
    new LineBasicMaterial({ vertexColors: true, transparent: true, depthWrite: false }),
  );
  private readonly floor = new Mesh(new PlaneGeometry(), new ShadowMaterial({ opacity: 0.2, depthWrite: false }));
  /** Of the model, as far as the camera has followed it. */
  private centre: Vec3;
  private distance: number;
  private edges: CameraFit["edges"];
  /** Once the user has moved the camera, it no longer backs away by itself. */
  private isHandled = false;

  /** With a `ground` of null there is no grid and no shadow. */
  constructor(
    private readonly renderer: WebGLRenderer,
    private readonly framing: CameraFit,
    private readonly upAxis: Axis,
    private readonly ground: number | null,
  ) {
    const { size, distance } = framing;
    const { x: width, y: height } = renderer.getSize(new Vector2());
    const { scene, sun, lamp, floor } = this;
    ({ centre: this.centre, distance: this.distance, edges: this.edges } = framing);
    this.up = viewPlane("front", upAxis).up;
    this.camera = new PerspectiveCamera(FIELD_OF_VIEW, width / height, size / 50, 60 * distance);
    this.camera.up.set(...this.up);
    this.orbit = Object.assign(new OrbitControls(this.camera, renderer.domElement), {
      minDistance: size / 10,
      maxDistance: 20 * distance,
    });
    this.orbit.listenToKeyEvents(renderer.domElement);
    this.orbit.addEventListener("start", () => (this.isHandled = true));

    const sky = new HemisphereLight(0xffffff, 0x8b8f99, 1.15);
    sky.position.set(...this.up);
    scene.add(sky, sun, sun.target, lamp, lamp.target);
    renderer.shadowMap.enabled = sun.castShadow = floor.receiveShadow = ground !== null;
    Object.assign(sun.shadow.camera, {
      left: -size,
      right: size,
      top: size,
      bottom: -size,
      near: size / 10,
      far: 8 * size,
    });
    sun.shadow.mapSize.setScalar(1024);
    floor.scale.setScalar(6 * size);
    floor.quaternion.setFromUnitVectors(new Vector3(0, 0, 1), new Vector3(...this.up));
    if (ground !== null) scene.add(Object.assign(this.grid, { frustumCulled: false }), floor);
    this.resetCamera();
  }

  resetCamera(): void {
    this.isHandled = false;
    this.orbit.target.set(...this.centre);
    this.camera.position.set(...add(this.centre, scaled(this.framing.plane.toward, this.distance)));
    this.move(ZERO);
  }

  /** Null until the user has moved the camera. It is from the model's centre, which may have travelled. */
  get handled(): CameraState | null {
    const [position, target] = [this.camera.position, this.orbit.target].map((point) =>
      subtract(point.toArray(), this.centre),
    );
    return this.isHandled ? { position, target } : null;
  }

  restore({ position, target }: CameraState): void {
    this.isHandled = true;
    this.camera.position.set(...add(this.centre, position));
    this.orbit.target.set(...add(this.centre, target));
    this.orbit.update();
  }

  /** Widens the picture until the points are in it, with all that was before. It never narrows, so it does not pump. */
  takeIn(points: readonly Vec3[]): void {
    const { orbit, camera, framing, centre } = this;
    if (this.isHandled || distanceToSee(points, centre, framing.plane, camera.aspect, MARGIN) <= this.distance) return;
    const wider = fitCamera(
      [...points, ...this.edges.map((edge) => add(centre, edge))],
      this.upAxis,
      camera.aspect,
      MARGIN + 0.02,
    );
    this.edges = wider.edges;
    this.distance = clamp(wider.distance, this.distance, orbit.maxDistance);
    this.centre = wider.centre;
    this.resetCamera();
  }

  /** Moves the camera, the sun and the patch of grid. */
  move(by: Vec3): void {
    const { framing, up, upAxis, ground, sun } = this;
    const centre = (this.centre = add(this.centre, by));
    for (const point of [this.orbit.target, this.camera.position]) point.add(new Vector3(...by));
    this.orbit.update();
    sun.target.position.set(...centre);
    sun.position.set(...add(centre, scaled(lightDirection(framing.plane, upAxis), 3 * framing.size)));
    if (ground === null) return;
    this.floor.position.set(...add(across(centre, up), scaled(up, ground)));
    const lines = gridLines(centre, upAxis, ground, framing.size);
    const attributes = {
      position: lines.flatMap(({ ends }) => ends.flat()),
      color: lines.flatMap(({ strength }) => [0, 1].flatMap(() => [0.2, 0.22, 0.26, 0.45 * strength])),
    };
    for (const [name, values] of Object.entries(attributes)) {
      const { geometry } = this.grid;
      if (!geometry.hasAttribute(name))
        geometry.setAttribute(
          name,
          new BufferAttribute(new Float32Array(values.length), values.length / lines.length / 2),
        );
      Object.assign(geometry.attributes[name], { needsUpdate: true }).array.set(values);
    }
  }

  draw(): void {
    this.lamp.position.copy(this.camera.position);
    this.lamp.target.position.copy(this.orbit.target);
    this.renderer.render(this.scene, this.camera);
  }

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

  /** Frees all that is in the scene, and gives the WebGL context back: a page may have only a few. */
  dispose(): void {
    this.orbit.dispose();
    this.scene.traverse((object) => {
      const { geometry, material } = object as { geometry?: BufferGeometry; material?: Material };
      geometry?.dispose();
      material?.dispose();
    });
    this.sun.dispose();
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }
}
