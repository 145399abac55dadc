import { debounceTime, EMPTY, filter, merge, Subject } from "rxjs";
import { analyse } from "../analysis/analyse.js";
import type { Targets } from "../analysis/measure.js";
import type { Quantity, Spot } from "../analysis/quantities.js";
import { overlayTakes, type Row } from "../analysis/rows.js";
import { RigError } from "../description/errors.js";
import { controlsOf } from "../description/queries.js";
import { EULER_ORDERS } from "../math/euler.js";
import { html } from "../render/dom/elements.js";
import { live, type Live } from "../render/dom/live.js";
import { liveMotionPlot, motionPlot } from "../render/plot/motion-plot.js";
import type { Rig } from "../rig/rig.js";
import type { Input } from "../stream/input.js";
import type { Stream } from "../stream/stream.js";
import { Fields, sizeOf, toolbar, type Memory } from "./fields.js";

export interface PlotPanelOptions {
  /** While it is true, the plots show the last seconds in place of the clip. They do too where there is no clip. */
  readonly isLive$?: Stream<boolean>;
  /** Called when a drag on a plot begins: the time to pause a player. */
  readonly onScrub?: () => void;
  readonly memory?: Memory;
}

/** Each choice's label, and whether it is on at first. */
const KINDS = {
  angle: ["Angle", true],
  euler: ["Euler angles", false],
  position: ["Position", true],
  velocity: ["Velocity", false],
  speed: ["Speed", true],
  acceleration: ["Acceleration", false],
  angularVelocity: ["Angular velocity", false],
  footContact: ["Foot contact", false],
  distance: ["Distance", false],
} as const;
type Kind = keyof typeof KINDS;

const MOST_FRAMES = 20_000;
const MOST_FRAME_CHOICES = 2000;

/** Plots of the selected nodes, with a choice of what to measure and how. `rows` are the numbers that it shows. */
export function plotPanel(
  rig: Rig,
  selection: Input<Targets>,
  { isLive$, onScrub, memory = {} }: PlotPanelOptions = {},
): Live<HTMLElement> & { readonly rows: readonly Row[] } {
  const changed$ = new Subject<void>();
  const fields = new Fields(memory, () => changed$.next());
  const kinds = (Object.keys(KINDS) as Kind[]).map((kind) => ({
    kind,
    ...fields.checkbox(KINDS[kind][0], KINDS[kind][1]),
  }));
  const frame = fields.menu("Relative to", [
    "(the world)",
    ...rig.nodes.slice(0, MOST_FRAME_CHOICES).map(({ name }) => name),
  ]);
  const order = fields.menu("Euler order", EULER_ORDERS, EULER_ORDERS.indexOf("zxy"));
  const other = fields.menu("Compare with", ["(no clip)", ...rig.clips.map(({ name }) => name)]);
  const lowPass = fields.text("Low-pass, Hz", {
    type: "number",
    min: "0",
    step: "any",
    placeholder: "off",
    style: "width: 4em",
  });
  const holder = html("div", { style: "flex: 1; min-height: 0; overflow: hidden scroll" });
  let width = 0;
  let shown: (Live<Element> & { readonly rows: readonly Row[] }) | null = null;
  const showsLive = (): boolean => Boolean(isLive$?.value) || rig.timeline$.value.end <= rig.timeline$.value.start;

  const plot = (): typeof shown => {
    const chosen = kinds.filter(({ box }) => box.checked).map(({ kind }) => kind);
    const quantities = chosen.flatMap((kind) =>
      quantitiesOf(rig, kind, selection.value, rig.nodes[frame.index - 1]?.name, EULER_ORDERS[order.index]),
    );
    order.element.hidden = !chosen.includes("euler");
    other.element.hidden = rig.clips.length < 2 || showsLive();
    if (quantities.length === 0)
      throw new RigError(
        chosen.join() === "distance"
          ? "Shift-click a second node to plot their distance."
          : "Select a node, and what to plot.",
      );
    const [look, cutoff] = [
      { width, panelHeight: 165 },
      lowPass.box.valueAsNumber > 0 ? lowPass.box.valueAsNumber : undefined,
    ];
    if (showsLive()) return liveMotionPlot(rig, quantities, { ...look, clock: "wall", window: 10, lowPass: cutoff });
    const rowsOf = (clip: string | null): Row[] => {
      const { start, end, fps } = rig.timelineOf(clip);
      return analyse(rig, quantities, { clip, lowPass: cutoff, fps: Math.min(fps, MOST_FRAMES / (end - start)) });
    };
    const [own, second] = [rig.clip.value, rig.clips[other.index - 1]?.name ?? rig.clip.value];
    const rows =
      second === own
        ? rowsOf(own)
        : overlayTakes({ [own ?? "rest"]: rowsOf(own), [second]: rowsOf(second) }, { align: "none" });
    return Object.assign(motionPlot(rig, rows, { ...look, onScrub }), { rows });
  };
  const draw = (): void => {
    if (width === 0) return;
    shown?.dispose();
    shown = null;
    try {
      holder.replaceChildren((shown = plot())!);
    } catch (error) {
      if (!(error instanceof RigError)) throw error;
      holder.replaceChildren(html("p", { role: "note", style: "opacity: 0.75" }, error.message));
    }
  };
  holder.onclick = ({ target }) => {
    const name = (target as Element).getAttribute("data-name");
    if (rig.nodes.some((node) => node.name === name)) selection.set({ nodes: [name!] });
  };

  const element = html(
    "div",
    {
      role: "group",
      "aria-label": "Plots",
      style: "display: flex; flex-direction: column; gap: 4px; height: 100%; min-width: 0",
    },
    toolbar(...kinds, frame, order, lowPass, other),
    holder,
  );
  const edits$ = rig.core.edited$.pipe(
    filter(() => !showsLive()),
    debounceTime(200),
  );
  return live(
    Object.defineProperty(element, "rows", { get: () => shown?.rows ?? [] }) as typeof element & {
      readonly rows: readonly Row[];
    },
    sizeOf(holder)
      .pipe(filter((size) => size.width !== width))
      .subscribe((size) => ((width = size.width), draw())),
    merge(changed$, selection, rig.clip, rig.timeline$, rig.layers, isLive$ ?? EMPTY, edits$)
      .pipe(debounceTime(0))
      .subscribe(draw),
    { unsubscribe: () => shown?.dispose() },
  );
}

function quantitiesOf(
  rig: Rig,
  kind: Kind,
  { nodes = [], bones = [] }: Targets,
  frame: string | undefined,
  order: (typeof EULER_ORDERS)[number],
): Quantity[] {
  const spots: Spot[] = [...nodes, ...bones.map((bone) => ({ bone }))];
  if (kind === "distance") return spots.slice(1).map((spot) => ({ distance: [spots[0], spot] }));
  return spots.flatMap((spot): Quantity[] => {
    const node = typeof spot === "string" ? rig.node(spot) : rig.bone(spot.bone).node;
    // A machine's joint angle is its control.
    const controls = new Set(controlsOf(rig.core.model, node.index).map((control) => rig.controls[control].name));
    if (kind === "angle")
      return controls.size > 0 ? Array.from(controls, (control) => ({ control })) : [{ angle: spot }];
    if (kind === "footContact") return [{ footContact: spot }];
    if (kind === "euler") return [{ euler: node.name, order, in: frame }];
    return [{ [kind]: kind === "angularVelocity" ? node.name : spot, in: frame } as unknown as Quantity];
  });
}
