import { XMLParser, XMLValidator } from "fast-xml-parser";
import { count, show } from "../description/errors.js";
import { notANumber, parseDecimal } from "./numbers.js";
import type { Reading } from "./reading.js";
import { lineFinder } from "./text.js";
import { entityDecoder } from "./xml-entities.js";

/** fast-xml-parser's ordered form: one key is the tag and holds the children, and `:@` holds the attributes. */
type Parsed = Record<string | symbol, unknown>;

const METADATA = XMLParser.getMetaDataSymbol() as symbol;
const WRAPPER = "rigstream-document";

/** An element whose getters fail with its line. Tags and attribute names are in lower case. */
export class XmlElement {
  readonly children: XmlElement[] = [];
  /** The text between its tags. */
  content = "";

  constructor(
    readonly tag: string,
    readonly line: number,
    readonly attributes: ReadonlyMap<string, string>,
    private readonly reading: Reading,
  ) {}

  fail(cause: string): never {
    return this.reading.fail(this.line, cause);
  }

  warn(text: string): void {
    this.reading.warn(this.line, text);
  }

  skip(): void {
    this.warn(`<${this.tag}> is not supported, and is skipped`);
  }

  all(tag: string): XmlElement[] {
    return this.children.filter((child) => child.tag === tag);
  }

  /** The first with that tag. Any other is a warning. */
  child(tag: string): XmlElement | undefined {
    const [first, second] = this.all(tag) as (XmlElement | undefined)[];
    second?.warn(`<${this.tag}> has more than one <${tag}>; only the first is used`);
    return first;
  }

  /** An empty attribute counts as none. */
  text(name: string): string | undefined {
    return this.attributes.get(name.toLowerCase()) || undefined;
  }

  required(name: string): string {
    return this.text(name) ?? this.fail(`<${this.tag}> has no ${name}`);
  }

  /** Without a fallback, the attribute is required. */
  number(name: string, fallback?: number): number {
    return this.numbers(name, 1, fallback === undefined ? undefined : [fallback])[0];
  }

  numbers(name: string, length: number, fallback?: readonly number[]): readonly number[] {
    const text = this.attributes.get(name.toLowerCase());
    if (text === undefined) return fallback ?? this.fail(`<${this.tag}> has no ${name}`);
    return this.parseNumbers(text, length, `${name} of <${this.tag}>`);
  }

  /** Without a length, any number of them. */
  contentNumbers(length?: number): readonly number[] {
    return this.parseNumbers(this.content, length, `<${this.tag}>`);
  }

  private parseNumbers(text: string, length: number | undefined, what: string): number[] {
    const values = (text.match(/\S+/g) ?? (length ? [""] : [])).map((word) => {
      const value = parseDecimal(word);
      return Number.isNaN(value) ? this.fail(`in ${what}, ${notANumber(word)}`) : value;
    });
    return length === undefined || values.length === length
      ? values
      : this.fail(`${what} must be ${count(length, "number")}, not ${show(text.trim())}`);
  }
}

/** The top-level elements. There may be several, and prefixes need no declaration, as in hand-written files. */
export function parseXml(source: string, reading: Reading): XmlElement[] {
  const text = source.replace(/\r\n?/g, "\n");
  const lineAt = lineFinder(text);
  checkWellFormed(text, reading, lineAt);
  const decode = entityDecoder(text, reading);
  const top = new XmlElement("", 1, new Map(), reading);
  const pending: [Parsed[], XmlElement][] = [[parseOrdered(text, reading, lineAt), top]];
  for (const [items, parent] of pending) {
    for (const item of items) {
      const tag = Object.keys(item).find((key) => key !== ":@")!;
      if (tag === "#text") {
        parent.content += ` ${decode(item[tag] as string, parent.line)}`;
        continue;
      }
      const attributes = Object.entries((item[":@"] ?? {}) as Record<string, string>);
      const line = lineAt((item[METADATA] as { startIndex: number }).startIndex);
      const named = new Map(attributes.map(([name, value]) => [name.slice(1).toLowerCase(), decode(value, line)]));
      const element = new XmlElement(tag.slice(1).toLowerCase(), line, named, reading);
      parent.children.push(element);
      pending.push([item[tag] as Parsed[], element]);
    }
  }
  return top.children;
}

