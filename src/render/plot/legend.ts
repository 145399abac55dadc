import { appendSvg } from "../dom/elements.js";

const LEGEND = { row: 20, swatch: 16, perCharacter: 6.6, gap: 14, left: 8, longestName: 40 };

/**
 * Draws names with their colours in rows, and returns the height and each name's text. A `note` follows its name uncut.
 */
export function drawLegend(
  parent: Element,
  entries: readonly { name: string; color: string; note?: string }[],
  width: number,
): { height: number; texts: SVGElement[] } {
  let x = LEGEND.left;
  let y = LEGEND.row / 2;
  const texts = entries.map(({ name, color, note = "" }) => {
    const label =
      (name.length > LEGEND.longestName ? `…${[...name].slice(1 - LEGEND.longestName).join("")}` : name) + note;
    const size = LEGEND.swatch + LEGEND.perCharacter * label.length;
    if (x > LEGEND.left && x + size > width) [x, y] = [LEGEND.left, y + LEGEND.row];
    appendSvg(parent, "rect", { x, y: y - 2, width: LEGEND.swatch - 4, height: 4, rx: 2, fill: color });
    const text = appendSvg(
      parent,
      "text",
      { x: x + LEGEND.swatch, y: y + 4, fill: "currentColor", "font-size": 12 },
      label,
    );
    x += size + LEGEND.gap;
    return text;
  });
  return { height: y + LEGEND.row / 2, texts };
}
