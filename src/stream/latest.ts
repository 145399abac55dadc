import type { Observable, Subscription } from "rxjs";

/**
 * An observable's values for `for await`, or as the value of a notebook's cell. A slow reader gets the latest, and
 * nothing queues. It subscribes at the first `next()`, and unsubscribes at once on `return()`, even while one waits.
 */
export function latest<T>(source: Observable<T>): AsyncIterableIterator<T> {
  let subscription: Subscription | undefined;
  let unread: { value: T } | null = null;
  let ending: { error?: unknown } | null = null;
  const waiting: (() => void)[] = [];
  const wake = (): void => waiting.splice(0).forEach((resolve) => resolve());
  return {
    async next() {
      if (!ending) {
        subscription ??= source.subscribe({
          next: (value) => ((unread = { value }), wake()),
          error: (error: unknown) => ((ending = { error }), wake()),
          complete: () => ((ending = {}), wake()),
        });
      }
      while (!unread && !ending) await new Promise<void>((resolve) => waiting.push(resolve));
      const [taken, ended] = [unread, ending];
      unread = null;
      if (taken) return { done: false, value: taken.value };
      ending = {};
      if ("error" in ended!) throw ended.error;
      return { done: true, value: undefined };
    },
    return() {
      subscription?.unsubscribe();
      [unread, ending] = [null, {}];
      wake();
      return Promise.resolve({ done: true, value: undefined });
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}
