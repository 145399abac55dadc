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
  const result = XMLValidator.validate(ROOT_START + body + ROOT_END);
  if (result === true) return;

  const { msg, line, col } = result.err;
  const offset = offsetOfLine(ROOT_START + body + ROOT_END, line) + col - 1 - ROOT_START.length;
  const isInOurRoot = offset < 0 || offset >= text.length;
  const lastLine = lineAt(text.trimEnd().length);
  if (isInOurRoot || (line >= lastLine && !text.trimEnd().endsWith(">"))) {
    const open = innermostOpenElement(text);
    const place = open
      ? `<${tagOf(open).slice(0, MAX_TAG_LENGTH)}>, opened on line ${lineAt(rangeOf(open).startIndex)}`
      : "a tag";
    context.fail(lastLine, `the file ends inside ${place}; it may be cut short`);
  }
  // If all that comes before a closing tag is well formed, then no element is open.
  if (text.startsWith("</", offset) && XMLValidator.validate(ROOT_START + body.slice(0, offset) + ROOT_END) === true) {
    const [name] = text.slice(offset + 2, offset + 2 + MAX_TAG_LENGTH).split(/[\s>]/);
    context.fail(line, `the XML is not well formed: </${name}> closes nothing`);
  }
  context.fail(line, `the XML is not well formed: ${msg.slice(0, MAX_MESSAGE_LENGTH)}`);
}

function offsetOfLine(text: string, line: number): number {
  let offset = 0;
  for (let passed = 1; passed < line; passed++) offset = text.indexOf("\n", offset) + 1;
  return offset;
}
