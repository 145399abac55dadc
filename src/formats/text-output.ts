import { RigError } from "../description/errors.js";

const CHUNK_LENGTH = 2 ** 20;
const MAX_BYTES = 2 ** 30;

/** Collects the lines of a text file as bytes, since the whole may be longer than a string can be. */
export class TextOutput {
  private readonly chunks: Uint8Array[] = [];
  private pending = "";
  private size = 0;

  add(line: string): void {
    this.pending += `${line}\n`;
    if (this.pending.length > CHUNK_LENGTH) this.flush();
  }

  bytes(): Uint8Array {
    this.flush();
    const all = new Uint8Array(this.size);
    this.chunks.reduce((at, chunk) => (all.set(chunk, at), at + chunk.length), 0);
    return all;
  }

  private flush(): void {
    const chunk = new TextEncoder().encode(this.pending);
    this.chunks.push(chunk);
    this.pending = "";
    this.size += chunk.length;
    if (this.size > MAX_BYTES) throw new RigError("the text would be over 1 GiB; write a GLB, or lower the fps");
  }
}
