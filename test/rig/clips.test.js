import { batch, createRig, crossFade, record as recordRig, withClip } from "rigstream";
import { loadRig } from "rigstream/node";
import { VirtualTimeScheduler } from "rxjs";
import { describe, expect, test } from "vitest";
import { expectNear, record } from "../support/checks.js";
import { project } from "../support/files.js";
import { armBones, createArm, swing } from "../support/rigs.js";

describe("clips as data", () => {
  test("a clip survives JSON, and plays by name on a rig whose nodes are in another order", async () => {
    const [source, target] = await Promise.all([0, 1].map(() => loadRig(project("examples/walker.bvh"))));
    target.removeClip("#0");
    target.add({ name: "bag", parent: "LeftUpLeg" });
    const clip = source.getClip("#0");
    expect(JSON.parse(JSON.stringify(clip))).toStrictEqual(clip);
    expect(target.addClip(JSON.parse(JSON.stringify(clip)))).toEqual(source.clips[0]);
    expect(target.clip.value).toBe(null);
    target.clip.set(clip.name);
    for (const rig of [source, target]) rig.time.set(1.234);
    expect(target.node("RightFoot").index).not.toBe(source.node("RightFoot").index);
    for (const { name, value } of source.nodes) expect(target.node(name).value).toEqual(value);
  });

  test("what getClip gives is a copy, to change and add again", () => {
    const arm = createArm({ clips: [swing] });
    const clip = arm.getClip("swing");
    clip.times.forEach((time, key) => (clip.times[key] = 2 * time));
    arm.time.set(1);
    const hands = record(arm.node("hand").position$);
    expect(arm.addClip({ ...clip, name: "slow" })).toEqual({ name: "slow", start: 0, duration: 4, fps: 10 });
    arm.clip.set("slow");
    expectNear(hands, [0, 6, 0, 6 * Math.SQRT1_2, 6 * Math.SQRT1_2, 0]);
  });

  test("an entry of rig.clips stands for its clip", () => {
    const [arm, other] = [createArm({ clips: [swing] }), createArm()];
    const twice = withClip(arm, arm.clips[0]);
    other.addClip(arm.clips[0]);
    other.clip.set("swing");
    expect([twice.clips.map(({ name }) => name), twice.clip.value]).toEqual([["swing", "swing_2"], "swing_2"]);
    for (const rig of [twice, other]) expectNear(rig.at(1, () => rig.bone("hand").value.tail), [0, 7, 0]); // prettier-ignore
  });

  test("removing a clip stops it and its layers, and keeps the others", () => {
    const arm = createArm({ clips: [swing, { ...swing, name: "other" }] });
    arm.layers.set([{ clip: "swing" }, { clip: "#1", weight: 0.5 }]);
    arm.time.set(2);
    const [clips, timelines] = [arm.clip, arm.timeline$].map(record);
    arm.removeClip("swing");
    expect([clips, timelines.at(-1).end, arm.layers.value]).toEqual([
      ["swing", null],
      0,
      [{ clip: "other", weight: 0.5 }],
    ]);
    expectNear(arm.node("hand").value.position.map(Math.abs), [0, 6, 0]);
  });

  test.each([
    [(arm) => arm.addClip(swing), /a clip named "swing" already/],
    [(arm) => arm.addClip({ name: "x", tracks: [{ ...swing.tracks[0], node: "uper" }] }), /no node "uper".*"upper"/],
    [(arm) => arm.addClip({ name: "x", tracks: [{ ...swing.tracks[0], times: [0, 1] }] }), /2 times but 3 values/],
    [(arm) => arm.addClip({ ...arm.clips[0], name: "x" }), /get those with rig.getClip/],
    [(arm) => arm.addClip("swing"), /a clip's name is missing/],
    [(arm) => arm.getClip("swig"), /no clip "swig"/],
    [(arm) => arm.getClip(null), /no clip null/],
    [(arm) => arm.removeClip("swig"), /no clip "swig"/],
  ])("%s throws and changes nothing", (edit, message) => {
    const arm = createArm({ clips: [swing] });
    const { clips } = arm;
    expect(() => edit(arm)).toThrow(message);
    expect(arm.clips).toBe(clips);
  });
});

test("a cross-fade in a failed batch is undone, and the fade before it still ends", () => {
  const arm = createRig({ bones: armBones, clips: [swing, { ...swing, name: "other" }] });
  crossFade(arm, "other", { duration: 1 });
  arm.time.set(0.5);
  const layers = arm.layers.value;
  expect(() => batch(() => (crossFade(arm, "swing"), JSON.parse("{")))).toThrow(SyntaxError);
  expect([arm.clip.value, arm.time.value, arm.layers.value]).toEqual(["other", 0.5, layers]);
  arm.time.set(1.1);
  expect(arm.layers.value).toEqual([]);
});

describe("a recording", () => {
  const play = (rig, ...moves) => {
    const scheduler = new VirtualTimeScheduler();
    const recorder = recordRig(rig, { scheduler });
    moves.forEach((move, i) => scheduler.schedule(move, 1000 * (i + 1)));
    scheduler.flush();
    return withClip(rig, recorder.stop());
  };

  test("keeps a set on a node that a control moves", () => {
    const steps = [
      { type: "rotate", axis: [0, 0, 1], control: "turn" },
      { type: "translate", axis: [1, 0, 0], amount: 1 },
    ];
    const rig = createRig({
      nodes: [{ name: "joint", steps }, { name: "tip", parent: "joint", position: [2, 0] }], // prettier-ignore
      controls: [{ name: "turn" }],
    });
    const replay = play(
      rig,
      () => rig.control("turn").set(90),
      () => rig.node("joint").set({ rotation: 180 }),
      () => rig.node("joint").set({ position: [5, 5] }),
      () => rig.node("joint").release(),
    );
    expectNear(
      [0, 1, 2, 3, 4].map((time) => replay.at(time, () => replay.node("tip").value.position)),
      [3, 0, 0, 0, 3, 0, -2, 1, 0, 3, 5, 0, 0, 3, 0],
    );
  });

  test("takes in a node that is added meanwhile, and leaves out one that is removed", () => {
    const arm = createArm();
    const replay = play(
      arm,
      () => arm.node("hand").set({ rotation: 20 }),
      () => (arm.node("hand").remove(), arm.add({ name: "ball", parent: "upper" })),
      () => arm.node("ball").set({ position: [0, 3] }),
    );
    expect(replay.getClip("recording").tracks.map(({ node }) => node)).toEqual(["ball"]);
    expect([2, 3].map((time) => replay.at(time, () => replay.node("ball").value.position[1]))).toEqual([0, 3]);
  });
});
