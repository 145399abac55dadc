import {
  analyse,
  contacts,
  createRig,
  derive,
  input,
  iterateTrajectory,
  parseRig,
  reach,
  thickBones,
  thickBones3d,
  trajectory,
  writeRig,
} from "rigstream";
import { bodyMark, skeletonMark } from "rigstream/marks";
import { map } from "rxjs";
import { describe, expect, test } from "vitest";
import { expectNear, record } from "../support/checks.js";
import { armBones, createArm, swing } from "../support/rigs.js";

/** The wrist is kept on a point that rises by 1 a second, and that an input moves sideways. */
function createReacher() {
  const [rig, sideways] = [createArm({ clips: [swing] }), input(3)];
  const target = derive([rig.time, sideways], (time, x) => [x, 2 + time, 0]);
  return { rig, sideways, reaching: reach(rig, { node: "hand", target }) };
}

describe("rig.at", () => {
  test("gives every stream the value that it has at that time, and nothing notices", () => {
    const { rig, reaching } = createReacher();
    const solid = thickBones3d(rig);
    const own = derive([rig.node("hand")], ({ position }) => position[1] + rig.time.value);
    const streams = [
      rig.time,
      rig.bone("fore"),
      own,
      reaching,
      thickBones(rig).outline$,
      solid,
      contacts(solid, { ground: 3 }),
    ];
    const [emitted, work] = [streams.map(record), rig.work];
    const read = () => [...streams.map(({ value }) => value), rig.worldMatrices().slice()];
    const then = rig.at(5, read);
    expect([emitted.map(({ length }) => length), rig.work]).toEqual([streams.map(() => 1), work]);
    expect(streams.map(({ value }) => value)).toEqual(emitted.map(([first]) => first));
    expect([then[3].reached, reaching.value.reached]).toEqual([false, true]);
    rig.time.set(5);
    expect(then).toEqual(read());
  });

  test("leaves the buffers that a renderer holds as they are", () => {
    const arm = createArm({ clips: [swing] });
    const solid = thickBones3d(arm);
    const [{ positions }, revisions] = [solid.buffers().primitives[0], record(solid.revision$)];
    const [before, { vertices }] = [positions.slice(), solid.work];
    expect(arm.at(1, () => solid.value.primitives[0].positions)).not.toEqual(before);
    arm.layers.set([{ clip: "swing", weight: 0 }]);
    expect([positions, revisions.length, solid.work.vertices]).toEqual([before, 1, vertices]);
  });

  test("takes another clip, nests, and works inside a derive function", () => {
    const [arm, other] = [0, 1].map(() => createArm({ clips: [swing] }));
    const tip = (rig) => rig.bone("hand").value.tail;
    expectNear(arm.at(1, () => tip(arm), { clip: null }), [7, 0, 0]); // prettier-ignore
    expectNear(arm.at(1, () => other.at(2, () => [tip(arm), tip(other), arm.at(0, () => tip(arm))])), [0, 7, 0, -7, 0, 0, 7, 0, 0]); // prettier-ignore
    const ahead = record(derive([arm.time], (time) => arm.at(time + 1, () => tip(arm))));
    arm.time.set(1);
    expectNear(ahead, [0, 7, 0, -7, 0, 0]);
  });

  test("one constraint follows what another moves", () => {
    const second = armBones.map((bone) => ({
      ...bone,
      name: `${bone.name}2`,
      parent: bone.parent && `${bone.parent}2`,
    }));
    const rig = createRig({ bones: [...armBones, ...second] });
    reach(rig, { node: "hand2", target: rig.node("hand") });
    reach(rig, { node: "hand", target: derive([rig.time], (time) => [3, 2 + time]) });
    expectNear(rig.at(2, () => rig.node("hand2").value.position), [3, 4, 0], 1e-6); // prettier-ignore
  });

  test.each([
    [(arm) => arm.at(1, () => arm.time.set(2)), /can only read/],
    [(arm) => arm.at(1, () => arm.add({ name: "x" })), /can only read/],
    [(arm) => arm.at(NaN, () => 0), /the time must be a finite number/],
    [(arm) => arm.at(1), /must be a function/],
    [(arm) => arm.at(1, () => 0, { clip: "swig" }), /no clip "swig"/],
  ])("%s throws, and the rig goes on", (call, message) => {
    const arm = createArm({ clips: [swing] });
    expect(() => call(arm)).toThrow(message);
    expect(arm.time.value).toBe(0);
    arm.time.set(1);
    expectNear(arm.node("hand").value.position, [0, 6, 0]);
  });
});

describe("all that looks at other times agrees on a target that derives from the time", () => {
  test("analysis, trajectories and marks", () => {
    const { rig } = createReacher();
    const range = { from: 1.5, to: 1.5 };
    const [{ x, y, speed }] = trajectory(rig, { nodes: ["hand"], ...range });
    const { x1, y1 } = skeletonMark(rig, { time: 1.5 }).data.find(({ name }) => name === "hand");
    const rows = analyse(rig, [{ position: "hand" }], range).map(({ value }) => value);
    expectNear([x, y, speed, x1, y1, rows], [3, 3.5, 1, 3, 3.5, 3, 3.5, 0], 1e-6);
    const body = thickBones(rig);
    const then = bodyMark(body, { time: 1.5 }).data;
    rig.time.set(1.5);
    expect(then).toEqual(bodyMark(body).data);
  });

  test.each(["bvh", "glb", "xml"])(
    "a written %s, which takes every other input as it is at the call",
    async (format) => {
      const { rig, sideways } = createReacher();
      const writing = writeRig(rig, format);
      sideways.set(1);
      rig.node("fore").remove();
      const back = await parseRig((await writing).bytes);
      const wrist = (time) => back.at(time, () => back.node("hand").value.position);
      expectNear([wrist(0.5), wrist(1.5)], [3, 2.5, 0, 3, 3.5, 0], 1e-4);
    },
  );

  test("samples that are drawn late still come from the rig as it was", () => {
    const { rig, sideways } = createReacher();
    const samples = iterateTrajectory(rig, { nodes: ["hand"], fps: 1 });
    sideways.set(1);
    rig.add({ name: "tag", parent: "upper" });
    rig.node("fore").remove();
    expectNear([...samples].map(({ x, y }) => [x, y]), [3, 2, 3, 3, 3, 4], 1e-6); // prettier-ignore
    expect([rig.node("tag").index, rig.node("tag").value.position]).toEqual([1, [0, 0, 0]]);
  });

  test("a plain observable has no values at other times, so it is held, and a written file says so", async () => {
    const rig = createArm({ clips: [swing] });
    reach(rig, { node: "hand", target: rig.time.pipe(map((time) => [3, 2 + time])) });
    expectNear(rig.at(2, () => rig.node("hand").value.position), [3, 2, 0], 1e-6); // prettier-ignore
    expect((await writeRig(rig, "glb")).warnings).toContainEqual(expect.stringMatching(/plain observable.*derive/));
    expect((await writeRig(createReacher().rig, "glb")).warnings.join()).not.toMatch(/observable/);
  });

  test("a .rig.json cannot hold a constraint, and says that it keeps only this moment of it", async () => {
    expect((await writeRig(createReacher().rig, "rig.json")).warnings).toEqual([expect.stringMatching(/constraint/)]);
  });
});
