import { skip } from "rxjs";
import type { Targets } from "../../analysis/measure.js";
import type { Body } from "../../body/thick-bones.js";
import { checkFields, checkNumbers, checkPositive } from "../../description/check-values.js";
import { baseName } from "../../description/names.js";
import type { Vec2, Vec3 } from "../../math/vector.js";
import { project } from "../../math/view.js";
import { boundingPoints, sampleTimeline, type Bounds } from "../../scene/bounds.js";
import { partsOf } from "../../scene/parts.js";
import { showsMeshes } from "../../skin/posed-mesh.js";
import type { SkinningMethod } from "../../skin/skinning.js";
import { Derived } from "../../stream/derive.js";
import { oncePerFrame } from "../../stream/frames.js";
import type { Input } from "../../stream/input.js";
import { svgRoot } from "../dom/elements.js";
import { live, type Live } from "../dom/live.js";
import { Camera } from "./camera.js";
import { axesLayer } from "./layers/axes.js";
import { boneLayer } from "./layers/bones.js";
import { descriptorLayer } from "./layers/descriptors.js";
import { gridLayer } from "./layers/grid.js";
import { jointLayer } from "./layers/joints.js";
import type { Layer, Scene } from "./layers/layer.js";
import { outlineLayer } from "./layers/outlines.js";
import { partLayer } from "./layers/parts.js";

export interface FigureOptions {
  /** Pixels. Default 480 by 480. */
  readonly width?: number;
  readonly height?: number;
  /** The least to show of the view's plane. Default: the whole body, followed if it travels. */
  readonly bounds?: Bounds;
  /** Default true. */
  readonly grid?: boolean;
  /** The rig's own parts and skins as flat silhouettes, in place of the body. Default true. */
  readonly parts?: boolean;
  /** Default `linear`. */
  readonly skinning?: SkinningMethod;
  /** Default: true, unless rigid parts are drawn. */
  readonly bones?: boolean;
  /** Each node's frame and name. */
  readonly axes?: boolean;
  /** Handles that edit the body's descriptors and joint distances. */
  readonly descriptors?: boolean;
  /** Shows the joints, marks those in this input, and writes to it when one is clicked. */
  readonly selection?: Input<Targets>;
  /** Default: the page's. In Node, `saveSvg` from `rigstream/node` gives one. */
  readonly document?: Document;
}

/** Draws a body as it is now. */
export function drawBody(body: Body, options: FigureOptions = {}): SVGSVGElement {
  return build(body, options, (byMeshes) => [boundingPoints(body.rig.core.pose, byMeshes)]).svg;
}

/** Draws a body and keeps up with it, at most once an animation frame and only when something has changed. */
export function figure(body: Body, options: FigureOptions = {}): Live<SVGSVGElement> {
  const { rig } = body;
  const { svg, layers, draw } = build(body, options, (byMeshes) =>
    sampleTimeline(rig, (pose) => boundingPoints(pose, byMeshes)),
  );
  const sources = [...rig.nodes, ...rig.bones, ...layers.flatMap((layer) => layer.sources ?? [])];
  const changes$ = new Derived(rig.lifetime, sources, () => ({}));
  return live(svg, changes$.pipe(skip(1), oncePerFrame()).subscribe(draw));
}

function build(
  body: Body,
  options: FigureOptions,
  posesToShow: (byMeshes: boolean) => Vec3[][],
): { svg: SVGSVGElement; layers: Layer[]; draw: () => void } {
  const fields = [
    "width",
    "height",
    "bounds",
    "grid",
    "parts",
    "skinning",
    "bones",
    "axes",
    "descriptors",
    "selection",
    "document",
  ];
  const {
    grid = true,
    selection,
    document = globalThis.document,
  } = checkFields(options, fields, "the figure's options");
  const width = checkPositive(options.width ?? 480, "the width");
  const height = checkPositive(options.height ?? 480, "the height");
  const bounds = options.bounds && (checkNumbers(options.bounds, [4], "the bounds") as unknown as Bounds);
  const flat = (points: Vec3[]): Vec2[] => points.map((point) => project(body.plane, point));
  const { model } = body.rig.core;
  const parts = (options.parts ?? true) && showsMeshes(model) ? partsOf(body.rig, body.plane, options.skinning) : [];
  const camera = new Camera(width, height, posesToShow(parts.length > 0).map(flat), body.view === "top", bounds);
  const svg = svgRoot(document, width, height, `${baseName(body.rig.name ?? "A rig")}, ${body.view} view`);
  const scene: Scene = { svg, body, camera, place: (point) => camera.toPixels(project(body.plane, point)) };
  const edges = (): Vec2[] =>
    parts.length > 0
      ? parts.flatMap(({ shape$ }) => shape$.value.loops.flat())
      : body.outline$.value.flatMap(({ points }) => points);
  const layers = [
    ...(grid ? [gridLayer(scene)] : []),
    parts.length > 0 ? partLayer(scene, parts) : outlineLayer(scene),
    ...((options.bones ?? (parts.length === 0 || model.skins.length > 0)) ? [boneLayer(scene)] : []),
    ...(options.axes ? [axesLayer(scene)] : []),
    ...(options.descriptors ? [descriptorLayer(scene)] : []),
    ...(selection ? [jointLayer(scene, selection)] : []),
  ];
  const draw = (): void => {
    camera.aim(flat(boundingPoints(body.rig.core.pose, parts.length > 0)), edges());
    for (const layer of layers) layer.draw();
  };
  draw();
  return { svg, layers, draw };
}
