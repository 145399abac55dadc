import { progressAt } from "../clip/schedule.js";
import { checkSchedule } from "../description/check-interpolator.js";
import type { Schedule } from "../description/description.js";
import { show } from "../description/errors.js";
import { unpackPlacement } from "../math/packed.js";
import { sameTransform, transformOf, type Transform } from "../math/transform.js";
import type { NodeEdits } from "../runtime/node-edits.js";
import { interpolate } from "../runtime/passes/sample.js";
import { Derived } from "../stream/derive.js";
import { Input } from "../stream/input.js";
import { sameData } from "../stream/same-data.js";
import { Stream } from "../stream/stream.js";
import type { Member } from "./member.js";
import type { RigNode } from "./node.js";
import type { RigState } from "./rig-state.js";

/** An animation from key to key on a schedule, and the stream of the transform it gives its node. */
export class Interpolator extends Stream<Transform> {
  /** How far it has come from key `ini` (0) to key `end` (1), after easing. */
  readonly progress$: Stream<number>;
  private readonly scheduleInput: ScheduleInput;

  /** @internal */
  constructor(
    state: RigState,
    readonly id: string,
    readonly node: RigNode,
  ) {
    const schedule = new ScheduleInput(state, id, node.member);
    const progress$ = new Derived(node.member, [schedule, state.time], (values) => progressAt(...values));
    super(node.member, sameTransform, [state.edits$(node.member), progress$]);
    this.scheduleInput = schedule;
    this.progress$ = progress$;
  }

  /** Takes any of the schedule's fields. */
  get schedule(): Input<Schedule, Partial<Schedule>> {
    return this.scheduleInput;
  }

  /** Sets `begin` to the rig's current time. It moves as time does. */
  start(): void {
    this.scheduleInput.beginNow();
  }

  /** @internal */
  compute([{ rest, keyframing }, progress]: readonly [NodeEdits, number]): Transform {
    const placement = new Float64Array(10);
    interpolate(keyframing!, rest, progress, placement, 0);
    return transformOf(unpackPlacement(placement, 0));
  }
}

class ScheduleInput extends Input<Schedule, Partial<Schedule>> {
  constructor(
    private readonly state: RigState,
    private readonly id: string,
    private readonly node: Member,
  ) {
    super(node, sameData, [state.edits$(node)]);
  }

  beginNow(): void {
    this.submit("now");
  }

  apply(edit: Partial<Schedule> | "now"): void {
    const fields = edit === "now" ? { begin: this.state.pose.time } : edit;
    if (!this.node.isInTree) return;
    const { model, tree } = this.state;
    const followers = tree
      .members("nodes")
      .filter(({ index }) => model.nodes[index].interpolator?.follows === this.node.index);
    for (const node of [this.node, ...followers]) {
      this.state.edit(node, ({ keyframing }) => ({
        keyframing: keyframing && {
          ...keyframing,
          schedule: { ...keyframing.schedule, ...fields },
          started: keyframing.started || fields.begin !== undefined,
        },
      }));
    }
  }

  set(edit: Partial<Schedule>): void {
    const { keys } = this.node.model.nodes[this.node.index].interpolator!;
    this.submit(checkSchedule(edit, keys.length, `interpolator ${show(this.id)}`));
  }

  compute([{ keyframing }]: readonly [NodeEdits]): Schedule {
    return { ...keyframing!.schedule };
  }
}
