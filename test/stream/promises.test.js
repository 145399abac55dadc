import { batch, createPlayer, createRig, derive, input, thickBones } from "rigstream";
import { combineLatest, config, finalize, map, Observable, of, Subject, switchMap, take, throwError } from "rxjs";
import { afterEach, describe, expect, test, vi } from "vitest";
import { expectNear, record } from "../support/checks.js";
import { armBones, createArm, swing } from "../support/rigs.js";

function everyStreamOf(rig) {
  const body = thickBones(rig);
  const wave = rig.interpolator("hand");
  const hand = rig.node("hand");
  return [
    ...[
      rig.time,
      rig.clip,
      rig.timeline$,
      hand,
      hand.local$,
      hand.world$,
      hand.position$,
      rig.structure$,
      rig.bone("fore"),
      rig.transformation("fore"),
    ],
    ...[wave, wave.progress$, wave.schedule, body.bone("hand"), body.joint("hand"), body.outline$],
    ...[createPlayer(rig).playing, derive([hand, rig.time], (world, time) => [world, time])],
  ];
}

const wavingArm = () =>
  createRig({
    bones: armBones.with(2, { ...armBones[2], interpolator: { keys: [{ rotation: 0 }, { rotation: 40 }] } }),
    clips: [swing],
  });

afterEach(() => {
  config.onUnhandledError = null;
  vi.useRealTimers();
  vi.restoreAllMocks();
});

describe("current value", () => {
  test("every stream is an RxJS observable that emits its value on subscription", () => {
    for (const stream of everyStreamOf(wavingArm())) {
      expect(stream).toBeInstanceOf(Observable);
      expect(record(stream)).toEqual([stream.value]);
    }
  });

  test("value follows writes with no subscriber", () => {
    const arm = createArm();
    const tail$ = derive([arm.bone("hand")], ({ tail }) => tail);
    expect(tail$.value).toEqual([7, 0, 0]);
    arm.node("fore").set({ rotation: 90 });
    expectNear(tail$.value, [4, 3, 0]);
  });
});

describe("whole frames", () => {
  test("a batch emits once, and reads inside it see its writes", () => {
    const arm = createArm();
    const hands = record(arm.node("hand"));
    arm.batch(() => {
      arm.node("upper").set({ rotation: 90 });
      expectNear(arm.node("hand").value.position, [0, 6, 0]);
      batch(() => arm.node("fore").set({ rotation: 90 }));
      expect(hands).toHaveLength(1);
    });
    expectNear(
      hands.map(({ position }) => position),
      [
        [6, 0, 0],
        [-2, 4, 0],
      ],
    );
  });

  test("a subscriber that reads another stream, even of another rig, sees the same frame", () => {
    const [a, b] = [createArm({ clips: [swing] }), createArm({ clips: [swing] })];
    const seen = [];
    a.time.subscribe(() => seen.push([a.bone("hand").value.tail, b.bone("hand").value.tail]));
    batch(() => [a, b].forEach((rig) => rig.time.set(1)));
    expectNear(seen, [
      [
        [7, 0, 0],
        [7, 0, 0],
      ],
      [
        [0, 7, 0],
        [0, 7, 0],
      ],
    ]);
  });

  test("derive fires once a frame where combineLatest fires twice", () => {
    const arm = createArm();
    const sources = [arm.node("fore"), arm.node("hand")];
    const [derived, combined] = [derive(sources, (...both) => both), combineLatest(sources)].map(record);
    arm.node("upper").set({ rotation: 10 });
    expect([derived.length, combined.length]).toEqual([2, 3]);
    expect(derived.at(-1)).toEqual(combined.at(-1));
  });

  test("a diamond computes its bottom once", () => {
    const top = input(1);
    const sum = vi.fn((a, b) => a + b);
    const sums = record(derive([derive([top], (x) => 2 * x), derive([top], (x) => 3 * x)], sum));
    top.set(2);
    expect(sums).toEqual([5, 10]);
    expect(sum).toHaveBeenCalledTimes(2);
  });

  test("a subscriber that joins during a commit gets that frame once", () => {
    const arm = createArm();
    const hands = record(arm.node("upper").pipe(switchMap(() => arm.node("hand"))));
    record(arm.node("hand"));
    arm.node("upper").set({ rotation: 90 });
    expect(hands).toHaveLength(2);
  });

  test("a subscriber that joins in a batch ends on the committed value, and hears nothing twice", () => {
    const x = input(0);
    const [early, late] = batch(() => [1, 2].map((value) => (x.set(value), record(x))));
    const same = batch(() => {
      x.set(3);
      const values = record(x);
      x.set(4);
      expect(x.value).toBe(4);
      x.set(3);
      return values;
    });
    expect([early, late, same]).toEqual([[1, 2, 3], [2, 3], [3]]);
  });

  test("a subscriber may unsubscribe itself and its neighbour in mid-commit", () => {
    const x = input(0);
    const first = x.subscribe((value) => value === 1 && (first.unsubscribe(), second.stop()));
    const [second, third] = [record(x), record(x)];
    [1, 2].forEach((value) => x.set(value));
    expect([second, third]).toEqual([[0], [0, 1, 2]]);
  });
});

