import { pairwise, takeWhile } from "rxjs";
import { weightAt } from "../clip/layer-timing.js";
import { checkFields, checkNumber, checkPositive } from "../description/check-values.js";
import type { Layer } from "../description/description.js";
import { findClip } from "../description/queries.js";
import { memoised } from "../math/memoised.js";
import { batch } from "../stream/commit.js";
import { input, type Input } from "../stream/input.js";
import { sameData } from "../stream/same-data.js";
import type { Rig } from "./rig.js";

export interface CrossFadeOptions {
  /** Seconds of the rig's time. Default 0.3. */
  readonly duration?: number;
  /** The time at which the new clip comes in. Default: its start. */
  readonly at?: number;
}

/** The layers of each rig's fade under way, which lie under the user's own. As an input, a failed batch restores it. */
const fadingOf = /* @__PURE__ */ memoised<Rig, Input<readonly Layer[]>>(() => input<readonly Layer[]>([]));

/**
 * Switches to a clip, and fades the old one out as a layer that plays on. The layer is dropped once the time has passed
 * the fade, or has jumped back. A fade that is interrupted goes on from where it was.
 */
export function crossFade(rig: Rig, clip: string | null, options: CrossFadeOptions = {}): void {
  checkFields(options, ["duration", "at"], "the fade's options");
  const { model, pose } = rig.core;
  const fading = fadingOf(rig);
  const start = clip === null ? 0 : findClip(model, clip, { file: rig.name }).start;
  const from = checkNumber(options.at ?? start, "the fade's time");
  const fadeOut = [from, from + checkPositive(options.duration ?? 0.3, "the fade's duration")] as const;
  const now = rig.time.value;
  // The time jumps, and every layer must go on as if it had not.
  const shift = from - now;
  const isFading = (layer: Layer): boolean => fading.value.some((other) => sameData(other, layer));
  const interrupted = pose.layers
    .filter(({ given }) => isFading(given))
    .map((layer) => ({ ...layer.given, weight: weightAt(layer, now), begin: layer.begin + shift, fadeOut }));
  const own = rig.layers.value.filter((layer) => !isFading(layer)).map((layer) => shifted(layer, shift));
  const isPlaying = now < rig.timeline$.value.end;
  const fades = [{ clip: rig.clip.value, begin: shift + 0, loop: isPlaying, fadeOut }, ...interrupted];
  batch(() => {
    rig.clip.set(clip);
    rig.time.set(from);
    rig.layers.set([...fades, ...own]);
    fading.set(fades);
  });

  rig.time
    .pipe(
      pairwise(),
      takeWhile(
        ([before, time]) =>
          fading.value === fades && ((time === from && before === now) || (time >= before && time < fadeOut[1])),
      ),
    )
    .subscribe({
      complete() {
        if (fading.value === fades) rig.layers.next(rig.layers.value.filter((layer) => !isFading(layer)));
      },
    });
}

function shifted(layer: Layer, shift: number): Layer {
  const { clip, begin = 0, fadeIn, fadeOut } = layer;
  const later = (fade: Layer["fadeIn"]): Layer["fadeIn"] => fade && [fade[0] + shift, fade[1] + shift];
  return { ...layer, begin: clip ? begin + shift : layer.begin, fadeIn: later(fadeIn), fadeOut: later(fadeOut) };
}
