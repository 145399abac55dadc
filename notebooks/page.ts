// What the notebooks share to lay out a page.

import type { Observable } from "rxjs";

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