describe("silence", () => {
  test("setting the same value does no work", () => {
    const arm = createArm({ clips: [swing] });
    arm.node("fore").set({ rotation: 30 });
    const hands = record(arm.node("hand"));
    const { work } = arm;
    arm.node("fore").set({ rotation: 30 });
    arm.node("fore").set({ rotation: arm.node("fore").local$.value.rotation });
    arm.time.set(0);
    arm.clip.set("#0");
    expect(arm.work).toEqual(work);
    expect(hands).toHaveLength(1);
  });

  test("drops an A→B→A update, even if B was read", () => {
    const arm = createArm();
    const wrapped$ = derive([arm.node("hand")], (world) => ({ world }));
    const emitted = [arm.node("hand"), wrapped$].map(record);
    batch(() => {
      arm.node("upper").set({ rotation: 50 });
      expect(wrapped$.value).not.toBe(emitted[1][0]);
      arm.node("upper").set({ rotation: 0 });
    });
    expect(emitted.map((values) => values.length)).toEqual([1, 1]);
  });

  test("a bone twisted about its own axis is silent, though its node is not", () => {
    const arm = createArm();
    const [bones, nodes] = [arm.bone("hand"), arm.node("hand")].map(record);
    arm.node("hand").set({ rotation: { axis: [1, 0, 0], angle: 70 } });
    expect([bones.length, nodes.length]).toEqual([1, 2]);
  });

  test("a position is silent while its node only turns", () => {
    const arm = createArm({ clips: [swing] });
    const [shoulders, elbows] = ["upper", "fore"].map((name) => record(arm.node(name).position$));
    arm.node("fore").set({ rotation: 70 });
    arm.time.set(1);
    expect(shoulders).toEqual([[0, 0, 0]]);
    expectNear(elbows, [4, 0, 0, 0, 4, 0]);
  });

  test("derive compares with Object.is unless given equals", () => {
    const x = input(1);
    const parity = (value) => [value % 2];
    const streams = [
      derive([x], () => NaN),
      derive([x], parity),
      derive([x], parity, { equals: (a, b) => a[0] === b[0] }),
    ];
    const emitted = streams.map(record);
    x.set(3);
    expect(emitted.map((values) => values.length)).toEqual([1, 2, 1]);
  });
});

