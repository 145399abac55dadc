import type { Targets } from "../analysis/measure.js";
import { count } from "../description/errors.js";
import { pathTo } from "../description/queries.js";
import { FONT, html } from "../render/dom/elements.js";
import { live, type Live } from "../render/dom/live.js";
import type { Rig } from "../rig/rig.js";
import { selectionAfter } from "../scene/selection.js";
import type { Input } from "../stream/input.js";

/** More rows than this would make the page slow, and are left to the search. */
const MOST_ROWS = 1500;
const DEEPEST_INDENT = 16;

/** A rig's nodes as a tree with a search box, bound both ways to a selection. It takes the usual keys of a tree. */
export function nodeTree(rig: Rig, selection: Input<Targets>): Live<HTMLElement> {
  const { model } = rig.core;
  const search = html("input", {
    type: "search",
    placeholder: "Search nodes",
    "aria-label": "Search nodes",
    style: "font: inherit; padding: 4px 6px",
  });
  const list = html("div", {
    role: "tree",
    "aria-label": "Nodes",
    "aria-multiselectable": "true",
    style: "overflow: auto; flex: 1; min-height: 0",
  });
  const note = html("div", { role: "note", style: "opacity: 0.7" });
  const depths: number[] = [];
  model.nodes.forEach(({ parent }) => depths.push((depths[parent] ?? -1) + 1));
  const closed = new Set<number>();
  const hasChildren = (node: number): boolean => model.nodes[node].subtreeEnd > node + 1;
  const selected = (): number[] => (selection.value.nodes ?? []).map((name) => rig.node(name).index);
  let rows = new Map<number, HTMLElement>();

  const choose = (node: number | undefined, extend: boolean): void => {
    if (node === undefined || node < 0) return;
    selection.set(selectionAfter(selection.value, "nodes", model.nodes[node].name, extend));
    rows.get(node)?.focus();
  };
  const toggle = (node: number): void => {
    if (!closed.delete(node)) closed.add(node);
    build();
    rows.get(node)?.focus();
  };
  const rowOf = (node: number, isFlat: boolean): HTMLElement => {
    const opens = !isFlat && hasChildren(node);
    const arrow = html(
      "span",
      { "aria-hidden": "true", style: "display: inline-block; width: 1.1em; opacity: 0.6" },
      !opens ? "" : closed.has(node) ? "▸" : "▾",
    );
    const style = `padding: 2px 6px 2px ${isFlat ? 0 : 9 * Math.min(depths[node], DEEPEST_INDENT)}px; white-space: nowrap; cursor: pointer; border-radius: 4px; min-width: max-content; user-select: none`;
    const row = html(
      "div",
      {
        role: "treeitem",
        "aria-level": depths[node] + 1,
        "aria-expanded": opens ? String(!closed.has(node)) : null,
        style,
      },
      arrow,
      model.nodes[node].name,
    );
    row.onclick = (event) =>
      opens && event.target === arrow ? toggle(node) : choose(node, event.shiftKey || event.ctrlKey || event.metaKey);
    row.onkeydown = (event) => {
      const order = [...rows.keys()];
      const step = (by: number): void => choose(order[order.indexOf(node) + by], event.shiftKey);
      const actions: Record<string, (() => void) | undefined> = {
        ArrowDown: () => step(1),
        ArrowUp: () => step(-1),
        ArrowRight: () => (closed.has(node) ? toggle(node) : opens && step(1)),
        ArrowLeft: () => (opens && !closed.has(node) ? toggle(node) : choose(model.nodes[node].parent, false)),
        Home: () => choose(order[0], false),
        End: () => choose(order.at(-1), false),
        Enter: () => choose(node, event.shiftKey),
      };
      if (actions[event.key]) event.preventDefault();
      actions[event.key]?.();
    };
    return row;
  };
  const mark = (): void => {
    const chosen = selected();
    const current = chosen.findLast((node) => rows.has(node)) ?? [...rows.keys()][0];
    for (const [node, row] of rows) {
      row.ariaSelected = String(chosen.includes(node));
      row.style.background = chosen.includes(node) ? "#e8590c38" : "";
      row.tabIndex = node === current ? 0 : -1;
    }
    const row = rows.get(current);
    // Not scrollIntoView, which would move a notebook's page too.
    if (
      row &&
      (row.offsetTop < list.scrollTop || row.offsetTop + row.offsetHeight > list.scrollTop + list.clientHeight)
    )
      list.scrollTop = row.offsetTop - list.clientHeight / 2;
  };
  const build = (): void => {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const shown = [];
    for (
      let node = 0;
      node < model.nodes.length;
      node = words.length === 0 && closed.has(node) ? model.nodes[node].subtreeEnd : node + 1
    ) {
      if (words.every((word) => model.nodes[node].name.toLowerCase().includes(word))) shown.push(node);
    }
    rows = new Map(shown.slice(0, MOST_ROWS).map((node) => [node, rowOf(node, words.length > 0)]));
    list.replaceChildren(...rows.values());
    note.textContent =
      shown.length === 0
        ? "No node has that in its name."
        : shown.length > MOST_ROWS
          ? `Search for the other ${count(shown.length - MOST_ROWS, "node")}.`
          : "";
    mark();
  };

  list.style.position = "relative";
  search.oninput = build;
  search.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== "ArrowDown") return;
    event.preventDefault();
    choose([...rows.keys()][0], event.shiftKey);
  };
  build();
  // It can scroll to the selection only once it is on the page.
  queueMicrotask(mark);
  const following = selection.subscribe(() => {
    const opened = selected()
      .flatMap((node) => pathTo(model, node).slice(0, -1))
      .filter((above) => closed.delete(above));
    (opened.length > 0 ? build : mark)();
  });
  return live(
    html(
      "div",
      { style: `display: flex; flex-direction: column; gap: 6px; min-height: 0; max-height: 100%; font: 13px ${FONT}` },
      search,
      list,
      note,
    ),
    following,
  );
}
