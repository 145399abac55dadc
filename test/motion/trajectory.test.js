import fc from "fast-check";
import {
  analyse,
  analyseLive,
  createRig,
  derive,
  iterateTrajectory,
  liveTrajectory,
  reach,
  trajectory,
} from "rigstream";
import { loadRig } from "rigstream/node";
import { VirtualTimeScheduler } from "rxjs";
import { describe, expect, test } from "vitest";
import { aboutZ, expectNear, radians, record } from "../support/checks.js";
import { data, describeWithData } from "../support/files.js";
import { anyNumber, createArm, swing } from "../support/rigs.js";

const swinging = () => createArm({ clips: [swing] });
const values = (rows) => rows.map(({ value }) => value);
const speeds = (samples) => samples.map(({ speed }) => speed);

/** One node, with its x in each frame of a clip. */
function sliding(xs, fps) {
  const track = {
    node: "dot",
    property: "position",
    times: xs.map((_, i) => i / fps),
    values: xs.map((x) => [x, 0, 0]),
  };
  return createRig({ nodes: [{ name: "dot" }], clips: [{ name: "slide", fps, tracks: [track] }] });
}

/** The speed at the last of three points on a circle, `degrees` and `step` seconds apart: |3c − 4b + a| / 2h. */
function oneSidedSpeed(radius, degrees, step) {
  const part = (wave) => 3 * wave(0) - 4 * wave(radians(degrees)) + wave(radians(2 * degrees));
  return (radius * Math.hypot(part(Math.cos), part(Math.sin))) / (2 * step);
}

describe("a whole clip", () => {
  test("follows a circle at its speed, at the clip's own rate", () => {
    const samples = trajectory(swinging(), { bones: ["hand"] });
    expect(samples).toHaveLength(21);
    samples.forEach(({ time, x, y, z, rotation, speed }, frame) => {
      const angle = radians(9 * frame);
      expectNear(
        [time, x, y, z, rotation],
        [frame / 10, 7 * Math.cos(angle), 7 * Math.sin(angle), 0, aboutZ(9 * frame)],
      );
      // Between the ends, it is the chord of 18° in a fifth of a second.
      expectNear(speed, frame % 20 === 0 ? oneSidedSpeed(7, 9, 0.1) : 5 * 14 * Math.sin(radians(9)));
    });
  });

  test("the joint angle is the bend, signed in 2D; at a root, the turn from rest", () => {
    const rig = swinging();
    rig.node("fore").set({ rotation: -35 });
    const angles = (subject) =>
      trajectory(subject, { nodes: ["upper", "fore"], bones: ["fore"], from: 0.5, to: 0.5 }).map(({ angle }) => angle);
    expectNear(angles(rig), [45, -35, -35]);
    const spatial = createRig({
      bones: [
        { name: "upper", vector: [0, 0, 1] },
        { name: "fore", parent: "upper", vector: [0, -1, 1] },
      ],
    });
    expectNear(angles(spatial), [0, 45, 45]);
  });

  test("leaves the live rig alone, also from inside a subscriber or a derive", () => {
    const rig = swinging();
    rig.time.set(0.3);
    const hands = record(rig.node("hand"));
    const { work } = rig;
    const lastX = () => trajectory(rig, { nodes: ["hand"] }).at(-1).x;
    const results = [lastX(), derive([rig.clip], lastX).value];
    rig.clip.subscribe(() => results.push(lastX()));
    expectNear(results, [-6, -6, -6]);
    expect([hands.length, rig.time.value, rig.work]).toEqual([1, 0.3, work]);
  });

  test("an iteration measures the rig as it was at the call", () => {
    const rig = swinging();
    const samples = iterateTrajectory(rig, { nodes: ["hand"], from: 1, to: 1 });
    rig.node("upper").set({ rotation: 0 });
    const [{ x, y }] = samples;
    expectNear([x, y], [0, 6]);
  });

  test("a range too large to hold is refused, but can be iterated", () => {
    const options = { to: 1e9 };
    expect(() => trajectory(swinging(), options)).toThrow(/lower the fps/);
    const [first] = iterateTrajectory(swinging(), options);
    expect(first).toMatchObject({ time: 0, name: "upper" });
    expect(() => trajectory(swinging(), { from: 2, to: 1 })).toThrow(/before it begins/);
  });
});

