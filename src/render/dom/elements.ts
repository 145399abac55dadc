// Builds elements through the DOM, so that a name from a user's file can only ever be text.

export type Attributes = Readonly<Record<string, string | number | null | undefined>>;

const SVG = "http://www.w3.org/2000/svg";

export const FONT = "system-ui, sans-serif";

export function setAttributes<T extends Element>(element: T, attributes: Attributes): T {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, typeof value === "number" ? String(round(value)) : value);
  }
  return element;
}

/** Appends a new SVG element to `parent`. */
export function appendSvg(parent: Element, tag: string, attributes: Attributes = {}, text?: string): SVGElement {
  const element = setAttributes(parent.ownerDocument.createElementNS(SVG, tag), attributes);
  if (text !== undefined) element.textContent = text;
  return parent.appendChild(element);
}

export function svgRoot(document: Document, width: number, height: number, label: string): SVGSVGElement {
  return setAttributes(document.createElementNS(SVG, "svg"), {
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    "aria-label": label,
    "font-family": FONT,
    "font-size": 11,
    style: "display: block; max-width: 100%; height: auto",
  });
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = setAttributes(document.createElement(tag), attributes);
  element.append(...children);
  return element;
}

/** Like `replaceChildren`, but a child that stays is not moved, so it keeps the focus and any drag. */
export function updateChildren(parent: Element, children: readonly Element[]): void {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

/** Runs `rebuild`. If the focus was inside `parent`, it goes to the new element that has the same `aria-label`. */
export function keepingFocus<T>(parent: Element, rebuild: () => T): T {
  const { activeElement } = parent.ownerDocument;
  const label = activeElement && parent.contains(activeElement) ? activeElement.getAttribute("aria-label") : null;
  const result = rebuild();
  if (label !== null) {
    const labelled = [...parent.querySelectorAll<HTMLElement | SVGElement>("[tabindex][aria-label]")];
    labelled.find((element) => element.getAttribute("aria-label") === label)?.focus({ preventScroll: true });
  }
  return result;
}

/** Hundredths of a pixel are enough, and keep files small. */
export function round(pixels: number): number {
  return Math.round(pixels * 100) / 100 + 0;
}
