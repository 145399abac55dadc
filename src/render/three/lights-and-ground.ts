import {
  BufferAttribute,
  BufferGeometry,
  DirectionalLight,
  Group,
  HemisphereLight,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  PlaneGeometry,
  ShadowMaterial,
  Vector3,
} from "three";
import { across, add, scaled, type Vec3 } from "../../math/vector.js";
import { viewPlane, type Axis } from "../../math/view.js";
import type { CameraFit } from "../../scene/camera-fit.js";
import { gridLines, lightDirection } from "../../scene/environment.js";
import { disposeMesh } from "./drawables/drawable.js";

/** The lights, and the ground with its grid and shadows. They cover only what is shown, and move along with it. */
export class LightsAndGround {
  readonly root = new Group();
  private readonly up: Vec3;
  private readonly sun = new DirectionalLight(0xffffff, 1.9);
  /** Shines from the camera, so that no side of a model is dark when the user orbits to it. */
  private readonly headlight = new DirectionalLight(0xffffff, 0.6);
  private readonly grid = new LineSegments(
    new BufferGeometry(),
    new LineBasicMaterial({ vertexColors: true, transparent: true, depthWrite: false }),
  );
  /** Invisible but for the shadows that fall on it. */
  private readonly floor = new Mesh(new PlaneGeometry(), new ShadowMaterial({ opacity: 0.2, depthWrite: false }));

  constructor(private readonly upAxis: Axis) {
    const { sun, headlight, grid, floor } = this;
    this.up = viewPlane("front", upAxis).up;
    const sky = new HemisphereLight(0xffffff, 0x8b8f99, 1.15);
    sky.position.set(...this.up);
    sun.shadow.mapSize.setScalar(1024);
    grid.frustumCulled = false;
    floor.receiveShadow = true;
    floor.quaternion.setFromUnitVectors(new Vector3(0, 0, 1), new Vector3(...this.up));
    this.root.add(sky, sun, sun.target, headlight, headlight.target, grid, floor);
  }

  /** Covers what a camera was fitted to. `ground` is the ground's height, or null for no grid and no shadows. */
  cover({ centre, size, plane }: CameraFit, ground: number | null): void {
    const { sun, grid, floor, up, upAxis } = this;
    sun.target.position.set(...centre);
    sun.position.set(...add(centre, scaled(lightDirection(plane, upAxis), 3 * size)));
    sun.castShadow = grid.visible = floor.visible = ground !== null;
    if (ground === null) return;

    const shadowBox = { left: -size, right: size, top: size, bottom: -size, near: size / 10, far: 8 * size };
    Object.assign(sun.shadow.camera, shadowBox).updateProjectionMatrix();
    // Without a bias, a user's object that both casts and receives shadows is striped by its own.
    sun.shadow.normalBias = size / 250;
    floor.scale.setScalar(6 * size);
    floor.position.set(...add(across(centre, up), scaled(up, ground)));
    this.setGridLines(gridLines(centre, upAxis, ground, size));
  }

  aimHeadlight(from: Vector3, at: Vector3): void {
    this.headlight.position.copy(from);
    this.headlight.target.position.copy(at);
  }

  dispose(): void {
    disposeMesh(this.grid);
    disposeMesh(this.floor);
    this.sun.dispose();
  }

  /** The grid moves on every frame behind a travelling rig, so its buffers are reused while their length holds. */
  private setGridLines(lines: ReturnType<typeof gridLines>): void {
    const vertices = 2 * lines.length;
    if (this.grid.geometry.attributes.position?.count !== vertices) {
      this.grid.geometry.dispose();
      this.grid.geometry = new BufferGeometry()
        .setAttribute("position", new BufferAttribute(new Float32Array(3 * vertices), 3))
        .setAttribute("color", new BufferAttribute(new Float32Array(4 * vertices), 4));
    }
    const { position, color } = this.grid.geometry.attributes;
    position.array.set(lines.flatMap(({ ends }) => ends.flat()));
    color.array.set(lines.flatMap(({ ends, strength }) => ends.flatMap(() => [0.2, 0.22, 0.26, 0.45 * strength])));
    position.needsUpdate = color.needsUpdate = true;
  }
}
