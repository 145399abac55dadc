import { useCallback, useMemo, useSyncExternalStore } from "react";
import { Derived } from "../stream/derive.js";
import { sameData } from "../stream/same-data.js";
import type { Stream } from "../stream/stream.js";

/**
 * A stream's value, which renders the component again when it changes. With `select`, it is what that picks, and only
 * a change in that renders; plain data is compared by content. On the server it is the stream's current value.
 *
 * A hook cannot be called conditionally, so the stream may be null or undefined, as it is while a rig loads. That is
 * then the result, and `select` is not called.
 */
export function useStream<T>(stream: Stream<T>): T;
export function useStream<T, Selected>(stream: Stream<T>, select: (value: T) => Selected): Selected;
export function useStream<T = never, Absent extends null | undefined = null | undefined>(
  stream: Stream<T> | Absent,
): T | Absent;
export function useStream<T, Selected, Absent extends null | undefined = null | undefined>(
  stream: Stream<T> | Absent,
  select: (value: T) => Selected,
): Selected | Absent;
export function useStream<T>(stream: Stream<T> | null | undefined, select?: (value: T) => unknown): unknown {
  // A selection is never subscribed to, so a new `select` on each render costs no new subscription.
  const selected = useMemo(
    () => (stream && select ? new Derived(null, [stream], ([value]) => select(value), samePlainData) : stream),
    [stream, select],
  );
  const subscribe = useCallback(
    (changed: () => void) => {
      const subscription = stream?.subscribe({ next: changed, error: changed });
      return () => subscription?.unsubscribe();
    },
    [stream],
  );
  const read = (): unknown => (selected ? selected.value : selected);
  return useSyncExternalStore(subscribe, read, read);
}

/** A Date or a Map has no fields to tell it from another. */
function samePlainData(a: unknown, b: unknown): boolean {
  const isPlain = (value: unknown): boolean =>
    typeof value !== "object" ||
    value === null ||
    ((Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype) &&
      Object.values(value).every(isPlain));
  return Object.is(a, b) || (isPlain(a) && isPlain(b) && sameData(a, b));
}
