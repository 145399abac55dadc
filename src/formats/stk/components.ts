import { show } from "../../description/errors.js";
import { suggest } from "../../description/names.js";
import type { ReadContext } from "../read-context.js";
import type { Block } from "./syntax-tree.js";

export interface Components {
  readonly root: Block;
  /** The component that each Refer places. */
  readonly targets: ReadonlyMap<Block, Block>;
}

/** Links each Refer to its component, and sizes the whole tree before any of it is built. */
export function linkComponents(components: readonly Block[], context: ReadContext): Components {
  const named = new Map<string, Block>();
  for (const component of components) {
    const earlier = named.get(component.name);
    if (earlier)
      context.fail(component.line, `component ${show(component.name)} is already defined on line ${earlier.line}`);
    named.set(component.name, component);
  }
  const anyCase = new Map(components.map((component) => [component.name.toLowerCase(), component]));
  const refers = components.flatMap(({ children }) => children.filter(({ kind }) => kind === "refer"));
  const targets = new Map(
    refers.map((refer): [Block, Block] => {
      const target = named.get(refer.name) ?? anyCase.get(refer.name.toLowerCase());
      if (target) return [refer, target];
      return context.fail(
        refer.line,
        `the component ${show(refer.name)} does not exist; ${suggest("component", refer.name, named.keys())}`,
      );
    }),
  );
  const root = findRoot(components, new Set(targets.values()), context);
  const reached = measure(root, targets, context);
  for (const { name, line } of components.filter((component) => !reached.has(component))) {
    context.warn(line, `nothing under the root refers to component ${show(name)}, so it is left out`);
  }
  return { root, targets };
}

function findRoot(components: readonly Block[], referred: ReadonlySet<Block>, context: ReadContext): Block {
  const [root, second] = components.filter(({ isRoot }) => isRoot);
  if (second)
    context.fail(second.line, `${show(second.name)} is a second Root, after ${show(root.name)} on line ${root.line}`);
  if (root) return root;
  const tops = components.filter((component) => !referred.has(component));
  if (tops.length !== 1)
    context.fail(components.at(-1)?.line ?? 1, "no Component holds the flag Root; the file may be cut short");
  context.warn(tops[0].line, `no Component holds the flag Root, so ${show(tops[0].name)} is taken as the root`);
  return tops[0];
}

/** Visits each component once, so Refers that multiply are refused without being followed. */
function measure(root: Block, targets: ReadonlyMap<Block, Block>, context: ReadContext): ReadonlyMap<Block, unknown> {
  const sizes = new Map<Block, { nodes: number; depth: number }>();
  const path: Block[] = [];
  // Every copy of a component holds its own steps, so a very large number of steps counts toward the limit too.
  const weight = ({ steps, textureSteps, attachments }: Block): number =>
    attachments.length + ((steps.length + textureSteps.length) >> 4);
  const visit = (component: Block, line: number): { nodes: number; depth: number } => {
    if (path.includes(component)) {
      const circle = [...path.slice(path.indexOf(component)), component].map(({ name }) => show(name));
      context.fail(
        line,
        `component ${circle[0]} refers to itself: ${(circle.length > 7 ? [...circle.slice(0, 5), "…", circle[0]] : circle).join(" → ")}`,
      );
    }
    let size = sizes.get(component);
    context.enforce("nesting", path.length + (size?.depth ?? 1), line);
    if (size) return size;
    size = { nodes: 1 + weight(component), depth: 1 };
    path.push(component);
    for (const child of component.children) {
      const below = child.kind === "refer" ? visit(targets.get(child)!, child.line) : { nodes: 1, depth: 0 };
      context.enforce("nodes", (size.nodes += below.nodes + weight(child)), child.line);
      size.depth = Math.max(size.depth, below.depth + 1);
    }
    path.pop();
    sizes.set(component, size);
    return size;
  };
  visit(root, root.line);
  return sizes;
}
