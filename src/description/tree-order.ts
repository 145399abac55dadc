import { RigError, show } from "./errors.js";
import { suggest } from "./names.js";

interface Linked {
  readonly name: string;
  readonly parent?: string | null;
  readonly line?: number;
}

export interface TreeOrder<T> {
  /** Depth first, siblings as declared. */
  readonly items: { item: T; declaredAt: number; parent: number; subtreeEnd: number }[];
  readonly index: Map<string, number>;
}

/** Sorts nodes, bones or mimics so that parents come first. Refuses repeated names, dangling parents and circles. */
export function treeOrder<T extends Linked>(
  declared: readonly T[],
  kind: string,
  file?: string,
  link = "parent",
): TreeOrder<T> {
  const fail = ({ line }: T, cause: string): RigError => new RigError(cause, { file, line });
  const byName = new Map<string, number>();
  declared.forEach((item, i) => {
    if (byName.set(item.name, i).size === i) throw fail(item, `two ${kind}s are named ${show(item.name)}`);
  });
  const parents = declared.map((item) => {
    if (item.parent == null) return -1;
    const parent = byName.get(item.parent);
    if (parent !== undefined) return parent;
    const nearest = suggest(kind, String(item.parent), byName.keys());
    throw fail(item, `the ${link} ${show(item.parent)} of ${kind} ${show(item.name)} does not exist; ${nearest}`);
  });

  // Lists run from the last sibling to the first, which is the order a stack wants. Slot 0 lists the roots.
  const lastChild = new Int32Array(declared.length + 1).fill(-1);
  const previousSibling = parents.map((parent, i) => {
    const previous = lastChild[parent + 1];
    lastChild[parent + 1] = i;
    return previous;
  });
  const items: TreeOrder<T>["items"] = [];
  const sortedAt = new Int32Array(declared.length).fill(-1);
  for (const stack = [-1]; stack.length > 0;) {
    const i = stack.pop()!;
    for (let child = lastChild[i + 1]; child >= 0; child = previousSibling[child]) stack.push(child);
    if (i < 0) continue;
    sortedAt[i] = items.length;
    const parent = parents[i] < 0 ? -1 : sortedAt[parents[i]];
    items.push({ item: declared[i], declaredAt: i, parent, subtreeEnd: items.length + 1 });
  }
  if (items.length < declared.length) {
    const circle = circleAbove(sortedAt.indexOf(-1), parents).map((i) => declared[i]);
    const names = circle.slice(0, 5).map(({ name }) => show(name));
    const path = [...names, ...(circle.length > 5 ? ["…"] : []), names[0]].join(" → ");
    throw fail(circle[0], `the ${link}s of ${kind} ${names[0]} are circular: ${path}`);
  }
  for (const { parent, subtreeEnd } of items.toReversed()) {
    if (parent >= 0) items[parent].subtreeEnd = Math.max(items[parent].subtreeEnd, subtreeEnd);
  }
  // The table of names is renumbered, since filling a second one is among the slowest steps for a large rig.
  declared.forEach(({ name }, i) => sortedAt[i] !== i && byName.set(name, sortedAt[i]));
  return { items, index: byName };
}

function circleAbove(start: number, parents: readonly number[]): number[] {
  const path = new Set<number>();
  let i = start;
  for (; !path.has(i); i = parents[i]) path.add(i);
  return [...path].slice([...path].indexOf(i));
}
