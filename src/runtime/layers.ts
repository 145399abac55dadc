import { scriptedValue } from "../clip/moves.js";
import type { ClipModel, LayerModel, Model, TrackModel } from "../description/model.js";
import { addChange, blend } from "../math/blend.js";
import { groupBy } from "../math/group-by.js";
import type { Placement } from "../math/transform.js";
import { clamp } from "../math/vector.js";
import { sampleNumbers, samplePlacement } from "./sample-numbers.js";

const tracksByNode = new WeakMap<ClipModel, Map<number, TrackModel[]>>();

function tracksOf(clip: ClipModel | null, node: number): readonly TrackModel[] {
  if (!clip) return [];
  if (!tracksByNode.has(clip))
    tracksByNode.set(
      clip,
      groupBy(clip.tracks, (track) => track.node),
    );
  return tracksByNode.get(clip)!.get(node) ?? [];
}

/** The morph weights that one clip gives a node. */
export function weightsIn(
  clip: ClipModel | null,
  node: number,
  time: number,
  rest: readonly number[],
): readonly number[] {
  const track = tracksOf(clip, node).find(({ property }) => property === "weights");
  return track ? sampleNumbers(track, rest.length, time) : rest;
}

/** A layer's weight after its fades. */
export function weightAt({ weight, fadeIn, fadeOut }: LayerModel, time: number): number {
  const ramp = ([from, to]: readonly [number, number]): number =>
    time >= to ? 1 : clamp((time - from) / (to - from), 0, 1);
  return weight * (fadeIn ? ramp(fadeIn) : 1) * (fadeOut ? 1 - ramp(fadeOut) : 1);
}

function clipTime({ clip, begin, speed, loop }: LayerModel, time: number): number {
  const own = (time - begin) * speed;
  const length = clip ? clip.duration - clip.start : 0;
  if (!loop || length <= 0 || (own >= clip!.start && own <= clip!.duration)) return own;
  return clip!.start + ((((own - clip!.start) % length) + length) % length);
}

/** Clips and poses blended over a rig's own clip, in order. It is a pure function of the time. */
export class Layers {
  /** The nodes and controls that the layers can change. */
  readonly nodes: ReadonlySet<number>;
  readonly controls: ReadonlySet<number>;

  constructor(
    private readonly model: Model,
    readonly list: readonly LayerModel[],
    private readonly nodesByControl: readonly (readonly number[])[],
  ) {
    const clips = list.length > 0 ? model.clips : [];
    const poses = list.flatMap(({ pose }) => pose ?? []);
    const nodes = new Set([
      ...clips.flatMap(({ tracks }) => tracks.map(({ node }) => node)),
      ...poses.flatMap(({ nodes }) => [...nodes.keys()]),
    ]);
    this.nodes = new Set([...nodes].filter((node) => list.some(({ mask }) => mask[node] > 0)));
    this.controls = new Set([
      ...clips.flatMap(({ moves }) => [...moves.keys()]),
      ...poses.flatMap(({ controls }) => [...controls.keys()]),
    ]);
  }

  /** `rest` is the node's placement with no clip. `only` takes one kind of layer. */
  placement(node: number, time: number, base: Placement, rest: Placement, only?: "clips" | "poses"): Placement {
    return this.list.reduce((under, layer) => {
      const { clip, pose, mask, additive } = layer;
      const weight = only === (pose ? "clips" : "poses") ? 0 : mask[node] * weightAt(layer, time);
      if (weight === 0) return under;
      const at = (when: number): Placement => samplePlacement(tracksOf(clip, node), when, rest);
      const own = pose ? (pose.nodes.get(node) ?? {}) : at(clipTime(layer, time));
      return additive ? addChange(under, at(clip?.start ?? 0), own, weight) : blend(under, own, weight);
    }, base);
  }

  /** A mask covers a control as it does the first node that the control moves. */
  control(control: number, time: number, base: number): number {
    return this.list.reduce((under, layer) => {
      const { clip, pose, mask, additive } = layer;
      const at = (when: number): number => scriptedValue(this.model.controls[control], clip?.moves.get(control), when);
      const own = pose ? pose.controls.get(control) : at(clipTime(layer, time));
      const weight = mask[this.nodesByControl[control][0] ?? 0] * weightAt(layer, time);
      return own === undefined ? under : mix(under, own, additive ? at(clip?.start ?? 0) : null, weight);
    }, base);
  }

  weights(node: number, time: number, base: readonly number[], rest: readonly number[]): readonly number[] {
    return this.list.reduce((under, layer) => {
      if (layer.pose) return under;
      const [own, first] = [clipTime(layer, time), layer.clip?.start ?? 0].map((when) =>
        weightsIn(layer.clip, node, when, rest),
      );
      const weight = layer.mask[node] * weightAt(layer, time);
      return under.map((value, i) => mix(value, own[i], layer.additive ? first[i] : null, weight));
    }, base);
  }
}

/** With a reference, the change from it is added. */
function mix(under: number, own: number, reference: number | null, weight: number): number {
  return reference === null && weight === 1 ? own : under + weight * (own - (reference ?? under));
}