describe("no work unobserved", () => {
  const star = () =>
    createRig({
      nodes: [
        { name: "hub" },
        ...Array.from({ length: 100 }, (_, i) => ({ name: `ray${i}`, parent: "hub", position: [i, 1] })),
      ],
      clips: [{ name: "spin", tracks: ["hub", "ray1", "ray2"].map((node) => ({ ...swing.tracks[0], node })) }],
    });

  test("writes alone compute nothing", () => {
    const rig = star();
    const never = vi.fn();
    derive([rig.node("ray1")], never);
    rig.time.set(0.5);
    rig.node("hub").set({ rotation: 5 });
    expect(rig.work).toEqual({ locals: 0, worlds: 0 });
    expect(never).not.toHaveBeenCalled();
  });

  test("a subscriber costs the path to its node, and nothing once it has left", () => {
    const rig = star();
    const values = record(rig.node("ray1"));
    rig.time.set(0.5);
    expect(rig.work).toEqual({ locals: 4, worlds: 4 });
    values.stop();
    rig.time.set(0.6);
    expect(rig.work).toEqual({ locals: 4, worlds: 4 });
  });

  test("an edit costs its subtree, with every node subscribed", () => {
    const rig = star();
    rig.nodes.forEach(record);
    const before = rig.work;
    rig.node("ray7").set({ position: [0, 0] });
    rig.worldMatrices();
    expect(rig.work).toEqual({ locals: before.locals + 1, worlds: before.worlds + 1 });
  });

  test("an idle rig computes nothing: not on reads, and not as time runs on past its animation", () => {
    const rig = wavingArm();
    const onCompute = vi.fn();
    const { outline$ } = thickBones(rig, { onCompute });
    const outlines = record(outline$);
    rig.time.set(2);
    rig.worldMatrices();
    const { work } = rig;
    onCompute.mockClear();
    for (const time of [3, 4, 5]) rig.time.set(time);
    rig.worldMatrices();
    expect(outline$.value).toBe(outlines.at(-1));
    expect(rig.work).toEqual(work);
    expect(onCompute).not.toHaveBeenCalled();
  });
});

describe("values are yours", () => {
  test("nothing emitted is mutated afterwards, and it is all plain data", () => {
    const rig = wavingArm();
    const first = everyStreamOf(rig).map((stream) => record(stream)[0]);
    const copies = structuredClone(first);
    rig.time.set(0.7);
    rig.bone("fore").set({ length: 5 });
    rig.worldMatrices();
    expect(first).toStrictEqual(copies);
    expect(JSON.parse(JSON.stringify(first[3]))).toEqual({ ...first[3] });
  });

  test("an array given to set may be reused by its owner", () => {
    const arm = createArm();
    const position = [1, 2, 3];
    arm.node("upper").set({ position });
    position[0] = 99;
    expect(arm.node("upper").value.position).toEqual([1, 2, 3]);
  });
});

