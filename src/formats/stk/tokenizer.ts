import { show } from "../../description/errors.js";
import { notANumber, parseDecimal } from "../numbers.js";
import type { ReadContext } from "../read-context.js";

/** The words of an STK file, one at a time. `#` starts a comment, and a name may stand in quotes. */
export class Tokenizer {
  /** The line of the word that was last taken. */
  line = 1;
  private next: string | undefined;
  private nextLine = 1;
  private readonly pattern = /(\r\n?|\n)|#[^\r\n]*|"([^"\r\n]*)"|([^\s#]+)/g;

  constructor(
    private readonly text: string,
    private readonly context: ReadContext,
  ) {
    this.advance();
  }

  /** The next word in lower case, without taking it. */
  peek(): string | undefined {
    return this.next?.toLowerCase();
  }

  /** Whether the next word is on the same line as the last one. */
  get hasMoreOnLine(): boolean {
    return this.next !== undefined && this.nextLine === this.line;
  }

  get numberFollows(): boolean {
    return /^[+-]?\.?\d/.test(this.next ?? "");
  }

  fail(cause: string, line = this.line): never {
    return this.context.fail(line, cause);
  }

  warn(text: string, line = this.line): void {
    this.context.warn(line, text);
  }

  /** Takes the next word. `inside` names the open block, for the error if the file ends here. */
  take(inside: string): string {
    const word = this.next ?? this.fail(`the file ends inside ${inside}; it may be cut short`);
    this.line = this.nextLine;
    this.advance();
    return word;
  }

  /** Takes the next word, which must be on the same line. */
  argument(what: string): string {
    return this.next === undefined || this.hasMoreOnLine ? this.take(what) : this.fail(`${what} lacks a value`);
  }

  number(what: string, word = this.argument(what)): number {
    const value = parseDecimal(word);
    return Number.isNaN(value) ? this.fail(`in ${what}, ${notANumber(word)}`) : value;
  }

  numbers(count: number, what: string): number[] {
    return Array.from({ length: count }, () => this.number(what));
  }

  /** Skips an unknown keyword's line, and any rows of numbers that belong to it. */
  skipUnknown(word: string): void {
    this.warn(`${show(word)} is not supported, and is skipped`);
    while (this.hasMoreOnLine || this.numberFollows) this.take(word);
  }

  private advance(): void {
    for (let match; (match = this.pattern.exec(this.text));) {
      if (match[1]) this.nextLine++;
      this.next = match[2] ?? match[3];
      if (this.next !== undefined) return;
    }
    this.next = undefined;
    this.pattern.lastIndex = this.text.length;
  }
}