describe("the rule for rates", () => {
  const ratesOf = (rig, derivative, options) =>
    values(analyse(rig, [{ position: "dot", derivative }], options).filter(({ axis }) => axis === "x"));
  const cubes = () => sliding([0, 1, 8, 27, 64], 1);

  test.each([
    ["at the clip's rate", {}, [-2, 4, 13, 28, 46], [6, 6, 12, 18, 18]],
    ["at a lower rate, still over one frame", { fps: 0.5 }, [-2, 13, 46], [6, 12, 18]],
    ["at a higher rate, over one sample", { from: 1, to: 2, fps: 2 }, [4, 7, 13], [12, 0, 24]],
    ["for one sample", { from: 2, to: 2 }, [13], [12]],
    // The track is linear, so x is 0.5, 4.5 and 17.5 at 0.5, 1.5 and 2.5.
    ["between frames", { from: 1.5, to: 1.5 }, [8.5], [9]],
    ["half a frame from the start", { from: 0.5, to: 0.5 }, [1], [6]],
    ["before the motion", { from: -1.5, to: -0.5 }, [0, 0], [0, 0]],
    ["after the motion", { from: 4.5, to: 5.5 }, [0, 0], [0, 0]],
  ])("x = t³, %s", (_, options, velocities, accelerations) => {
    expectNear([ratesOf(cubes(), 1, options), ratesOf(cubes(), 2, options)], [velocities, accelerations]);
    expectNear(speeds(trajectory(cubes(), options)), velocities.map(Math.abs));
  });

  test("a clip of two frames has the slope of their line, and one of a single frame stands still", () => {
    expectNear([speeds(trajectory(sliding([1, 4], 10))), speeds(trajectory(sliding([1], 10)))], [30, 30, 0]);
  });

  test("a clip that plays only as a layer still sets the step", () => {
    const rig = cubes();
    rig.clip.set(null);
    rig.layers.set([{ clip: "slide" }]);
    expectNear(ratesOf(rig, 2, { from: 1, to: 3, fps: 1 }), [6, 12, 18]);
  });

  test("with no clip, an IK solver's tolerance does not show in an acceleration", () => {
    const keys = [{ position: [0, 0, 0] }, { position: [1, 0, 0] }];
    const rig = createRig({
      controls: [{ name: "slide" }],
      nodes: [
        { name: "base", interpolator: { keys, schedule: { dur: 2, mode: "sinus" } } },
        { name: "tip", parent: "base", steps: [{ type: "translate", axis: [1, 0, 0], control: "slide" }] },
      ],
    });
    reach(rig, { node: "tip", target: [2, 0, 0] });
    // The slide makes up for the base, so it is at 2 − (1 − cos(πt / 2)) / 2.
    const rows = analyse(rig, [{ control: "slide", derivative: 2 }]);
    expect(rows).toHaveLength(61);
    expectNear(
      values(rows),
      rows.map(({ time }) => (-(Math.PI ** 2) / 8) * Math.cos((Math.PI * time) / 2)),
      0.005,
    );
  });

  test("a parabola's velocity is exact at any time of its clip, and at any lower rate", () => {
    const rates = fc.constantFrom(24, 30, 120);
    fc.assert(
      fc.property(
        anyNumber(5),
        anyNumber(5),
        rates,
        fc.nat(99),
        fc.integer({ min: 2, max: 24 }),
        (a, b, own, at, fps) => {
          const xs = Array.from({ length: own + 1 }, (_, i) => a * (i / own) ** 2 + b * (i / own));
          const rows = analyse(sliding(xs, own), [{ velocity: "dot" }], { from: at / 100, fps });
          const alongX = rows.filter(({ axis }) => axis === "x");
          expectNear(
            values(alongX),
            alongX.map(({ time }) => 2 * a * time + b),
          );
        },
      ),
    );
  });

  test("no cut of the range changes a number, with a filter or without", () => {
    const motions = fc.array(anyNumber(1), { minLength: 150, maxLength: 200 });
    const [rates, filters] = [fc.constantFrom(13, 20, 30, 47), fc.constantFrom(undefined, 4, 6)];
    fc.assert(
      fc.property(motions, rates, filters, fc.nat(55), fc.nat(5), (xs, fps, lowPass, first, more) => {
        const rig = sliding(xs, 30);
        for (const derivative of [0, 1, 2])
          expectNear(
            ratesOf(rig, derivative, { fps, lowPass, from: first / fps, to: (first + more) / fps }),
            ratesOf(rig, derivative, { fps, lowPass }).slice(first, first + more + 1),
            1e-7,
          );
      }),
      { numRuns: 30 },
    );
  });
});

