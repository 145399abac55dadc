import { randomUUID } from "node:crypto";
import { unwatchFile, watchFile } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { RigError } from "../description/errors.js";
import { toWireFormat } from "../formats/wire-format.js";
import type { ModelEvent } from "../live/server-events.js";
import type { Rig } from "../rig/rig.js";

/** Loads the model, and calls `onRead` with the path of each file that it looks for. */
export type Load = (onRead: (path: string) => void) => Promise<Rig>;

/** Files are polled, since that works on any file system, and sees a file that is replaced or does not exist yet. */
const POLL_INTERVAL_MS = 200;

/** The last good load of a model, which loads again when it or any of its side files is saved. */
export class WatchedModel {
  rig: Rig | null = null;
  wireFormat: readonly Uint8Array[] | null = null;
  private version: string | null = null;
  private readonly watched = new Set<string>();
  private saves = 0;
  private loading = Promise.resolve();

  constructor(
    private readonly load: Load,
    private readonly emit: (event: Omit<ModelEvent, "hasFeed">) => void,
  ) {}

  /** Loads the model for the first time. If that fails, it stops watching and throws. */
  async open(): Promise<void> {
    await this.read().catch((error: unknown) => {
      this.close();
      throw error;
    });
  }

  close(): void {
    for (const path of this.watched) unwatchFile(path);
  }

  private async read(): Promise<void> {
    const rig = await this.load((path) => this.watch(path));
    this.rig = rig;
    this.wireFormat = toWireFormat({ ...rig.core.describe(), name: rig.name, warnings: rig.warnings });
    this.emit({ version: (this.version = randomUUID()), problem: null, isLoading: false });
  }

  private watch(path: string): void {
    if (this.watched.has(path)) return;
    this.watched.add(path);
    watchFile(path, { interval: POLL_INTERVAL_MS }, (now, before) => {
      // A missing file is reported once at the start, with nothing changed.
      if (now.mtimeMs === before.mtimeMs && now.size === before.size && now.ino === before.ino) return;
      const save = ++this.saves;
      this.loading = this.loading.then(() => (save === this.saves ? this.reload() : undefined));
    });
  }

  private async reload(): Promise<void> {
    this.emit({ version: this.version, problem: null, isLoading: true });
    // The pause lets that event be sent before a long read blocks the thread.
    await sleep(20);
    await this.read().catch((error: Error) =>
      this.emit({
        version: this.version,
        problem: error instanceof RigError ? error.message : String(error),
        isLoading: false,
      }),
    );
  }
}
