import type { Placement } from "../math/transform.js";
import { RigError, show } from "./errors.js";
import type { Model } from "./model.js";

/** Volumes multiply three lengths, and must still be finite. */
const LARGEST = 1e90;

/**
 * Numbers that are each finite can overflow as they multiply down a tree. This bounds every pose that the model itself
 * asks for.
 */
export function checkExtent(
  { name: file, nodes, bones, controls, clips, start }: Model,
  lineOf: (node: number) => number | undefined,
): void {
  const [scales, reaches] = [new Float64Array(nodes.length), new Float64Array(nodes.length)];
  const note = (node: number, { position, scale }: Partial<Record<keyof Placement, ArrayLike<number>>>): void => {
    reaches[node] = Math.max(reaches[node], largestOf(position));
    scales[node] = Math.max(scales[node], largestOf(scale));
  };
  const asked = controls.map(({ initial }) => Math.abs(initial));
  const ask = (control: number, values: ArrayLike<number>): number =>
    (asked[control] = Math.max(asked[control], largestOf(values)));

  nodes.forEach(({ rest, interpolator }, node) => {
    note(node, rest);
    interpolator?.keys.forEach(({ placement }) => note(node, placement));
  });
  for (const { node, vector } of bones) note(node, { position: vector });
  for (const [bone, length] of start.lengths) note(bones[bone].node, { position: [length] });
  const poses = [{ nodes: start.held, controls: start.controls }, ...start.layers.flatMap(({ pose }) => pose ?? [])];
  for (const pose of poses) {
    for (const [node, placement] of pose.nodes) note(node, placement);
    for (const [control, value] of pose.controls) ask(control, [value]);
  }
  for (const { tracks, moves } of clips) {
    for (const { node, property, values, times, interpolation } of tracks) {
      if (interpolation === "cubic")
        note(node, {
          [property === "scale" ? "scale" : "position"]: [largestOf(values) * (1 + (times.at(-1)! - times[0]) / 3)],
        });
      else if (property !== "rotation") note(node, { [property]: values });
    }
    for (const [control, script] of moves)
      ask(control, "times" in script ? script.values : script.flatMap(({ from, to }) => [from, to]));
  }

  nodes.forEach(({ name, parent, steps }, node) => {
    for (const { type, axis, control, amount } of steps) {
      const mimic = control === null ? null : controls[control].mimic;
      const size = mimic
        ? Math.abs(mimic.multiplier) * asked[mimic.control] + Math.abs(mimic.offset)
        : control === null
          ? Math.abs(amount)
          : asked[control];
      if (type === "scale") scales[node] *= Math.max(1, size);
      else reaches[node] += size * largestOf(axis) * (type === "translate" ? scales[node] : 1);
    }
    const above = parent < 0 ? 1 : Math.max(1, scales[parent]);
    scales[node] *= above;
    if (!(Math.max(scales[node], reaches[node] * above) < LARGEST))
      throw new RigError(`node ${show(name)} is scaled or moved by more than ${LARGEST}, which would overflow`, {
        file,
        line: lineOf(node),
      });
  });
}

function largestOf(values: ArrayLike<number> = []): number {
  let largest = 0;
  for (let i = 0; i < values.length; i++) largest = Math.max(largest, Math.abs(values[i]));
  return largest;
}