describe("a trajectory has the very numbers of an analysis", () => {
  function expectSameNumbers(rig, node, options) {
    const samples = trajectory(rig, { nodes: [node], ...options });
    const measured = (quantity) => analyse(rig, [quantity], options).map(({ time, value }) => [time, value]);
    const sampled = (...fields) =>
      samples.flatMap((own) => fields.flatMap((field) => (own[field] === null ? [] : [[own.time, own[field] + 0]])));
    expect(measured({ speed: node })).toEqual(sampled("speed"));
    expect(measured({ position: node })).toEqual(sampled("x", "y", "z"));
    expect(measured({ angle: node })).toEqual(sampled("angle"));
    return samples;
  }

  describeWithData("on real captures", () => {
    test.each([
      ["bvh/cmu_12_01_walk.bvh", "LeftFoot"],
      ["bvh/cmu_01_01_jumps.bvh", "RightHand"],
      ["gltf/Fox.glb", "b_Head_05"],
    ])("%s", async (file, node) => {
      const rig = await loadRig(data(file));
      const { start, end } = rig.timeline$.value;
      const ranges = [
        {},
        { fps: 7 },
        { fps: 100, to: 1 },
        { fps: 500, to: 0.2 },
        { from: 0, to: 0.1 },
        { from: end - 0.1, to: end + 0.1 },
        ...[0, start / 2, start, 0.5, end].map((time) => ({ from: time, to: time })),
      ];
      for (const range of ranges) expectSameNumbers(rig, node, range);
      reach(rig, { node, target: rig.node(node).value.position, weight: 0.5 });
      for (const fps of [undefined, 100]) expectSameNumbers(rig, node, { to: 0.3, fps });
    });
  });

  test("with no clip, where the speed is all but exact", () => {
    const keys = [{ position: [0, 0, 0] }, { position: [3, 4, 0] }];
    const rig = createRig({
      nodes: [{ name: "dot", interpolator: { id: "go", keys, schedule: { dur: 2, mode: "sinus" } } }],
    });
    const samples = expectSameNumbers(rig, "dot", { fps: 2 });
    // It covers 5 (1 − cos(πt / 2)) / 2.
    expectNear(
      speeds(samples),
      [0, 0.5, 1, 1.5, 2].map((t) => 1.25 * Math.PI * Math.sin((Math.PI * t) / 2)),
      1e-6,
    );
  });

  test("with a machine's IK, whose solver continues from its last solution", () => {
    const names = ["a", "b", "c", "d"];
    const rig = createRig({
      controls: names.map((name) => ({ name, unit: "deg" })),
      nodes: [
        { name: "base" },
        ...names.map((name, i) => ({
          name,
          parent: names[i - 1] ?? "base",
          position: [1, 0.2, 0],
          steps: [{ type: "rotate", axis: [0, 0, 1], control: name }],
        })),
      ],
      clips: [
        {
          name: "roll",
          fps: 10,
          tracks: [
            {
              node: "base",
              property: "position",
              times: [0, 1],
              values: [
                [0, 0, 0],
                [1, 0, 0],
              ],
            },
          ],
        },
      ],
    });
    reach(rig, { node: "d", target: [3, 1.5, 0] });
    for (const fps of [10, 3, 8, 25]) {
      expect(Math.min(...speeds(expectSameNumbers(rig, "c", { fps })))).toBeGreaterThan(0.1);
      expect(Math.max(...speeds(expectSameNumbers(rig, "d", { fps })))).toBeLessThan(1e-3);
    }
  });
});

