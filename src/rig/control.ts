import { checkNumber } from "../description/check-values.js";
import { RigError, show } from "../description/errors.js";
import { leaderOf } from "../description/queries.js";
import { Derived } from "../stream/derive.js";
import { Input } from "../stream/input.js";
import type { Stream } from "../stream/stream.js";
import type { RigState } from "./rig-state.js";

/** An articulation command or a robot's joint, and the stream of its value. What is set holds over a clip. */
export class Control extends Input<number> {
  readonly name: string;
  /** `deg`, `rad`, a unit of length, or null for a plain number. */
  readonly unit: string | null;
  /** Infinite where it is unbounded. */
  readonly min: number;
  readonly max: number;
  readonly initial: number;
  /** The name of the control that this one follows. A mimic is read-only, and may pass its own limits. */
  readonly mimics: string | null;
  /** Whether the value that was set, or that the clip gives, lies outside the range. */
  readonly clamped$: Stream<boolean>;

  /** @internal */
  constructor(
    private readonly state: RigState,
    private readonly index: number,
  ) {
    const { controls } = state.model;
    const control = controls[index];
    const leader = leaderOf(controls, index);
    const requested$ = new Derived(state.lifetime, [state.changes$], () => state.pose.inputs.requested(leader));
    super(state.lifetime, Object.is, [requested$]);
    ({ name: this.name, unit: this.unit, min: this.min, max: this.max, initial: this.initial } = control);
    this.mimics = control.mimic && controls[leader].name;
    this.clamped$ = new Derived(
      state.lifetime,
      [requested$],
      ([requested]) => !control.mimic && (requested < control.min || requested > control.max),
    );
  }

  /** A value outside the range is clamped to it: see `clamped$`. */
  set(value: number): void {
    if (this.mimics !== null)
      throw new RigError(`control ${show(this.name)} is read-only: it mimics ${show(this.mimics)}`);
    this.submit(checkNumber(value, `the value of control ${show(this.name)}`));
  }

  /** Drops what was set, so that it follows the clip or returns to its initial value. */
  release(): void {
    if (this.mimics === null) this.submit(null);
  }

  /** @internal */
  apply(value: number | null): void {
    this.state.heldValue$(this.index).slot.put(value);
  }

  /** @internal */
  compute(): number {
    return this.state.pose.controlValue(this.index);
  }
}
