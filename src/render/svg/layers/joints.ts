import type { Targets } from "../../../analysis/measure.js";
import { looseEnds } from "../../../description/queries.js";
import type { Vec3 } from "../../../math/vector.js";
import type { Rig } from "../../../rig/rig.js";
import { selectionAfter } from "../../../scene/selection.js";
import type { Input } from "../../../stream/input.js";
import { appendSvg, setAttributes } from "../../dom/elements.js";
import { ACCENT, INK, type Layer, type Scene } from "./layer.js";

interface Marker {
  readonly list: keyof Targets;
  readonly name: string;
  position(): Vec3;
}

/** A dot on each joint. A click selects it; with Shift, it joins or leaves the selection. */
export function jointLayer({ svg, body, place }: Scene, selection: Input<Targets>): Layer {
  const group = appendSvg(svg, "g", { class: "joints", cursor: "pointer" });
  const markers = markersOf(body.rig);
  const isSelected = ({ list, name }: Marker): boolean => selection.value[list]?.includes(name) ?? false;
  const choose = ({ list, name }: Marker, extend: boolean): void =>
    selection.set(selectionAfter(selection.value, list, name, extend));
  // Of joints in the same spot, the one nearest the root lies on top.
  const dots = markers.toReversed().map((marker) => {
    const dot = appendSvg(group, "circle", { role: "button", tabindex: 0, "aria-label": marker.name });
    // An unseen rim makes a small moving dot easier to hit.
    setAttributes(dot, { r: 2.75, fill: INK, stroke: "transparent", "stroke-width": 7 });
    appendSvg(dot, "title", {}, marker.name);
    dot.addEventListener("pointerdown", (event) => choose(marker, event.shiftKey));
    dot.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      choose(marker, event.shiftKey);
    });
    return { marker, dot };
  });
  // Apart from the dots, so that no other joint in the same spot covers a selected one.
  const highlights = appendSvg(svg, "g", {
    fill: ACCENT,
    stroke: "white",
    "stroke-width": 2,
    "pointer-events": "none",
  });
  return {
    sources: [selection],
    draw() {
      highlights.replaceChildren();
      for (const { marker, dot } of dots) {
        const [cx, cy] = place(marker.position());
        setAttributes(dot, { cx, cy, "aria-pressed": String(isSelected(marker)) });
        if (isSelected(marker)) appendSvg(highlights, "circle", { cx, cy, r: 5.5 });
      }
    },
  };
}

function markersOf({ nodes, bones, core }: Rig): Marker[] {
  const ends = new Set(core.model.bones.flatMap(({ joint, tail }) => [joint, tail]));
  const joints = nodes.filter((node) => bones.length === 0 || node.point || ends.has(node.index));
  const tips = looseEnds(core.model).map((bone) => bones[bone]);
  return [
    ...joints.map((node): Marker => ({ list: "nodes", name: node.name, position: () => node.value.position })),
    ...tips.map((bone): Marker => ({ list: "bones", name: bone.name, position: () => bone.value.tail })),
  ];
}
