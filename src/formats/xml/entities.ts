// Entities are expanded here, because fast-xml-parser silently drops a declaration that refers to another entity or
// looks like markup, and says nothing of an undeclared one.

import { show } from "../../description/errors.js";
import type { ReadContext } from "../read-context.js";

const PREDEFINED = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };
const DECLARATION = /<!--[^]*?(?:-->|$)|<!ENTITY\s+([^\s"'<>%]+)\s+(?:"([^"]*)"|'([^']*)')/g;
const REFERENCE = /&([^\s&;<]{1,200});/g;

/**
 * Returns the function that replaces the references in a value on some line. Each use of a declared entity counts
 * toward the limit.
 */
export function entityDecoder(text: string, context: ReadContext): (value: string, line: number) => string {
  const declared = new Map<string, string>();
  for (const [, name, double, single] of text.includes("<!ENTITY") ? text.matchAll(DECLARATION) : [])
    if (name && !declared.has(name)) declared.set(name, double ?? single);

  const open = new Set<string>();
  const decode = (value: string, line: number): string =>
    value.replace(REFERENCE, (reference, name: string) => {
      if (Object.hasOwn(PREDEFINED, name)) return PREDEFINED[name as keyof typeof PREDEFINED];
      const code = /^#(\d+|x[\da-f]+)$/i.test(name) ? Number(`0${name.slice(1)}`) : NaN;
      if (code > 0 && code <= 0x10ffff) return String.fromCodePoint(code);
      const content = declared.get(name);
      if (content === undefined)
        return (context.warn(line, `${show(reference)} is no entity, and stays as it is`), reference);
      if (open.has(name)) context.fail(line, `the entity ${show(name)} refers to itself`);
      context.spend("entities", content.length + 1, line);
      context.enforce("nesting", open.add(name).size, line);
      const expanded = decode(content, line);
      open.delete(name);
      return expanded;
    });
  return decode;
}
