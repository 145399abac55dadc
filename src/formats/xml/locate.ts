// Finds the element that an error should name. The parser gives positions only in a finished tree, so these functions
// parse the part of the text that comes before the fault. They run only when a file is being refused.

import { childrenOf, isElement, parseTree, rangeOf, type ElementFilter, type TreeItem } from "./tree.js";

const FIRST_LENGTH = 4096;

/** The offset of an element, given its number in document order, counted from 1. The text must have that many. */
export function offsetOfElement(text: string, number: number): number {
  // Doubles the length until it holds the element. If the parser then meets a fault after it, the step is halved.
  let [tooShort, tooLong] = [0, Infinity];
  while (tooLong - tooShort > 1) {
    const length = Math.min(2 * tooShort + FIRST_LENGTH, Math.floor((tooShort + tooLong) / 2));
    let seen = 0;
    const tree = tryParse(text.slice(0, text.lastIndexOf(">", length) + 1), () => ++seen <= number);
    if (seen < number) tooShort = length;
    else if (tree) return rangeOf(lastElements(tree).at(-1)!).startIndex;
    else tooLong = length;
  }
  return tooShort;
}

/** The innermost element that is still open where the text ends, which may be in the middle of a tag or a comment. */
export function innermostOpenElement(text: string): TreeItem | undefined {
  const tree = tryParse(text) ?? tryParse(`${text.slice(0, text.lastIndexOf("<"))}-->`) ?? [];
  return lastElements(tree).findLast((element) => rangeOf(element).endIndex === undefined);
}

/** The last top-level element, its last child, and so on down. */
function lastElements(tree: TreeItem[]): TreeItem[] {
  const path: TreeItem[] = [];
  for (let last = tree.findLast(isElement); last; last = childrenOf(last).findLast(isElement)) path.push(last);
  return path;
}

function tryParse(text: string, filter?: ElementFilter): TreeItem[] | undefined {
  try {
    return parseTree(text, filter);
  } catch {
    return undefined;
  }
}
