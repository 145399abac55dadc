// The inputs that act on a whole rig: the time, the clip and the layers. Their values live in the pose.

import { checkLayers } from "../description/check-layers.js";
import { checkAt, checkNumber } from "../description/check-values.js";
import type { Layer } from "../description/description.js";
import type { LayerModel, Model } from "../description/model.js";
import { findClip } from "../description/queries.js";
import { layersFor } from "../description/rename.js";
import { revertOnFailure, shared } from "../stream/commit.js";
import { Input } from "../stream/input.js";
import type { Pulse } from "../stream/pulse.js";
import { sameData } from "../stream/same-data.js";
import type { Owner } from "./member.js";

export interface InputOwner extends Owner {
  readonly changes$: Pulse;
  /** What a write is checked against: the model once the edits that subscribers have queued are made. */
  readonly upcomingModel: Model;
}

export class TimeInput extends Input<number> {
  constructor(private readonly owner: InputOwner) {
    super(owner.lifetime, Object.is);
  }

  set(time: number): void {
    this.submit(checkNumber(time, "the time"));
  }

  apply(time: number): void {
    const { pose, changes$ } = this.owner;
    if (time === pose.time) return;
    if (shared.batchDepth > 0) revertOnFailure(this, pose.time);
    this.signal.invalidate();
    pose.setTime(time);
    changes$.fire();
  }

  compute(): number {
    return this.owner.pose.time;
  }
}

export class ClipInput extends Input<string | null> {
  constructor(private readonly owner: InputOwner) {
    super(owner.lifetime, Object.is);
  }

  set(name: string | null): void {
    const model = this.owner.upcomingModel;
    this.submit(name === null ? null : findClip(model, name, { file: model.name }).name);
  }

  apply(name: string | null): void {
    const { pose, changes$ } = this.owner;
    if (name === this.compute()) return;
    revertOnFailure(this, this.compute());
    this.signal.invalidate();
    pose.setClip(pose.model.clips.find((clip) => clip.name === name) ?? null);
    changes$.fire();
  }

  compute(): string | null {
    return this.owner.pose.clip?.name ?? null;
  }
}

/** Layers with the model that they were checked against. */
interface CheckedLayers {
  readonly model: Model;
  readonly layers: readonly LayerModel[];
}

/** Its value is the layers as they were given. */
export class LayersInput extends Input<readonly Layer[]> {
  constructor(private readonly owner: InputOwner) {
    super(owner.lifetime, sameData);
  }

  set(layers: readonly Layer[]): void {
    const model = this.owner.upcomingModel;
    this.submit({ model, layers: checkAt({ file: model.name }, () => checkLayers(layers, model)) });
  }

  apply(checked: CheckedLayers): void {
    const { pose, changes$ } = this.owner;
    const layers = layersFor(pose.model, checked);
    if (layers.length === pose.layers.length && layers.every(({ given }, i) => sameData(given, pose.layers[i].given)))
      return;
    revertOnFailure(this, { model: pose.model, layers: pose.layers });
    this.signal.invalidate();
    pose.setLayers(layers);
    changes$.fire();
  }

  compute(): readonly Layer[] {
    return this.owner.pose.layers.map(({ given }) => given);
  }
}
