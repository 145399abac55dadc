import { parseDecimal } from "../numbers.js";

const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;
const POWERS_OF_TEN = Float64Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));

/** Reads BVH text word by word, counting lines. */
export class Scanner {
  line = 1;
  at = 0;

  constructor(readonly text: string) {}

  /** Moves to the next word, on any line. Returns false at the end of the text. */
  skipSpace(): boolean {
    const { text } = this;
    while (!this.skipSpaceInLine()) {
      if (this.at >= text.length) return false;
      const code = text.charCodeAt(this.at++);
      if (code === CARRIAGE_RETURN && text.charCodeAt(this.at) === LINE_FEED) this.at++;
      this.line++;
    }
    return true;
  }

  /** Moves to the next word of this line. Returns false where there is none. */
  skipSpaceInLine(): boolean {
    const { text } = this;
    let { at } = this;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === LINE_FEED || code === CARRIAGE_RETURN) break;
      if (!isSpace(code)) {
        this.at = at;
        return true;
      }
    }
    this.at = at;
    return false;
  }

  /** Takes what a sticky pattern matches at the next word. The pattern must not cross a line. */
  match(pattern: RegExp): string | null {
    this.skipSpace();
    return this.matchHere(pattern);
  }

  matchHere(pattern: RegExp): string | null {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text)?.[0] ?? null;
    if (found !== null) this.at += found.length;
    return found;
  }

  /** The next word or brace; "" at the end of the text. */
  word(): string {
    return this.match(/[{}]|[^\s{}]+/y) ?? "";
  }

  /** Takes the word at the cursor as a number. If it is none, returns NaN and stays before it. */
  number(): number {
    const { at } = this;
    const value = parseDecimal(this.word());
    if (Number.isNaN(value)) this.at = at;
    return value;
  }

  /**
   * Fills `row` from `count` on with plain decimals, which are nearly all of a file, and returns the new count.
   * It stops before the line's end, or a word of any other kind.
   */
  plainNumbers(row: Float64Array, count: number): number {
    const { text } = this;
    const last = text.length - 1;
    for (let { at } = this; count < row.length && at < last; this.at = at) {
      let code = text.charCodeAt(at);
      while ((code === 32 || code === 9) && at < last) code = text.charCodeAt(++at);
      const sign = code === 45 && at < last ? ((code = text.charCodeAt(++at)), -1) : 1;
      const start = at;
      let mantissa = 0;
      for (; code >= 48 && code <= 57 && at < last; code = text.charCodeAt(++at))
        mantissa = mantissa * 10 + (code - 48);
      let digits = at - start;
      let decimals = 0;
      if (code === 46 && at < last) {
        const first = ++at;
        for (code = text.charCodeAt(at); code >= 48 && code <= 57 && at < last; code = text.charCodeAt(++at))
          mantissa = mantissa * 10 + (code - 48);
        digits += decimals = at - first;
      }
      // Up to 15 digits are exact in a double, so one division rounds as a full parser would.
      if (digits === 0 || digits > 15 || code > 32) break;
      row[count++] = (sign * mantissa) / POWERS_OF_TEN[decimals] + 0;
    }
    return count;
  }
}

function isSpace(code: number): boolean {
  return code === 32 || (code >= 9 && code <= 13) || code === 0xa0;
}
