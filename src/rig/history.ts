import { checkFields, checkPositive } from "../description/check-values.js";
import { initialEdits, type NodeEdits } from "../runtime/node-edits.js";
import { write } from "../stream/commit.js";
import { Derived } from "../stream/derive.js";
import { Cell } from "../stream/input.js";
import { Lifetime } from "../stream/lifetime.js";
import { sameData } from "../stream/same-data.js";
import { Settler } from "../stream/settler.js";
import type { Stream } from "../stream/stream.js";
import type { Rig } from "./rig.js";

/** Every edit of a rig at one moment. The edits themselves are shared between moments. */
interface Moment {
  readonly nodes: ReadonlyMap<number, NodeEdits>;
  readonly controls: ReadonlyMap<number, number>;
}

interface Line {
  readonly moments: readonly Moment[];
  readonly now: number;
}

/** Undo and redo for the edits of one rig. Each commit is a step. The time, the clip and layers are no edits. */
export class History {
  readonly canUndo$: Stream<boolean>;
  readonly canRedo$: Stream<boolean>;
  private readonly lifetime: Lifetime;
  private readonly line: Cell<Line>;
  private readonly settler: Settler;
  private openGroups = 0;
  /** The step that the open group has made so far. */
  private grouped: Moment | null = null;

  /** @internal */
  constructor(
    private readonly rig: Rig,
    private readonly steps: number,
  ) {
    this.lifetime = new Lifetime(rig.lifetime);
    this.line = new Cell<Line>(this.lifetime, { moments: [this.capture()], now: 0 }, { check: (line) => line });
    this.canUndo$ = new Derived(this.lifetime, [this.line], ([{ now }]) => now > 0);
    this.canRedo$ = new Derived(this.lifetime, [this.line], ([{ now, moments }]) => now < moments.length - 1);
    this.settler = new Settler(this.lifetime, [rig.state.edited$], () => this.record());
  }

  /** Does nothing where there is no step to undo. */
  undo(): void {
    this.move(-1);
  }

  redo(): void {
    this.move(1);
  }

  /** Makes one step of all edits until the function that it returns is called: for a drag, or a slider. */
  group(): () => void {
    let isOpen = true;
    this.openGroups++;
    return () => {
      if (isOpen && --this.openGroups === 0) this.grouped = null;
      isOpen = false;
    };
  }

  dispose(): void {
    this.settler.stop();
    this.lifetime.end();
  }

  private capture(): Moment {
    const { edits, heldValues } = this.rig.state.pose.inputs;
    return { nodes: new Map(edits), controls: new Map(heldValues) };
  }

  private record(): void {
    const { moments, now } = this.line.slot.value;
    const moment = this.capture();
    if (this.differences(moments[now], moment).length === 0) return;
    const kept = [...moments.slice(0, moments[now] === this.grouped && now > 0 ? now : now + 1), moment].slice(
      -this.steps - 1,
    );
    if (this.openGroups > 0) this.grouped = moment;
    this.line.slot.put({ moments: kept, now: kept.length - 1 });
  }

  private move(way: number): void {
    if (this.lifetime.ended) throw new Error("cannot write after dispose()");
    const apply = (): void => {
      this.record();
      const { moments, now } = this.line.slot.value;
      if (!moments[now + way]) return;
      for (const restore of this.differences(moments[now], moments[now + way])) restore();
      this.line.slot.put({ moments, now: now + way });
      this.grouped = null;
    };
    write({ apply }, undefined);
  }

  /** For each thing that differs, the write that makes it as in `to`. */
  private differences(from: Moment, to: Moment): (() => void)[] {
    const { state } = this.rig;
    const editsIn = ({ nodes }: Moment, node: number): NodeEdits =>
      nodes.get(node) ?? initialEdits(state.model.nodes[node]);
    return [
      ...[...new Set([...from.nodes.keys(), ...to.nodes.keys()])]
        .filter((node) => !sameData(editsIn(from, node), editsIn(to, node)))
        .map((node) => () => state.edit(node, () => editsIn(to, node))),
      ...[...new Set([...from.controls.keys(), ...to.controls.keys()])]
        .filter((control) => from.controls.get(control) !== to.controls.get(control))
        .map((control) => () => state.heldValue$(control).slot.put(to.controls.get(control) ?? null)),
    ];
  }
}

/** Starts to record a rig's edits. It keeps the last `steps`, by default 200. */
export function createHistory(rig: Rig, options: { steps?: number } = {}): History {
  const { steps = 200 } = checkFields(options, ["steps"], "the history's options");
  return new History(rig, Math.ceil(checkPositive(steps, "steps")));
}
