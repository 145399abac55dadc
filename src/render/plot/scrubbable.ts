import type { Rig } from "../../rig/rig.js";
import { followTree } from "../../scene/follow-tree.js";
import { live, type Live } from "../dom/live.js";
import type { Placed } from "./placed.js";
import { timeCursor } from "./time-cursor.js";

/** A plot of a whole clip, with a time cursor on `panels`. After an edit of the tree it is drawn again, in place. */
export function scrubbablePlot(
  rig: Rig,
  draw: (isFirst: boolean) => { svg: SVGSVGElement; panels: readonly Placed[] },
  onScrub?: () => void,
): Live<SVGSVGElement> {
  let root: SVGSVGElement | undefined;
  const following = followTree(rig, () => {
    const { svg, panels } = draw(root === undefined);
    if (root) {
      for (const name of ["height", "viewBox", "aria-label"]) root.setAttribute(name, svg.getAttribute(name)!);
      root.replaceChildren(...svg.childNodes);
    } else {
      root = svg;
      root.setAttribute("style", `${root.getAttribute("style")}; touch-action: pan-y; user-select: none`);
    }
    return timeCursor(root, panels, rig, onScrub);
  });
  return live(root!, following);
}
