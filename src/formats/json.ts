import { show } from "../description/errors.js";
import type { ReadContext } from "./read-context.js";
import { lineFinder } from "./text.js";

/** A value in a JSON file, whose getters fail with its path. */
export class Json {
  constructor(
    readonly value: unknown,
    readonly path: string,
    private readonly context: ReadContext,
  ) {}

  get exists(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  /** For optional values: `json.get("mesh").optional?.index(n)`. */
  get optional(): Json | undefined {
    return this.exists ? this : undefined;
  }

  fail(cause: string): never {
    return this.context.fail(undefined, this.path ? `${this.path}: ${cause}` : cause);
  }

  warn(text: string): void {
    this.context.warn(undefined, `${this.path}: ${text}`);
  }

  get(key: string): Json {
    const object = this.object();
    return new Json(
      Object.hasOwn(object, key) ? object[key] : undefined,
      this.path ? `${this.path}.${key}` : key,
      this.context,
    );
  }

  /** A missing value counts as empty. */
  object(): Record<string, unknown> {
    if (!this.exists) return {};
    return typeof this.value === "object" && !Array.isArray(this.value)
      ? (this.value as Record<string, unknown>)
      : this.refuse("an object");
  }

  /** A missing value counts as empty. */
  items(): Json[] {
    if (!this.exists) return [];
    if (!Array.isArray(this.value)) this.refuse("a list");
    return this.value.map((item, i) => new Json(item, `${this.path}[${i}]`, this.context));
  }

  string(): string {
    return typeof this.value === "string" ? this.value : this.refuse("a string");
  }

  number(): number {
    return typeof this.value === "number" && Math.abs(this.value) <= 1e38 ? this.value : this.refuse("a number");
  }

  numbers(length?: number): number[] {
    const numbers = this.items().map((item) => item.number());
    return length === undefined || numbers.length === length ? numbers : this.refuse(`${length} numbers`);
  }

  count(): number {
    return Number.isSafeInteger(this.value) && this.number() >= 0 ? this.number() : this.refuse("a whole number");
  }

  index(size: number): number {
    return this.count() < size ? this.count() : this.fail(`${this.count()} refers beyond a list of ${size}`);
  }

  /** The item of `list` that this index refers to. */
  pick<T>(list: readonly T[]): T {
    return list[this.index(list.length)];
  }

  /** The entry of `table` that this string or number names. */
  lookUp<T>(table: Readonly<Record<string, T>>): T {
    const key = typeof this.value === "number" ? String(this.value) : this.string();
    return Object.hasOwn(table, key) ? table[key] : this.refuse(`one of ${Object.keys(table).join(", ")}`);
  }

  private refuse(expected: string): never {
    return this.fail(`expected ${expected}, but found ${this.value === undefined ? "nothing" : show(this.value)}`);
  }
}

export function parseJson(text: string, context: ReadContext): Json {
  try {
    return new Json(JSON.parse(text), "", context);
  } catch (error) {
    const { message } = error as Error;
    const end = text.trimEnd().length;
    const lineAt = lineFinder(text);
    // V8 gives either an offset, or the text round the fault.
    const around = /, (\.\.\.)?"([^]*)"(?:\.\.\.)? is not valid JSON$/.exec(message);
    const offset = around
      ? text.indexOf(around[2]) + (around[1] ? 10 : 0)
      : Number(/position (\d+)/.exec(message)?.[1] ?? end);
    if (offset >= end) context.fail(lineAt(end), "the JSON ends too early; it may be cut short");
    return context.fail(
      lineAt(offset),
      `the JSON is not well formed: ${message.replace(/(, (\.\.\.)?"| (in JSON )?at position)[^]*/, "")}`,
    );
  }
}
