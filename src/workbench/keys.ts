import { clamp } from "../math/vector.js";
import { html } from "../render/dom/elements.js";
import type { History } from "../rig/history.js";
import type { Player } from "../rig/player.js";

const HELP = [
  ["Space", "play or pause"],
  ["← →", "one frame; with Shift, ten"],
  ["Home, End", "the start, the end"],
  ["/", "search the nodes"],
  ["Ctrl+Z, Ctrl+Shift+Z", "undo, redo"],
  ["Shift-click", "add a node to the selection"],
  ["Drag the model", "pose it; Escape cancels"],
];

export function keyHelp(): HTMLElement {
  const rows = HELP.map(([keys, does]) => html("tr", {}, html("th", {}, keys), html("td", {}, does)));
  return html("details", { class: "help" }, html("summary", {}, "Keys"), html("table", {}, ...rows));
}

/** Handles the workbench's keys, except those that the focused element uses itself. */
export function handleKey(event: KeyboardEvent, player: Player, history: History, search: HTMLElement): void {
  const target = event.target as HTMLElement;
  if (
    event.defaultPrevented ||
    event.altKey ||
    target.matches("textarea, select, input:not([type=checkbox], [type=range])")
  )
    return;
  const { start, end, fps } = player.timeline$.value;
  const seek = (time: number): void => {
    player.pause();
    player.seek(clamp(time, Math.min(0, start), end));
  };
  const step = (direction: number): void =>
    seek((Math.round(player.time.value * fps) + direction * (event.shiftKey ? 10 : 1)) / fps);
  const moves = target.matches('[type=range]:not([aria-label="Time"])')
    ? {}
    : { ArrowLeft: () => step(-1), ArrowRight: () => step(1), Home: () => seek(start), End: () => seek(end) };
  const actions: Record<string, (() => void) | undefined> =
    event.ctrlKey || event.metaKey
      ? {
          z: () => (event.shiftKey ? history.redo() : history.undo()),
          Z: () => history.redo(),
          y: () => history.redo(),
        }
      : {
          ...moves,
          "/": () => search.focus(),
          " ": target.matches("button, summary, [type=checkbox]")
            ? undefined
            : () => (player.playing.value ? player.pause() : player.play()),
        };
  if (actions[event.key]) event.preventDefault();
  actions[event.key]?.();
}
