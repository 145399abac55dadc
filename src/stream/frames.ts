import {
  animationFrameScheduler,
  asyncScheduler,
  auditTime,
  connect,
  merge,
  skip,
  take,
  type MonoTypeOperatorFunction,
  type SchedulerLike,
} from "rxjs";

/** Animation frames in a browser, timers elsewhere. */
export function defaultScheduler(): SchedulerLike {
  return typeof requestAnimationFrame === "function" ? animationFrameScheduler : asyncScheduler;
}

/** Milliseconds from one frame to the next. On the animation frame scheduler, only 0 means a frame. */
export function framePeriod(scheduler: SchedulerLike): number {
  return scheduler === animationFrameScheduler ? 0 : 1000 / 60;
}

/** Passes on the latest value at most once a frame. */
export function oncePerFrame<T>(scheduler: SchedulerLike = defaultScheduler()): MonoTypeOperatorFunction<T> {
  return auditTime(framePeriod(scheduler), scheduler);
}

/** The same, but the first value goes through at once, so that an element is never shown empty. */
export function firstThenOncePerFrame<T>(): MonoTypeOperatorFunction<T> {
  return connect((shared) => merge(shared.pipe(take(1)), shared.pipe(skip(1), oncePerFrame())));
}
