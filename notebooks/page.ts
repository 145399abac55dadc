// What the notebooks share to lay out a page and to tidy up after a cell.

import * as Inputs from "@observablehq/inputs";
import type { Rig } from "rigstream";
import type { Observable } from "rxjs";

/** For `Generators.observe`, which makes a stream the value of a cell. */
export function following<T>(stream: Observable<T>): (change: (value: T) => void) => () => void {
  return (change) => {
    const subscription = stream.subscribe(change);
    return () => subscription.unsubscribe();
  };
}

/** A menu of the rig's clips, where there is a choice. */
export function clipPicker(rig: Rig): Element[] {
  if (rig.clips.length < 2) return [];
  const menu = Inputs.select(
    rig.clips.map(({ name }) => name),
    { label: "Clip", value: rig.clip.value },
  );
  menu.addEventListener("input", () => rig.clip.set(menu.value));
  return [menu];
}

/** Disposes of something when its cell runs again. */
export function until<T extends { dispose(): void }>(invalidation: Promise<unknown>, thing: T): T {
  void invalidation.then(() => thing.dispose());
  return thing;
}

/** Puts elements side by side, and wraps them on a narrow page. */
export function row(...children: Element[]): HTMLElement {
  const element = Object.assign(document.createElement("div"), { className: "row" });
  element.append(...children);
  return element;
}

export function captioned(picture: Element, caption: string): HTMLElement {
  const element = document.createElement("figure");
  element.append(picture, Object.assign(document.createElement("figcaption"), { textContent: caption }));
  return element;
}

/** A table of text, whose first row is its header. */
export function table(rows: readonly (readonly (string | number)[])[]): HTMLTableElement {
  const element = document.createElement("table");
  rows.forEach((cells, i) =>
    element
      .insertRow()
      .append(...cells.map((text) => Object.assign(document.createElement(i ? "td" : "th"), { textContent: text }))),
  );
  return element;
}

/** With `enabled`, it follows that stream until `invalidation`. */
export function button(
  label: string,
  onclick: () => void,
  enabled?: Observable<boolean>,
  invalidation?: Promise<unknown>,
): HTMLButtonElement {
  const element = Object.assign(document.createElement("button"), { type: "button", textContent: label, onclick });
  const subscription = enabled?.subscribe((isEnabled) => (element.disabled = !isEnabled));
  void invalidation?.then(() => subscription?.unsubscribe());
  return element;
}
