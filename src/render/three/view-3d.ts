import { merge, Subject, Subscription } from "rxjs";
import { WebGLRenderer, type BufferGeometry } from "three";
import type { Targets } from "../../analysis/measure.js";
import { thickBones } from "../../body/thick-bones.js";
import type { Contact } from "../../collision/contacts.js";
import { checkBoolean, checkFields, checkNumber, checkPositive, checkVector } from "../../description/check-values.js";
import type { VectorLike } from "../../description/description.js";
import type { Primitive } from "../../description/mesh-description.js";
import { baseName } from "../../description/names.js";
import { ZERO, type Vec2 } from "../../math/vector.js";
import type { Rig } from "../../rig/rig.js";
import { CONTENT_FIELDS, sceneContents, type SceneContents, type ContentOptions } from "../../scene/contents.js";
import { pointsOf } from "../../scene/selection.js";
import { bestView } from "../../scene/bounds.js";
import { endOf } from "../../stream/end-of.js";
import { oncePerFrame } from "../../stream/frames.js";
import { input, type Input } from "../../stream/input.js";
import { Stream } from "../../stream/stream.js";
import { FONT, html } from "../dom/elements.js";
import { live, type Live } from "../dom/live.js";
import { figure } from "../svg/figure.js";
import { ACCENT } from "../svg/layers/layer.js";
import type { Drawable } from "./drawables/drawable.js";
import { bodyDrawable } from "./drawables/body.js";
import { markerDrawable } from "./drawables/markers.js";
import { meshDrawable } from "./drawables/meshes.js";
import { skeletonDrawable } from "./drawables/skeleton.js";
import { Textures } from "./drawables/textures.js";
import { trailDrawable } from "./drawables/trails.js";
import type { CameraState } from "./camera-state.js";
import { Pointer } from "./pointer.js";
import { CameraFraming } from "./camera-framing.js";
import { Viewport } from "./viewport.js";

export interface View3dOptions extends ContentOptions {
  /** Pixels. Default 640 by 480. */
  readonly width?: number;
  readonly height?: number;
  /**
   * The ground's grid and shadow: false for none, or its height. Default: at 0, or under a rig that hangs below that.
   */
  readonly grid?: boolean | number;
  /** Marks the joints in this input, and writes to it when the model is clicked. */
  readonly selection?: Input<Targets>;
  /** Nodes and bones that leave a trail. */
  readonly trails?: Targets | Stream<Targets>;
  /** Marks the points of these contacts. */
  readonly contacts?: Stream<readonly Contact[]>;
  /** Whether a drag on the model poses it. Default true. */
  readonly posing?: boolean;
  /** From `saveCamera` of an earlier view. */
  readonly camera?: CameraState | null;
}

export type View3d = Live<HTMLElement> & {
  /** False where there is no WebGL, and it holds the flat figure. */
  readonly is3d: boolean;
  /** Where a point of the world is, from the view's top left. Null in the flat figure. */
  toPixels(point: VectorLike): Vec2 | null;
  resetCamera(): void;
  /** Null until the user has moved it. */
  saveCamera(): CameraState | null;
  /** The picture on a clear ground, as a PNG. Null in the flat figure. */
  toBlob(): Promise<Blob | null>;
};

const FIELDS = [...CONTENT_FIELDS, "width", "height", "grid", "selection", "trails", "contacts", "posing", "camera"];
const CONTACT_COLOR = "#e03131";

/**
 * Shows a rig in 3D and keeps up with it. It draws at most once an animation frame, and only when something has
 * changed.
 */
