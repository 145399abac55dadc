import { XMLValidator } from "fast-xml-parser";
import type { ReadContext } from "../read-context.js";
import { innermostOpenElement } from "./locate.js";
import { rangeOf, tagOf } from "./tree.js";

/** The validator wants a single root, and hand-written files may have several, so it gets the text inside this one. */
const [ROOT_START, ROOT_END] = ["<rigstream-document>", "</rigstream-document>"];
const MAX_MESSAGE_LENGTH = 200;
const MAX_TAG_LENGTH = 60;

/**
 * Throws unless the text is well formed. The validator's own words are passed on, except where they would speak of the
 * root that we added. Those cases are told apart by the position of the fault.
 */
export function checkWellFormed(text: string, context: ReadContext, lineAt: (offset: number) => number): void {
  // A declaration is not allowed inside an element. Blanking it keeps every position.
  const body = text.replace(/<\?xml\s[^>]*\?>/i, (declaration) => declaration.replace(/[^\n]/g, " "));
  const wrapped = ROOT_START + body + ROOT_END;
  const result = XMLValidator.validate(wrapped);
  if (result === true) return;

  const { msg, line, col } = result.err;
  const offset = offsetOfLine(wrapped, line) + col - 1 - ROOT_START.length;
  const isInOurRoot = offset < 0 || offset >= text.length;
  const closingTag = isInOurRoot ? undefined : /^<\/[^<>]{1,200}>/.exec(text.slice(offset))?.[0];
  if (closingTag && !innermostOpenElement(text.slice(0, offset)))
    context.fail(line, `the XML is not well formed: ${closingTag} closes nothing`);

  const lastLine = lineAt(text.trimEnd().length);
  if (!closingTag && (isInOurRoot || line >= lastLine)) {
    const open = innermostOpenElement(text);
    if (open) {
      const element = `<${tagOf(open).slice(0, MAX_TAG_LENGTH)}>, opened on line ${lineAt(rangeOf(open).startIndex)}`;
      context.fail(lastLine, `the file ends inside ${element}; it may be cut short`);
    }
    if (isInOurRoot || !text.trimEnd().endsWith(">"))
      context.fail(lastLine, "the file ends inside a tag; it may be cut short");
  }
  context.fail(Math.min(line, lastLine), `the XML is not well formed: ${msg.slice(0, MAX_MESSAGE_LENGTH)}`);
}

function offsetOfLine(text: string, line: number): number {
  let offset = 0;
  for (let passed = 1; passed < line; passed++) offset = text.indexOf("\n", offset) + 1;
  return offset;
}
