import { checkAt, checkFields, checkList, checkNotNegative, checkNumber, checkSeconds } from "./check-values.js";
import type { ControlIndex } from "./control-index.js";
import type { MoveDescription } from "./description.js";
import { RigError, show } from "./errors.js";
import type { ControlModel, MoveModel } from "./model.js";

const SPANS = ["duration", "period", "acceleration", "deceleration", "deadband", "dutyCycle"] as const;

/** By control, each list in order of time. Of two that start together, the later one declared wins. */
export function checkMoves(
  moves: readonly MoveDescription[],
  controls: readonly ControlModel[],
  index: ControlIndex,
): Map<number, MoveModel[]> {
  const byControl = new Map<number, MoveModel[]>();
  for (const move of checkList(moves, "a clip's moves")) {
    const checked = checkMove(move);
    const control = index.find(move.control);
    if (controls[control].mimic) throw new RigError(`control ${show(move.control)} is a mimic, and cannot be moved`);
    if (!byControl.has(control)) byControl.set(control, []);
    byControl.get(control)!.push(checked);
  }
  for (const own of byControl.values()) own.sort((a, b) => a.start - b.start);
  return byControl;
}

export function checkMove(move: MoveDescription, place = {}): MoveModel {
  return checkAt(place, () => {
    checkFields(move, ["control", "start", "from", "to", ...SPANS], "a move");
    const what = `the move of ${show(move.control)}`;
    const [duration, period, acceleration, deceleration, deadband, dutyCycle] = SPANS.map((span) =>
      checkNotNegative(checkSeconds(move[span] ?? 0, `${span} of ${what}`), `${span} of ${what}`),
    );
    const cycle = period || duration;
    const moving = acceleration + deceleration + deadband;
    if (moving > cycle * (1 + 1e-9)) {
      throw new RigError(
        `acceleration, deceleration and dead band take ${moving} s, but a cycle of ${what} lasts ${cycle} s`,
      );
    }
    if (dutyCycle > cycle)
      throw new RigError(`the step at ${dutyCycle} s lies after the ${cycle} s that a cycle of ${what} lasts`);
    const [start, from, to] = (["start", "from", "to"] as const).map((field) =>
      (field === "start" ? checkSeconds : checkNumber)(move[field], `${field} of ${what}`),
    );
    return { start, duration, period, acceleration, deceleration, deadband, dutyCycle, from, to };
  });
}