describe("safe to re-enter", () => {
  test("a write from a subscriber is the next commit", () => {
    const [x, y] = [input(0), input(0)];
    x.subscribe((value) => y.set(value));
    const seen = record(derive([x, y], (...both) => both));
    x.set(1);
    expect(seen).toEqual([
      [0, 0],
      [1, 0],
      [1, 1],
    ]);
  });

  test("queued edits of one node build on each other", () => {
    const arm = createArm();
    arm.time.pipe(take(1)).subscribe(() => {
      arm.node("upper").set({ position: [1, 0] });
      arm.node("upper").set({ rotation: 90 });
      expect(arm.node("upper").value.position).toEqual([0, 0, 0]);
    });
    expectNear(arm.bone("upper").value.tail, [1, 4, 0]);
  });

  test("a batch in a subscriber reads its own writes, while later subscribers still see the old frame", () => {
    const [x, y] = [input(0), input(0)];
    const log = [];
    x.subscribe((value) => value && batch(() => (y.set(10), log.push(`inside ${y.value}`))));
    x.subscribe((value) => value && log.push(`after ${y.value}`));
    const ys = record(y);
    x.set(1);
    expect(log).toEqual(["inside 10", "after 0"]);
    expect(ys).toEqual([0, 10]);
  });

  test("a subscriber's batch that writes a stream and then reads it does not make it emit a value twice", () => {
    const arm = createArm({ clips: [swing] });
    const hand = arm.node("hand");
    const wrapped$ = derive([hand], (world) => ({ world }));
    const peek = () => batch(() => (arm.time.set(2), wrapped$.value, arm.time.set(1)));
    // One looks before the streams have emitted, and one after. So does the batch that starts it all.
    arm.time.subscribe((time) => time === 1 && peek());
    const emitted = [hand, wrapped$].map(record);
    derive([wrapped$], (value) => value).subscribe(() => arm.time.value === 1 && peek());
    batch(() => (arm.time.set(1), wrapped$.value));
    expect(emitted.map((values) => values.length)).toEqual([2, 2]);
  });

  test("a stream that one subscriber has read still emits, after another has looked ahead in a batch", () => {
    const arm = createArm({ clips: [swing] });
    arm.node("upper").subscribe(() => arm.node("hand").value);
    arm.node("fore").subscribe(() => arm.time.value === 1 && batch(() => (arm.time.set(2), arm.time.set(1))));
    const hands = record(arm.node("hand"));
    arm.time.set(1);
    expect(hands).toHaveLength(2);
  });

  test("a loop that settles is fine, and one that never does ends in a clear error", () => {
    const x = input(0);
    x.subscribe((value) => value !== 0 && value !== 50 && x.set(value + 1));
    x.set(1);
    expect(x.value).toBe(50);
    expect(() => x.set(51)).toThrow(/feedback loop did not settle/);
    x.set(40);
    expect(x.value).toBe(50);
  });

  test("a subscriber or teardown that throws harms neither the rig nor other subscribers", () => {
    vi.useFakeTimers();
    config.onUnhandledError = vi.fn();
    const arm = createArm();
    const fail = () => {
      throw new Error("mine");
    };
    arm.time.subscribe((time) => time > 0 && fail());
    arm.time.pipe(finalize(fail)).subscribe();
    const times = record(arm.time);
    [1, 2].forEach((time) => arm.time.set(time));
    vi.runAllTimers();
    expect(config.onUnhandledError).toHaveBeenCalledTimes(2);
    arm.dispose();
    expect(times).toEqual([0, 1, 2]);
    expect(times.completed).toBe(true);
    expect(() => vi.runAllTimers()).toThrow(/mine/);
  });

  test("a derive function that throws fails its own subscribers, and recovers for new ones", () => {
    const x = input(1);
    const inverse$ = derive([x], (value) => 1n / BigInt(value));
    const [inverses, below, xs] = [inverse$, derive([inverse$], String), x].map(record);
    x.set(0);
    expect([inverses.error, below.error]).toEqual([expect.any(RangeError), expect.any(RangeError)]);
    expect(() => inverse$.value).toThrow(RangeError);
    x.set(-1);
    expect([xs, record(inverse$)]).toEqual([[1, 0, -1], [-1n]]);
  });

  test("a derive function may not write, and its sources must have values", () => {
    const x = input(1);
    expect(() => derive([x], () => x.set(2)).value).toThrow(/cannot write/);
    expect(() => derive([x, of(1)], () => 0)).toThrow(/source 1 has no current value/);
    expect(x.value).toBe(1);
  });

  test("a feed that ends, fails or sends a bad value leaves its input alive, and errors$ hears of it", () => {
    const arm = createArm();
    const [errors, times] = [arm.errors$, arm.time].map(record);
    of(1, NaN, 2).subscribe(arm.time);
    throwError(() => new Error("socket closed")).subscribe(arm.time);
    of(90)
      .pipe(map((rotation) => ({ rotation })))
      .subscribe(arm.node("upper"));
    arm.time.set(3);
    expect(times).toEqual([0, 1, 2, 3]);
    expect(errors.map(({ message }) => message)).toEqual([
      "the time must be a finite number, not NaN",
      "socket closed",
    ]);
    expectNear(arm.bone("upper").value.tail, [0, 4, 0]);
  });

  test("a feed's error is printed if nobody listens", () => {
    const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
    throwError(() => "lost").subscribe(createArm().time);
    expect(warn).toHaveBeenCalledWith(expect.stringContaining("errors$"), "lost");
  });
});

