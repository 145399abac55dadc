// Labelled inputs that keep their values in a plain object, so that a panel made again starts as it was left.

import { debounceTime, distinctUntilChanged, filter, Observable } from "rxjs";
import { FONT, html } from "../render/dom/elements.js";

/** A panel's settings. Pass the same object to the next panel, and it starts from them. */
export type Memory = Record<string, unknown>;

export class Fields {
  constructor(
    private readonly memory: Memory,
    private readonly changed: () => void,
  ) {}

  checkbox(label: string, initial: boolean): { element: HTMLElement; box: HTMLInputElement } {
    const box = Object.assign(html("input", { type: "checkbox" }), { checked: this.memory[label] ?? initial });
    box.onchange = () => this.keep(label, box.checked);
    return { element: html("label", { style: "white-space: nowrap" }, box, ` ${label}`), box };
  }

  /** `index` is the place of the choice. */
  menu(label: string, choices: readonly string[], initial = 0): { element: HTMLElement; readonly index: number } {
    const menu = html(
      "select",
      { "aria-label": label, style: "font: inherit; max-width: 11em" },
      ...choices.map((choice) => new Option(choice)),
    );
    const remembered = choices.indexOf(this.memory[label] as string);
    menu.selectedIndex = remembered < 0 ? initial : remembered;
    menu.onchange = () => this.keep(label, choices[menu.selectedIndex]);
    return {
      element: html("label", { style: "white-space: nowrap" }, `${label} `, menu),
      get index() {
        return menu.selectedIndex;
      },
    };
  }

  text(label: string, attributes: Record<string, string>): { element: HTMLElement; box: HTMLInputElement } {
    const box = Object.assign(html("input", { ...attributes, style: `font: inherit; ${attributes.style}` }), {
      value: this.memory[label] ?? "",
    });
    box.onchange = () => this.keep(label, box.value);
    return {
      element: html(
        "label",
        { style: "display: flex; gap: 6px; align-items: center; white-space: nowrap" },
        label,
        box,
      ),
      box,
    };
  }

  private keep(label: string, value: unknown): void {
    this.memory[label] = value;
    this.changed();
  }
}

export function button(label: string, onclick: () => void): HTMLButtonElement {
  return Object.assign(html("button", { type: "button", style: "font: inherit; padding: 3px 10px" }, label), {
    onclick,
  });
}

export function toolbar(...children: (HTMLElement | { element: HTMLElement })[]): HTMLElement {
  const style = `display: flex; flex-wrap: wrap; gap: 4px 12px; align-items: center; font: 13px ${FONT}`;
  return html("div", { style }, ...children.map((child) => ("element" in child ? child.element : child)));
}

/** An element's size, once it has one, and then whenever a change has settled. */
export function sizeOf(element: HTMLElement): Observable<{ width: number; height: number }> {
  return new Observable<{ width: number; height: number }>((subscriber) => {
    const observer = new ResizeObserver(() =>
      subscriber.next({ width: element.clientWidth, height: element.clientHeight }),
    );
    observer.observe(element);
    return () => observer.disconnect();
  }).pipe(
    filter(({ width }) => width > 0),
    debounceTime(60),
    distinctUntilChanged((a, b) => a.width === b.width && a.height === b.height),
  );
}
