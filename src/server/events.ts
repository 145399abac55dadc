import type { ServerResponse } from "node:http";
import type { FeedEvent, ModelEvent } from "../live/server-events.js";

interface Events {
  model: ModelEvent;
  feed: FeedEvent;
}

/**
 * Server-sent events in which only the latest of each type counts. A page that is slow to read misses some, and nothing
 * queues.
 */
export class Broadcast {
  private readonly latest = new Map<string, string>();
  /** With the types that each page is still owed. */
  private readonly pages = new Map<ServerResponse, Set<string>>();

  send<Type extends keyof Events>(type: Type, event: Events[Type]): void {
    this.latest.set(type, `event: ${type}\ndata: ${JSON.stringify(event)}\n\n`);
    for (const [page, owed] of this.pages) this.flush(page, owed.add(type));
  }

  join(page: ServerResponse): void {
    const owed = new Set(this.latest.keys());
    this.pages.set(page, owed);
    page.on("drain", () => this.flush(page, owed)).on("close", () => this.pages.delete(page));
    this.flush(page, owed);
  }

  private flush(page: ServerResponse, owed: Set<string>): void {
    for (const type of owed) {
      if (page.writableNeedDrain) return;
      owed.delete(type);
      page.write(this.latest.get(type));
    }
  }
}
