import type { Timeline } from "../../clip/timeline.js";
import type { Placed, Trace } from "./placed.js";

export interface Drawn<Item> {
  readonly svg: SVGSVGElement;
  readonly panels: readonly Placed[];
  /** Whether its legend is right for some items. An edit of the tree can add, drop or rename a series. */
  hasSeriesOf(items: readonly Item[]): boolean;
  /** What a panel would show of some items. */
  tracesOf(panel: number, items: readonly Item[]): Trace[];
}

/** A live plot's value axes leave this share of their range free at each end, so that they seldom have to change. */
export const HEADROOM = 0.15;
/** The time axis moves on by this share of its length at once. */
const PAGE = 0.25;

/**
 * Returns the function that shows a sliding window in `holder`. It draws new axes only when the old ones will not do.
 */
export function slidingPlot<Item extends { time: number }>(
  holder: HTMLElement,
  window: number,
  timeline: () => Timeline | null,
  draw: (items: readonly Item[], times: [number, number]) => Drawn<Item>,
): (items: readonly Item[]) => void {
  let shown: { drawn: Drawn<Item>; from: number; to: number } | null = null;
  return (all) => {
    const { start = 0, end = 0, endless = true } = timeline() ?? {};
    const first = end > start ? start : 0;
    const span = end > start && !endless ? Math.min(window, end - start) : window;
    const now = all.at(-1)?.time ?? first;
    const pages =
      now < first
        ? Math.floor((now - first) / (PAGE * span))
        : Math.max(0, Math.ceil((now - first - span) / (PAGE * span) - 1e-9));
    const from = first + pages * PAGE * span;
    const items = all.filter(({ time }) => time >= from);
    const { drawn } = shown ?? {};
    if (
      shown?.from === from &&
      shown.to === from + span &&
      drawn!.hasSeriesOf(items) &&
      drawn!.panels.every((panel, i) => panel.retrace(drawn!.tracesOf(i, items))) &&
      drawn!.panels.length > 0
    )
      return;
    shown = { drawn: draw(items, [from, from + span]), from, to: from + span };
    holder.replaceChildren(shown.drawn.svg);
  };
}
