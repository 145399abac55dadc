import {
  checkBoolean,
  checkChoice,
  checkFields,
  checkList,
  checkName,
  checkNumbers,
  checkPlacement,
  checkPositive,
  checkSeconds,
  PROPERTIES,
  refuse,
} from "./check-values.js";
import type { InterpolatorDescription, Schedule } from "./description.js";
import { count, RigError, show } from "./errors.js";
import type { InterpolatorModel } from "./model.js";
import { unknownName } from "./names.js";

const SCHEDULE_MODES = ["linear", "sinus", "linear-periodic", "sinus-periodic"] as const;
const SCHEDULE_FILLS = ["freeze", "remove"] as const;

/** `leaders` holds the interpolators that it may follow, with their nodes, by id. */
export function checkInterpolator(
  description: InterpolatorDescription,
  nodeName: string,
  leaders: ReadonlyMap<string, { node: number; interpolator: InterpolatorModel }> = new Map(),
): InterpolatorModel {
  checkFields(description, ["id", "keys", "schedule", "stepwise", "follows"], `the interpolator of ${show(nodeName)}`);
  const id = checkName(description.id ?? nodeName, "an interpolator's id");
  const what = `interpolator ${show(id)}`;
  const keys = checkList(description.keys, `the keys of ${what}`).map((key, i) => {
    checkFields(key, ["id", "weights", ...PROPERTIES], `key ${i + 1} of ${what}`);
    return {
      id: key.id === undefined ? null : checkName(key.id, "a key's id"),
      placement: checkPlacement(key, `key ${i + 1} of ${what}`),
      weights:
        key.weights === undefined
          ? null
          : checkNumbers(key.weights, [key.weights?.length], `the weights of key ${i + 1} of ${what}`),
    };
  });
  if (keys.length < 2) throw new RigError(`${what} has ${count(keys.length, "key")}, but needs two or more`);
  const { follows } = description;
  if (follows !== undefined) {
    const leader = leaders.get(follows);
    if (!leader) throw unknownName("interpolator", follows, leaders.keys());
    if (description.schedule || description.stepwise !== undefined || leader.interpolator.keys.length !== keys.length)
      throw new RigError(
        `${what} follows ${show(follows)}, so it needs as many keys, and no schedule or stepwise of its own`,
      );
    return { ...leader.interpolator, id, keys, follows: leader.interpolator.follows ?? leader.node };
  }
  const defaults: Schedule = {
    begin: 0,
    dur: 1,
    mode: "linear",
    fill: "freeze",
    ini: 1,
    end: keys.length,
    repeatCount: 1,
  };
  return {
    id,
    keys,
    schedule: { ...defaults, ...checkSchedule(description.schedule ?? {}, keys.length, what) },
    stepwise: checkBoolean(description.stepwise ?? false, `stepwise of ${what}`),
    follows: null,
  };
}

/** Holds only the fields that `edit` gives. */
export function checkSchedule(edit: Partial<Schedule>, keyCount: number, owner: string): Partial<Schedule> {
  const checkKey = (value: unknown, what: string): unknown =>
    Number.isInteger(value) && Number(value) >= 1 && Number(value) <= keyCount
      ? value
      : refuse(what, `a key from 1 to ${keyCount}`, value);
  const checks: Record<string, (value: unknown, what: string) => unknown> = {
    begin: checkSeconds,
    dur: (value, what) => checkPositive(checkSeconds(value, what), what),
    mode: (value, what) => checkChoice(value, SCHEDULE_MODES, what),
    fill: (value, what) => checkChoice(value, SCHEDULE_FILLS, what),
    ini: checkKey,
    end: checkKey,
    repeatCount: (value, what) =>
      value === "indefinite" || value === Infinity ? "indefinite" : checkPositive(checkSeconds(value, what), what),
  };
  checkFields(edit, Object.keys(checks), `the schedule of ${owner}`);
  const given = Object.entries(edit).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given.map(([field, value]) => [field, checks[field](value, `${field} of ${owner}`)]));
}
