import { located, RigError } from "../description/errors.js";
import { enforceLimit, type Limits } from "../description/limits.js";
import { baseName } from "../description/names.js";
import type { SideFile, SideFiles } from "./side-files.js";

const MAX_WARNINGS = 100;
export const IMAGE_NAME = /\.(png|jpe?g|webp|avif|gif|bmp|tga|tiff?|ppm|rgba?|ktx2|dds)$/i;

/** What every reader needs: the file's name for its errors and warnings, the limits, and the files beside it. */
export class ReadContext {
  /** Only a robot may reach into a ROS package. */
  allowsPackageUrls = false;
  private readonly noted = new Map<string, { line?: number; times: number }>();
  private dropped = 0;
  private readonly spent: Partial<Record<keyof Limits, number>> = {};

  constructor(
    readonly file: string,
    readonly limits: Limits,
    private readonly sideFiles: SideFiles,
  ) {}

  /** The file's name without folder or extension. */
  get stem(): string {
    return baseName(this.file).replace(/(?<=.)\.[^.]*$/, "") || "clip";
  }

  /** In the order they were met. The same warning is given once, with how often it came. */
  get warnings(): string[] {
    const { file } = this;
    const warnings = [...this.noted].map(([text, { line, times }]) =>
      located(times > 1 ? `${text} (${times} times)` : text, { file, line }),
    );
    return this.dropped > 0 ? [...warnings, located(`and ${this.dropped} more warnings`, { file })] : warnings;
  }

  fail(line: number | undefined, cause: string): never {
    throw new RigError(cause, { file: this.file, line });
  }

  warn(line: number | undefined, text: string): void {
    const earlier = this.noted.get(text);
    if (earlier) earlier.times++;
    else if (this.noted.size < MAX_WARNINGS) this.noted.set(text, { line, times: 1 });
    else this.dropped++;
  }

  enforce(which: keyof Limits, amount: number, line?: number): void {
    enforceLimit(this.limits, which, amount, { file: this.file, line });
  }

  /** Adds to a running total, and enforces its limit. Call it before allocating. */
  spend(which: keyof Limits, amount: number, line?: number): void {
    this.enforce(which, (this.spent[which] = (this.spent[which] ?? 0) + amount), line);
  }

  /** The same for some tracks of one length. */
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

  /** An image's bytes are carried into the files we write, so a model must not pass off any other file as one. */
  async readImage(reference: string): Promise<SideFile> {
    const found = await this.readSideFile(reference);
    return "problem" in found || IMAGE_NAME.test(reference) ? found : { problem: "is not named as an image" };
  }
}
