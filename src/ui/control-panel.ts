import type { Targets } from "../analysis/measure.js";
import { FONT, html } from "../render/dom/elements.js";
import { live, type Live } from "../render/dom/live.js";
import type { Control } from "../rig/control.js";
import type { Rig } from "../rig/rig.js";
import { derive } from "../stream/derive.js";
import { firstThenOncePerFrame } from "../stream/frames.js";
import type { Input } from "../stream/input.js";

/** What an unbounded control's slider shows to each side: one turn in all, or a metre each way. */
const REACH: Record<string, number | undefined> = { deg: 180, rad: Math.PI };
const UNITS: Record<string, string | undefined> = { deg: "°" };

/**
 * A slider and a number box for each control, bound both ways. With a selection, using one selects the node that it
 * moves.
 */
export function controlPanel(rig: Rig, selection?: Input<Targets>): Live<HTMLElement> {
  const rows = rig.controls.map(controlRow);
  const style = `display: grid; grid-template-columns: minmax(0, auto) minmax(70px, 1fr) 5.5em 2em auto; align-items: center; gap: 3px 8px; font: 13px ${FONT}`;
  const panel = html("div", { role: "group", "aria-label": "Controls", style }, ...rows.flatMap(({ cells }) => cells));
  const moved = rig.controls.map((_, control) =>
    rig.core.model.nodes.filter(({ steps }) => steps.some((step) => step.control === control)).map(({ name }) => name),
  );
  rows.forEach(({ cells }, i) =>
    cells.forEach((cell) => (cell.onfocus = () => moved[i].length > 0 && selection?.set({ nodes: [moved[i][0]] }))),
  );
  const marking = selection?.subscribe(({ nodes = [] }) =>
    rows.forEach(
      ({ cells }, i) => (cells[0].style.fontWeight = moved[i].some((name) => nodes.includes(name)) ? "bold" : ""),
    ),
  );
  if (rows.length === 0)
    panel.replaceChildren(html("span", { style: "grid-column: 1 / -1" }, "This rig has no controls."));
  return live(panel, ...rows.map(({ subscription }) => subscription), ...(marking ? [marking] : []));
}

function controlRow(control: Control): { cells: HTMLElement[]; subscription: { unsubscribe(): void } } {
  const { name, unit, min, max, mimics } = control;
  const reach = REACH[unit ?? ""] ?? 1;
  const low = min > -Infinity ? min : Math.min(-reach, max - 2 * reach);
  const high = max < Infinity ? max : Math.max(reach, low + 2 * reach);
  const title = mimics === null ? name : `${name} mimics ${mimics}`;
  const label = html("span", { title, style: "overflow: hidden; text-overflow: ellipsis; white-space: nowrap" }, name);
  const slider = html("input", {
    type: "range",
    step: "any",
    min: String(low),
    max: String(high),
    "aria-label": name,
    style: "width: 100%; margin: 0",
  });
  const box = html("input", {
    type: "number",
    step: "any",
    "aria-label": `${name}, value`,
    style: "width: 100%; box-sizing: border-box; font: inherit",
  });
  const release = html(
    "button",
    { type: "button", title: "Release", "aria-label": `Release ${name}`, style: "font: inherit; padding: 0 5px" },
    "↺",
  );
  slider.disabled = box.disabled = release.disabled = mimics !== null;

  const showValue = (): void => {
    box.value = String(Number(control.value.toPrecision(5)));
  };
  slider.oninput = () => control.set(slider.valueAsNumber);
  box.onchange = () => {
    if (Number.isFinite(box.valueAsNumber)) control.set(box.valueAsNumber);
    showValue();
  };
  release.onclick = () => control.release();
  const subscription = derive([control, control.clamped$], (value, clamped) => ({ value, clamped }))
    .pipe(firstThenOncePerFrame())
    .subscribe(({ value, clamped }) => {
      slider.valueAsNumber = value;
      if (document.activeElement !== box) showValue();
      box.title = clamped ? `Clamped to its range, ${min} to ${max}` : "";
      box.style.outline = clamped ? "2px solid #e8590c" : "";
    });
  return { cells: [label, slider, box, html("span", {}, UNITS[unit ?? ""] ?? unit ?? ""), release], subscription };
}