describeWithData("a calibration frame", () => {
  test("is in no rate and no filter, even where the range begins in it", async () => {
    const rig = await loadRig(data("bvh/cmu_12_01_walk.bvh"));
    const [, a, b, c] = trajectory(rig, { nodes: ["LeftHand"], from: 0, to: 0.03 });
    const forward = ["x", "y", "z"].map((axis) => (4 * b[axis] - 3 * a[axis] - c[axis]) / (c.time - a.time));
    expectNear(a.speed, Math.hypot(...forward));
    for (const lowPass of [undefined, 6]) {
      const rowsFrom = (from) => analyse(rig, [{ acceleration: "LeftHand" }], { from, to: 0.11, lowPass });
      expectNear(values(rowsFrom(0)), values(rowsFrom(a.time)), 1e-6);
    }
  });

  test.each(["rig", "wall"])("is in no live rate by the %s clock", async (clock) => {
    const [rig, scheduler] = [await loadRig(data("bvh/cmu_12_01_walk.bvh")), new VirtualTimeScheduler()];
    rig.time.set(0);
    const windows = record(liveTrajectory(rig, { nodes: ["LeftHand"], clock, scheduler }));
    for (const frame of [1, 2, 3]) scheduler.schedule(() => rig.time.set(frame / 120), (1000 * frame) / 120);
    scheduler.flush();
    const [a, b, c] = windows.at(-1).slice(-3);
    expect(a.speed).toBe(null);
    expectNear(b.speed, 120 * Math.hypot(b.x - a.x, b.y - a.y, b.z - a.z));
    expect(c.speed).toBeLessThan(2 * b.speed);
  });

  test("is left out by default, and makes no spike in the speed", async () => {
    const rig = await loadRig(data("bvh/cmu_12_01_walk.bvh"));
    const samples = trajectory(rig, { nodes: ["LeftHand"] });
    const [calibration, first] = trajectory(rig, { nodes: ["LeftHand"], from: 0, to: 0.01 });
    const jump = Math.hypot(first.x - calibration.x, first.y - calibration.y, first.z - calibration.z) / first.time;
    expect([samples.length, calibration.speed]).toEqual([523, null]);
    expect(Math.max(...samples.map(({ speed }) => speed))).toBeLessThan(jump / 10);
  });
});

