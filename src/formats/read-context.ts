import { located, RigError } from "../description/errors.js";
import { enforceLimit, type Limits } from "../description/limits.js";
import { baseName } from "../description/names.js";
import type { SideFile, SideFiles } from "./side-files.js";

const MAX_WARNINGS = 100;
export const IMAGE_NAME = /\.(png|jpe?g|webp|avif|gif|bmp|tga|tiff?|ppm|rgba?|ktx2|dds)$/i;

/**
 * The state of one file's read, which every reader gets: it reports errors and warnings under the file's name, enforces
 * the limits, and gives access to side files.
 */
export class ReadContext {
  /** Whether side files may be named as `package://NAME/path`. The readers of ROS formats switch this on. */
  allowsPackageUrls = false;
  private readonly warningsByText = new Map<string, { line?: number; times: number }>();
  private omittedWarnings = 0;
  private readonly totals: Partial<Record<keyof Limits, number>> = {};

  constructor(
    readonly file: string,
    readonly limits: Limits,
    private readonly sideFiles: SideFiles,
  ) {}

  /** The file's name without folder or extension. */
  get stem(): string {
    return baseName(this.file).replace(/(?<=.)\.[^.]*$/, "") || "clip";
  }

  /** The warnings in the order they were given. A repeated one is listed once, with its count. */
  get warnings(): string[] {
    const { file } = this;
    const warnings = [...this.warningsByText].map(([text, { line, times }]) =>
      located(times > 1 ? `${text} (${times} times)` : text, { file, line }),
    );
    return this.omittedWarnings > 0
      ? [...warnings, located(`and ${this.omittedWarnings} more warnings`, { file })]
      : warnings;
  }

  fail(line: number | undefined, cause: string): never {
    throw new RigError(cause, { file: this.file, line });
  }

  warn(line: number | undefined, text: string): void {
    const earlier = this.warningsByText.get(text);
    if (earlier) earlier.times++;
    else if (this.warningsByText.size < MAX_WARNINGS) this.warningsByText.set(text, { line, times: 1 });
    else this.omittedWarnings++;
  }

  enforce(which: keyof Limits, amount: number, line?: number): void {
    enforceLimit(this.limits, which, amount, { file: this.file, line });
  }

  /** Adds to the file's running total of something, and throws if that passes its limit. Call it before allocating. */
  spend(which: keyof Limits, amount: number, line?: number): void {
    this.enforce(which, (this.totals[which] = (this.totals[which] ?? 0) + amount), line);
  }

  /** Counts the keys of some tracks that each have `frames` frames toward the limits. */
  spendFrames(frames: number, tracks: number, line?: number): void {
    this.enforce("frames", frames, line);
    this.spend("keys", frames * tracks, line);
  }

  async readSideFile(reference: string): Promise<SideFile> {
    const path = reference.replace(/^file:\/\/(?=\/)|^file:\/\/(?=\.)/i, "");
    const isUrl =
      /^[a-z][a-z0-9+.-]+:|^[/\\]{2}/i.test(path) && !(this.allowsPackageUrls && /^package:\/\//i.test(path));
    if (isUrl) return { problem: "is a URL, which is never fetched" };
    const found = await this.sideFiles.read(path);
    if ("bytes" in found) this.spend("bytes", found.bytes.length);
    return found;
  }

  /**
   * Reads a side file only if it has an image's extension. A texture is copied into the files that we write, so a model
   * could otherwise leak any file by calling it one.
   */
  async readImage(reference: string): Promise<SideFile> {
    const found = await this.readSideFile(reference);
    return "problem" in found || IMAGE_NAME.test(reference) ? found : { problem: "is not named as an image" };
  }
}
