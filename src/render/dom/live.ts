import type { Unsubscribable } from "rxjs";

/** An element that follows streams until `dispose()`, or until its rig is disposed of. */
export type Live<T extends Element> = T & { dispose(): void };

export function live<T extends Element>(element: T, ...subscriptions: Unsubscribable[]): Live<T> {
  return Object.assign(element, { dispose: () => subscriptions.forEach((subscription) => subscription.unsubscribe()) });
}

/** Disposes of something when a notebook's cell runs again, and returns it. */
export function until<T extends { dispose(): void }>(invalidation: Promise<unknown>, thing: T): T {
  void invalidation.then(() => thing.dispose());
  return thing;
}