describe("live", () => {
  function follow(options, rig = swinging()) {
    const scheduler = new VirtualTimeScheduler();
    const windows = record(liveTrajectory(rig, { bones: ["hand"], scheduler, ...options }));
    const visit = (...times) => (times.forEach((time) => rig.time.set(time)), scheduler.flush(), windows.at(-1));
    return { rig, scheduler, windows, visit };
  }

  test("keeps a sliding window, and emits once a frame however many commits there were", () => {
    const { windows, visit } = follow({ window: 0.5 });
    const samples = visit(0.25, 0.5, 0.75, 1);
    expect(windows).toHaveLength(1);
    expect(samples.map(({ time }) => time)).toEqual([0.5, 0.75, 1]);
    expectNear([samples[2].x, samples[2].y, samples[2].speed], [0, 7, oneSidedSpeed(7, 22.5, 0.25)]);
  });

  test("holds about 1,000 frames however fast the source, and still spans the window", () => {
    const samples = follow({ window: 1 }).visit(...Array.from({ length: 40_000 }, (_, i) => i / 20_000));
    expect(samples.length).toBeLessThanOrEqual(1002);
    expectNear([samples[0].time, samples.at(-1).time], [1, 2], 0.002);
  });

  test("going back drops what lay ahead, and an edit while paused replaces the last sample", () => {
    const { rig, visit } = follow();
    expect(visit(0.5, 1, 1.5, 0.75).map(({ time }) => time)).toEqual([0, 0.5, 0.75]);
    rig.node("upper").set({ rotation: 0 });
    expect(visit().slice(2)).toEqual([expect.objectContaining({ time: 0.75, x: 7 })]);
  });

  test("by the wall clock, it follows a rig that is moved by hand, and shows its rests", () => {
    const { rig, scheduler, windows } = follow({ clock: "wall" }, createArm());
    scheduler.schedule(() => rig.node("upper").set({ position: [3, 0] }), 1500);
    scheduler.flush();
    expect(windows.at(-1).map(({ time, x, speed }) => [time, x, speed])).toEqual([
      [0, 7, null],
      [1.375, 7, 0],
      [1.5, 10, 24],
    ]);
  });

  test.each(["rig", "wall"])("by the %s clock, it has the very numbers of a live analysis", (clock) => {
    const steps = fc.array(
      fc.tuple(fc.constantFrom(0, 1, 7, 30, 200, 400), fc.integer({ min: -2, max: 5 }), fc.boolean()),
      {
        maxLength: 40,
      },
    );
    fc.assert(
      fc.property(steps, (script) => {
        const { rig, scheduler, windows } = follow({ clock, window: 2 });
        const spot = { bone: "hand" };
        const analyses = [{ speed: spot }, { position: spot }].map((quantity) =>
          record(analyseLive(rig, [quantity], { clock, window: 2, scheduler })),
        );
        let due = 0;
        script.forEach(([wait, move, isEdit], i) => {
          const write = () =>
            isEdit ? rig.node("fore").set({ rotation: i }) : rig.time.set(rig.time.value + move / 50);
          scheduler.schedule(write, (due += wait));
        });
        scheduler.flush();
        expect(analyses.map((own) => own.map(values))).toEqual([
          windows.map((samples) => speeds(samples).filter((speed) => speed !== null)),
          windows.map((samples) => samples.flatMap(({ x, y, z }) => [x + 0, y + 0, z + 0])),
        ]);
      }),
      { numRuns: 40 },
    );
  });

  test("after going back, rates and filters go on as if what was dropped had never been", () => {
    const rowsAfter = (...times) => {
      const [rig, scheduler] = [swinging(), new VirtualTimeScheduler()];
      const windows = record(
        analyseLive(rig, [{ acceleration: "hand" }], { scheduler, lowPass: { cutoff: 2, beta: 1 } }),
      );
      for (const time of times) (rig.time.set(time), scheduler.flush());
      return windows.at(-1);
    };
    expect(rowsAfter(0.1, 0.2, 0.9, 1.5, 0.3)).toHaveLength(6);
    expect(rowsAfter(0.1, 0.2, 0.9, 1.5, 0.3)).toEqual(rowsAfter(0.1, 0.2, 0.3));
  });

  test("a feed of five readings a second is motion, and not a row of rests", () => {
    const { rig, scheduler, windows } = follow({ clock: "wall" }, createArm());
    for (const x of [1, 2, 3]) scheduler.schedule(() => rig.node("upper").set({ position: [x, 0] }), 200 * x);
    scheduler.flush();
    expectNear(speeds(windows.at(-1)).slice(1), [5, 5, 5]);
  });

  test("ends with the rig", () => {
    const { rig, scheduler, windows } = follow();
    rig.dispose();
    scheduler.flush();
    expect(windows.completed).toBe(true);
  });
});
