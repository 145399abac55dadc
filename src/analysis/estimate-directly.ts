// Values and rates straight from the poses, in constant memory.

import { unwrap, type Measure, type Numbers } from "./measure.js";
import type { Estimates, Pass } from "./pass.js";
import { withRates } from "./rates.js";
import { ROUNDING, stencilAt } from "./stencil.js";

/**
 * Seconds. A motion that has no frames gets all but its exact rate from a small step. Its acceleration keeps the whole
 * step, since dividing twice by this one would turn an IK solver's tolerance into large numbers.
 */
const SMALL_STEP = 1e-4;

const NOT_READ: Numbers = [];

/** A time at which the pose is read. Samples that need the same time share one. */
interface Visit {
  time: number;
  /** Whether a sample is at this time. At other times, only the measures that have rates are read. */
  isSample: boolean;
  isRead: boolean;
  /** What each measure read, once the sampler has been here. */
  readings: Numbers[];
}

interface PlannedSample {
  readonly own: Visit;
  /** The three visits that its rates come from. In a calibration frame there are none. */
  readonly forRates: readonly Visit[];
  /** The same for its accelerations. Where the motion has frames, these are the very same. */
  readonly forAccelerations: readonly Visit[];
}

export function* estimateDirectly(pass: Pass): Generator<Estimates> {
  let previous: Estimates | undefined;
  for (const { own, forRates, forAccelerations } of readSamples(pass)) {
    const fitRates = fitter(own.time, forRates);
    const fitAccelerations = fitter(own.time, forAccelerations);
    const derivatives = pass.measures.map((measure, i) => {
      const values = unwrap(measure, own.readings[i], previous?.derivatives[i][0]);
      if (measure.order === 0 || forRates.length === 0) return [values];
      const found = fitRates(measure, i, values, 1);
      return measure.order === 1 ? found : [...found, fitAccelerations(measure, i, values, 2)[2]];
    });
    yield (previous = { time: own.time, derivatives });
  }
}

/** Returns the function that gives a measure's derivatives at `time` from three visits. */
function fitter(
  time: number,
  visits: readonly Visit[],
): (measure: Measure, index: number, values: Numbers, order: number) => Numbers[] {
  const times = visits.map((visit) => visit.time);
  return (measure, index, values, order) => {
    // It unwraps by way of the middle reading, since at the end of a motion the far one is two steps from the sample.
    const middle = unwrap(measure, visits[1].readings[index], values);
    const first = unwrap(measure, visits[0].readings[index], middle);
    const last = unwrap(measure, visits[2].readings[index], middle);
    return withRates(time, values, order, times, [first, middle, last]);
  };
}

/**
 * Yields each sample once all its visits have been read. The stencils of neighbouring samples can interleave, so it
 * plans a few samples ahead and visits their times in order. It visits the same times whatever is measured, so that an
 * IK solver takes the same path.
 */
function* readSamples({ measures, readers, sampler, times, step, hasFrames, spanAt }: Pass): Generator<PlannedSample> {
  const agenda = new Agenda(Math.min(ROUNDING, step / 1000));
  const planned: PlannedSample[] = [];
  const readBefore = (time: number): void => {
    for (const visit of agenda.takeBefore(time)) {
      const pose = sampler.poseAt(visit.time);
      visit.readings = readers.map((read, i) => (visit.isSample || measures[i].order > 0 ? read(pose) : NOT_READ));
      visit.isRead = true;
    }
  };
  const plan = (stencil: readonly number[]): Visit[] => stencil.map((time) => agenda.add(time, false));

  for (let index = 0; index < times.count; index++) {
    const time = times.at(index);
    const span = spanAt(time);
    const stencil = span ? stencilAt(time, span, step) : [];
    // No later sample needs a time before the earliest that this one does.
    readBefore(Math.min(time, stencil[0] ?? time));
    while (planned.length > 0 && isRead(planned[0])) yield planned.shift()!;
    const own = agenda.add(time, true);
    const forAccelerations = plan(stencil);
    const forRates = span && !hasFrames ? plan(stencilAt(time, span, Math.min(step, SMALL_STEP))) : forAccelerations;
    planned.push({ own, forRates, forAccelerations });
  }
  readBefore(Infinity);
  yield* planned;
}

/** Visits are made in order, and the stencil of the rates never ends after that of the accelerations. */
function isRead({ own, forAccelerations }: PlannedSample): boolean {
  return own.isRead && (forAccelerations.at(-1) ?? own).isRead;
}

/** The few visits that are planned and not yet made, in time order. */
class Agenda {
  private readonly visits: Visit[] = [];

  /** Times within `tolerance` of each other share a visit, so that at the clip's rate each frame is posed once. */
  constructor(private readonly tolerance: number) {}

  add(time: number, isSample: boolean): Visit {
    const { visits, tolerance } = this;
    let place = 0;
    while (place < visits.length && visits[place].time < time - tolerance) place++;
    if (place === visits.length || visits[place].time > time + tolerance)
      visits.splice(place, 0, { time, isSample, isRead: false, readings: [] });
    // A sample keeps its exact time, since a stepped track may change there.
    else if (isSample) Object.assign(visits[place], { time, isSample });
    return visits[place];
  }

  takeBefore(time: number): Visit[] {
    const kept = this.visits.findIndex((visit) => visit.time >= time - this.tolerance);
    return this.visits.splice(0, kept < 0 ? this.visits.length : kept);
  }
}
