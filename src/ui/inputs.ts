import { fromEvent } from "rxjs";
import { FONT, html } from "../render/dom/elements.js";
import { live, type Live } from "../render/dom/live.js";
import type { Rig } from "../rig/rig.js";
import { followTree } from "../scene/follow-tree.js";
import type { Input } from "../stream/input.js";

/**
 * Binds an Observable input, or a plain `<input>` or `<select>`, to one of ours, both ways, and returns it.
 * Pass a cell's `invalidation` to end that when the cell runs again.
 */
export function bindInput<E extends Element & { value: unknown }, T>(
  element: E,
  input: Input<T, never>,
  invalidation?: Promise<unknown>,
): Live<E> {
  const { type } = element as { type?: string };
  const field = type === "checkbox" ? "checked" : type === "range" || type === "number" ? "valueAsNumber" : "value";
  const fields = element as unknown as Record<string, unknown>;
  let isEchoing = false;
  const send = (): void => {
    // A half-typed number reads as NaN, and is not sent.
    if (!isEchoing && !Number.isNaN(fields[field])) input.next(fields[field] as never);
  };
  element.addEventListener("input", send);
  const following = input.subscribe((value) => {
    if (Object.is(fields[field], value)) return;
    fields[field] = value;
    // This event tells the notebook cells that read the element. It must not come back to the input as an edit, which
    // would override the clip.
    isEchoing = true;
    element.dispatchEvent(new Event("input", { bubbles: true }));
    isEchoing = false;
  });
  following.add(() => element.removeEventListener("input", send));
  void invalidation?.then(() => following.unsubscribe());
  return live(element, following);
}

/** A menu of a rig's clips and its rest pose, bound both ways. */
export function clipPicker(rig: Rig): Live<HTMLElement> {
  const menu = html("select", { "aria-label": "Clip", style: "font: inherit; max-width: 14em" });
  const label = html("label", { style: `font: 13px ${FONT}; white-space: nowrap` }, "Clip ", menu);
  const following = followTree(rig, () => {
    const clips = [...rig.clips.map(({ name }) => name), null];
    menu.replaceChildren(...clips.map((name) => new Option(name ?? "(rest pose)")));
    label.hidden = rig.clips.length === 0;
    const binding = rig.clip.subscribe((clip) => (menu.selectedIndex = clips.indexOf(clip)));
    binding.add(fromEvent(menu, "change").subscribe(() => rig.clip.set(clips[menu.selectedIndex])));
    return binding;
  });
  return live(label, following);
}