export function view3d(rig: Rig, options: View3dOptions = {}): View3d {
  const { grid = true, selection, posing = true } = checkFields(options, FIELDS, "the view's options");
  const width = checkPositive(options.width ?? 640, "the width");
  const height = checkPositive(options.height ?? 480, "the height");
  if (typeof grid !== "boolean") checkNumber(grid, "the grid");
  checkBoolean(posing, "posing");
  const trails = options.trails instanceof Stream ? options.trails : options.trails && input(options.trails);
  for (const targets of [selection, trails]) pointsOf(rig, targets?.value ?? {});
  const camera = options.camera && {
    position: checkVector(options.camera.position, "the camera's position"),
    target: checkVector(options.camera.target, "the camera's target"),
  };
  const contents = sceneContents(rig, options);
  const canvas = html("canvas", {
    tabindex: 0,
    role: "img",
    "aria-label": `${baseName(rig.name ?? "A rig")}, 3D view`,
    style: `display: block; width: ${width}px; max-width: 100%; aspect-ratio: ${width} / ${height}; border-radius: 8px; background: #7f8ea824; cursor: grab`,
  });
  const context = canvas.getContext("webgl2", { antialias: true, alpha: true });
  if (!context) return flatView(rig, contents, { ...options, width, height });

  const renderer = new WebGLRenderer({ canvas, context, alpha: true });
  renderer.setPixelRatio(Math.min(2, devicePixelRatio));
  renderer.setSize(width, height, false);
  const framing = new CameraFraming(rig, contents, width / height);
  const viewport = new Viewport(
    renderer,
    framing.framing,
    rig.up,
    grid === true ? framing.ground : grid === false ? null : grid,
  );
  if (camera) viewport.restore(camera);
  const textures = new Textures(rig);
  const drawables = drawablesOf(rig, contents, { ...options, trails }, framing.framing.size, textures);
  const pointer = new Pointer(rig, viewport, drawables, { selection, posing });
  for (const { object } of drawables) viewport.scene.add(object);

  const drawn = new Float64Array(16 * rig.nodes.length).fill(NaN);
  let mustDraw = true;
  const update = (): void => {
    const matrices = rig.worldMatrices();
    const hasMoved = matrices.some((value, i) => value !== drawn[i]);
    drawn.set(matrices);
    const step = pointer.isDragging ? ZERO : framing.follow();
    if (step !== ZERO) viewport.move(step);
    if (hasMoved && !pointer.isDragging) viewport.takeIn(framing.boundingPoints());
    if (drawables.map((drawable) => drawable.update(hasMoved)).includes(true) || hasMoved || mustDraw) viewport.draw();
    mustDraw = false;
  };
  const wake$ = new Subject<void>();
  const drawSoon = (): void => ((mustDraw = true), wake$.next());
  viewport.orbit.addEventListener("change", drawSoon);
  canvas.addEventListener("webglcontextrestored", drawSoon);
  update();

  const ending = new Subscription(() => {
    for (const owner of [pointer, ...drawables, textures, viewport]) owner.dispose?.();
  });
  ending.add(
    merge(wake$, rig.core.changes$, ...drawables.flatMap(({ sources = [] }) => sources))
      .pipe(oncePerFrame())
      .subscribe(update),
  );
  ending.add(endOf(rig.time).subscribe(() => ending.unsubscribe()));
  return Object.assign(live(html("div", { style: "max-width: 100%" }, canvas), ending), {
    is3d: true,
    toPixels: (point: VectorLike) => viewport.toPixels(checkVector(point, "a point")),
    resetCamera: () => viewport.resetCamera(),
    saveCamera: () => viewport.handled,
    // WebGL keeps a picture only until it is shown, so it is drawn again.
    toBlob: () => new Promise<Blob | null>((resolve) => ((mustDraw = true), update(), canvas.toBlob(resolve))),
  });
}

function drawablesOf(
  rig: Rig,
  contents: SceneContents,
  { selection, trails, contacts }: View3dOptions & { trails?: Stream<Targets> },
  size: number,
  textures: Textures,
): Drawable[] {
  const geometries = new Map<Primitive, BufferGeometry>();
  return [
    ...contents.meshes.map((node) => meshDrawable(rig, node, contents.skinning, textures, geometries)),
    contents.body && bodyDrawable(contents.body),
    contents.bones && skeletonDrawable(rig, size),
    trails && trailDrawable(rig, trails, ACCENT),
    selection && markerDrawable(selection, () => pointsOf(rig, selection.value), ACCENT, 0.011 * size),
    contacts && markerDrawable(contacts, () => contacts.value.map(({ point }) => point), CONTACT_COLOR, 0.011 * size),
  ].filter((drawable) => drawable) as Drawable[];
}

function flatView(
  rig: Rig,
  { meshes, skinning }: SceneContents,
  { width, height, grid, bones, selection }: View3dOptions,
): View3d {
  const body = thickBones(rig, { view: bestView(rig) });
  const picture = figure(body, {
    width,
    height,
    grid: grid !== false,
    parts: meshes.length > 0,
    skinning,
    bones,
    selection,
  });
  const note = html(
    "div",
    { style: `font: 12px ${FONT}; opacity: 0.7` },
    "This browser has no WebGL, so the picture is flat.",
  );
  const element = live(
    html("div", { style: "max-width: 100%" }, picture, note),
    new Subscription(() => (picture.dispose(), body.dispose())),
  );
  return Object.assign(element, {
    is3d: false,
    toPixels: () => null,
    resetCamera() {},
    saveCamera: () => null,
    toBlob: () => Promise.resolve(null),
  });
}