function parseOrdered(text: string, reading: Reading, lineAt: (offset: number) => number): Parsed[] {
  const parser = new XMLParser({
    preserveOrder: true,
    ignoreAttributes: false,
    attributeNamePrefix: "@",
    parseTagValue: false,
    ignoreDeclaration: true,
    ignorePiTags: true,
    captureMetaData: true,
    processEntities: false,
    // The parser refuses or renames tags such as <constructor>, which a prefix makes ordinary. It is asked twice for
    // some.
    transformTagName: (tag) => (tag.startsWith("<") ? tag : `<${tag}`),
    jPath: false,
    maxNestedTags: reading.limits.nesting,
  });
  try {
    return parser.parse(text) as Parsed[];
  } catch (error) {
    const { message } = error as Error;
    const unread = /^readTagExp .* position (\d+)/.exec(message);
    if (unread) reading.fail(lineAt(Number(unread[1])), "the XML is not well formed: a tag is not closed");
    // What else passes validation and still fails is nearly always the DOCTYPE or its entities.
    const doctype = text.search(/<!DOCTYPE/i);
    return reading.fail(lineAt(Math.max(0, doctype)), `the XML cannot be read: ${message.slice(0, 200)}`);
  }
}

function checkWellFormed(text: string, reading: Reading, lineAt: (offset: number) => number): void {
  const stray = /^\s*([^\s<]\S{0,30})/.exec(text);
  if (stray) reading.fail(lineAt(stray[0].length), `expected XML, but found ${show(stray[1])}`);
  const unclosed = scanNesting(text, reading, lineAt);
  // The validator wants one root, and the declaration at the very start. Neither change moves a line.
  const body = text.replace(/<\?xml\s[^>]*\?>/i, (declaration) => declaration.replace(/[^\n]/g, " "));
  const result = XMLValidator.validate(`<${WRAPPER}>${body}</${WRAPPER}>`);
  if (result === true) return;
  const lastLine = lineAt(text.trimEnd().length);
  const { msg, line } = result.err;
  if (!msg.includes(WRAPPER) && line < lastLine) reading.fail(line, `the XML is not well formed: ${msg.slice(0, 200)}`);
  if (unclosed) {
    const opening = `<${unclosed.tag}>, opened on line ${lineAt(unclosed.at)}`;
    reading.fail(lastLine, `the file ends inside ${opening}; it may be cut short`);
  }
  if (!text.trimEnd().endsWith(">")) reading.fail(lastLine, "the file ends inside a tag; it may be cut short");
  const surplus = /instead of closing tag '(.{1,60})'/.exec(msg);
  reading.fail(
    Math.min(line, lastLine),
    `the XML is not well formed: ${surplus && msg.includes(WRAPPER) ? `</${surplus[1]}> closes nothing` : msg.slice(0, 200)}`,
  );
}

/**
 * Enforces the limits of nesting and nodes with a line, which the parser cannot give. Returns the innermost tag left
 * open.
 */
function scanNesting(
  text: string,
  reading: Reading,
  lineAt: (offset: number) => number,
): { tag: string; at: number } | undefined {
  const open: { tag: string; at: number }[] = [];
  let nodes = 0;
  const markup =
    /<!--[^]*?(?:-->|$)|<!\[CDATA\[[^]*?(?:\]\]>|$)|<(\/?)([^\s<>/!?"']+)(?=[\s/>])(?:"[^"<]*"|'[^'<]*'|[^"'<>])*>/g;
  for (const { 0: whole, 1: slash, 2: tag, index: at } of text.matchAll(markup)) {
    if (slash) open.pop();
    // Counted here, since the parser would build them all first.
    if (!slash && /^(node|link)$/i.test(tag)) reading.enforce("nodes", ++nodes, lineAt(at));
    if (!slash && tag && !whole.endsWith("/>"))
      reading.enforce("nesting", open.push({ tag: tag.slice(0, 60), at }), lineAt(at));
  }
  return open.at(-1);
}