describe("all or nothing", () => {
  test.each([
    [{ position: [1, 1], rotation: [0, 0, 0, 0] }, /zero quaternion/],
    [{ position: [1, NaN] }, /position of node "fore" must be 2 or 3 finite numbers, not \[1, NaN\]/],
    [{ position: ["1", "2"] }, /finite numbers/],
    [{ scale: Infinity }, /scale/],
    [{ rotation: { axis: [0, 0, 0], angle: 5 } }, /axis must be a direction/],
    [{ postion: [1, 1] }, /no field "postion"/],
    [{ matrix: [] }, /no field "matrix"/],
    [null, /must be an object/],
  ])("the edit %j throws and changes nothing", (edit, message) => {
    const arm = createArm();
    const hands = record(arm.node("hand"));
    expect(() => arm.node("fore").set(edit)).toThrow(message);
    expect(hands).toEqual([createArm().node("hand").value]);
    expect(arm.node("hand").value).toBe(hands[0]);
  });

  test("a batch that throws undoes every kind of write, even those it read", () => {
    const rig = wavingArm();
    const streams = everyStreamOf(rig);
    const emitted = streams.map(record);
    const matrices = rig.worldMatrices().slice();
    const failing = () => {
      rig.time.set(0.5);
      rig.node("fore").set({ scale: 2 });
      rig.transformation("fore").set({ rotation: 3 });
      rig.bone("upper").set({ length: 1 });
      rig.interpolator("hand").start();
      rig.clip.set(null);
      streams.forEach((stream) => stream.value);
      rig.dispose();
      throw new Error("second thoughts");
    };
    expect(() => batch(failing)).toThrow("second thoughts");
    expect(emitted.map((values) => [values.length, values.completed])).toEqual(streams.map(() => [1, undefined]));
    expect(rig.worldMatrices()).toEqual(matrices);
  });

  test("an inner batch that throws undoes only its own writes", () => {
    const arm = createArm();
    batch(() => {
      arm.time.set(1);
      expect(() => batch(() => (arm.time.set(2), arm.clip.set("none")))).toThrow(/no clip "none"/);
    });
    expect(arm.time.value).toBe(1);
  });

  test("a batch that throws inside a subscriber queues nothing", () => {
    const [x, y] = [input(0), input(0)];
    const failures = record(x.pipe(map(() => batch(() => (y.set(1), JSON.parse("{"))))));
    expect([failures.error, y.value]).toEqual([expect.any(SyntaxError), 0]);
  });
});

describe("an end", () => {
  test("dispose completes every stream, and late subscribers get the last value", () => {
    const rig = wavingArm();
    const streams = everyStreamOf(rig);
    const emitted = [...streams, rig.errors$].map(record);
    rig.dispose();
    rig.dispose();
    expect(emitted.filter(({ completed }) => !completed)).toEqual([]);
    expect(streams.map(record).map((values) => [values.length, values.completed])).toEqual(
      streams.map(() => [1, true]),
    );
  });

  test("after dispose, set throws and a feed is ignored", () => {
    const arm = createArm();
    const feed = new Subject();
    feed.subscribe(arm.time);
    arm.dispose();
    feed.next(5);
    expect(() => arm.time.set(1)).toThrow(/after dispose/);
    expect(arm.time.value).toBe(0);
  });

  test("a stream over two rigs ends with the second", () => {
    const rigs = [createArm(), createArm()];
    const sums = record(
      derive(
        rigs.map((rig) => rig.time),
        (a, b) => a + b,
      ),
    );
    rigs[0].dispose();
    rigs[1].time.set(2);
    expect([[...sums], sums.completed]).toEqual([[0, 2], undefined]);
    rigs[1].dispose();
    expect(sums.completed).toBe(true);
  });

  test("a player holds a timer only while it plays", () => {
    vi.useFakeTimers();
    const rig = wavingArm();
    const player = createPlayer(rig);
    const counts = [() => {}, () => player.play(), () => player.pause(), () => player.play(), () => rig.dispose()].map(
      (step) => (step(), vi.getTimerCount()),
    );
    expect(counts).toEqual([0, 1, 0, 1, 0]);
  });
});

test("a chain of 100,000 derives neither overflows the stack nor recomputes twice", () => {
  const first = input(0);
  let last = first;
  let computed = 0;
  for (let i = 0; i < 100_000; i++) last = derive([last], (value) => (computed++, value + 1));
  const values = record(last);
  first.set(1);
  values.stop();
  expect([[...values], computed]).toEqual([[100_000, 100_001], 200_000]);
});
