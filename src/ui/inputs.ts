import { FONT, html } from "../render/dom/elements.js";
import { live, type Live } from "../render/dom/live.js";
import type { Rig } from "../rig/rig.js";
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
    // A number that is half typed is no value yet.
    if (!isEchoing && !Number.isNaN(fields[field])) input.next(fields[field] as never);
  };
  element.addEventListener("input", send);
  const following = input.subscribe((value) => {
    if (Object.is(fields[field], value)) return;
    fields[field] = value;
    // Cells that read the element hear of it by this. It must not come back as an edit, which would hold over the clip.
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
  const clips = [...rig.clips.map(({ name }) => name), null];
  const menu = html(
    "select",
    { "aria-label": "Clip", style: "font: inherit; max-width: 14em" },
    ...clips.map((name) => new Option(name ?? "(rest pose)")),
  );
  menu.onchange = () => rig.clip.set(clips[menu.selectedIndex]);
  const label = html("label", { style: `font: 13px ${FONT}; white-space: nowrap` }, "Clip ", menu);
  label.hidden = rig.clips.length === 0;
  return live(
    label,
    rig.clip.subscribe((clip) => (menu.selectedIndex = clips.indexOf(clip))),
  );
}
