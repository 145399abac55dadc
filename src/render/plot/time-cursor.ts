import { fromEvent, type Subscription } from "rxjs";
import type { Rig } from "../../rig/rig.js";
import { firstThenOncePerFrame } from "../../stream/frames.js";
import { appendSvg, setAttributes } from "../dom/elements.js";
import type { Placed } from "./placed.js";

/** A line on each panel that follows the rig's time. A drag on a panel sets that time, after calling `onScrub`. */
export function timeCursor(
  svg: SVGSVGElement,
  panels: readonly Placed[],
  rig: Rig,
  onScrub?: () => void,
): Subscription {
  const cursors = panels.map(({ top, bottom }) =>
    appendSvg(svg, "line", { class: "cursor", y1: top, y2: bottom, stroke: "currentColor", "stroke-opacity": 0.6 }),
  );
  const subscription = rig.time.pipe(firstThenOncePerFrame()).subscribe((time) =>
    panels.forEach((panel, i) => {
      const x = panel.pixelAt(time);
      setAttributes(cursors[i], { x1: x, x2: x, display: x === null ? "none" : null });
    }),
  );

  let held: Placed | undefined;
  const under = (panel: Placed, { clientX, clientY }: PointerEvent): ReturnType<Placed["valueAt"]> => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM()?.inverse());
    return panel.valueAt(x, y);
  };
  const scrub = (event: PointerEvent): void => {
    if (held && svg.hasPointerCapture(event.pointerId)) rig.time.set(under(held, event).value);
  };
  const press = (event: PointerEvent): void => {
    held = event.button === 0 ? panels.find((panel) => under(panel, event).gap < 8) : undefined;
    if (!held) return;
    svg.setPointerCapture(event.pointerId);
    onScrub?.();
    scrub(event);
  };
  subscription.add(fromEvent<PointerEvent>(svg, "pointerdown").subscribe(press));
  subscription.add(fromEvent<PointerEvent>(svg, "pointermove").subscribe(scrub));
  return subscription;
}
