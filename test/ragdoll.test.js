import { capturePose, contacts, createRig, guessLimits, thickBones3d } from "rigstream";
import { loadRig } from "rigstream/node";
import { createRagdoll } from "rigstream/ragdoll";
import { VirtualTimeScheduler } from "rxjs";
import { expect, test } from "vitest";
import { expectNear, expectSameRotation, record } from "./support/checks.js";
import { data, describeWithData, project } from "./support/files.js";
import { gap } from "./support/meshes.js";

const walker = () => loadRig(project("examples/walker.bvh"));
const positions = (rig) => rig.nodes.map(({ value }) => value.position);

async function dropped(rig, options, time = 1) {
  rig.time.set(time);
  const doll = await createRagdoll(rig, { scheduler: null, ...options });
  doll.drop();
  return doll;
}

/** Returns the seconds that it took. */
function settle(doll, eachFrame = () => {}) {
  let frames = 0;
  for (; frames < 1200 && doll.state$.value !== "resting"; frames++) eachFrame(doll.advance(1 / 60));
  expect(doll.state$.value).toBe("resting");
  return frames / 60;
}

async function expectToFall(rig, sinking) {
  rig.time.set(1);
  const [before, lengths] = [positions(rig), rig.bones.map(({ value }) => value.length)];
  const height = (points) => Math.max(...points.map((point) => point["xyz".indexOf(rig.up)]));
  const size = Math.max(...before.map((point) => gap(point, before.at(-1))));
  const doll = await dropped(rig);
  expectNear(positions(rig), before, 1e-4 * size);
  // A top's own link to what lies above it is no bone of the body.
  const own = rig.bones.filter((bone) => thickBones3d(rig).capsule(bone.name).value);
  settle(doll, () =>
    expectNear(
      own.map(({ value }) => value.length),
      own.map(({ index }) => lengths[index]),
      1e-6 * size,
    ),
  );
  expect(height(positions(rig))).toBeLessThan(sinking * height(before));
  expect(Math.min(...own.map(({ value }) => value.tail["xyz".indexOf(rig.up)]))).toBeGreaterThan(-0.01 * size);
}

test("a walker falls from its pose, keeps its bone lengths, and rests on the ground", async () =>
  expectToFall(await walker(), 0.4));

test("it repeats exactly, however the time is cut up", async () => {
  const rigs = await Promise.all([walker(), walker(), walker()]);
  const dolls = await Promise.all(rigs.map((rig) => dropped(rig)));
  dolls[0].advance(2);
  for (let i = 0; i < 120; i++) dolls[1].advance(1 / 60);
  dolls[2].advance(0.7);
  dolls[2].recover(0);
  dolls[2].drop();
  for (const seconds of [0.001, 1.3, 0.699]) dolls[2].advance(seconds);
  for (const rig of rigs.slice(1)) expect([...rig.worldMatrices()]).toEqual([...rigs[0].worldMatrices()]);
});

test("with no ground it flies on at the clip's velocity, along a parabola, or at a feed's", async () => {
  const clips = [
    {
      name: "glide",
      tracks: [
        {
          node: "rod",
          property: "position",
          times: [0, 2],
          values: [
            [0, 0, 0],
            [6, 0, 2],
          ],
        },
      ],
    },
  ];
  const rig = createRig({ bones: [{ name: "rod", vector: [1, 0, 0] }], clips, unit: "m" });
  const doll = await dropped(rig, { ground: null });
  doll.advance(1);
  expectNear(rig.node("rod").value.position, [6, -9.81 / 2, 2], 0.01);
  doll.recover(0);
  rig.node("rod").set({ position: [0, 0, 0] });
  const pose = capturePose(rig);
  rig.node("rod").set({ position: [0, 1, 0] });
  doll.drop({ before: { pose, seconds: 0.1 } });
  doll.advance(1);
  expectNear(rig.node("rod").value.position, [0, 11 - 9.81 / 2, 0], 0.01);
});

test("it keeps to the rig's limits without sinking into the ground", async () => {
  const rig = await walker();
  for (const [name, limit] of Object.entries(guessLimits(rig))) rig.node(name).limit.set(limit);
  rig.node("LeftLeg").limit.set({ axis: [1, 0, 0], min: 0, max: 70 });
  let most = 0;
  settle(await dropped(rig), () => {
    const [x, y, z, w] = rig.node("LeftLeg").local$.value.rotation;
    expectNear([y, z], [0, 0]);
    most = Math.max(most, (2 * Math.atan(x / w) * 180) / Math.PI);
  });
  expectNear(most, 70, 0.5);
  const grounded = contacts(thickBones3d(rig), { ground: 0, within: false }).value;
  expect(grounded.length).toBeGreaterThan(3);
  expect(Math.max(...grounded.map(({ depth }) => depth))).toBeLessThan(1.5);
});

test("a part hangs from the rest, which plays on and wakes it", async () => {
  const [rig, plain] = await Promise.all([walker(), walker()]);
  rig.node("LeftArm").set({ rotation: 80 });
  const doll = await dropped(rig, { from: "LeftArm" });
  settle(doll);
  expect(rig.bone("LeftArm").value.direction[1]).toBeLessThan(-0.9);
  for (const own of [rig, plain]) own.time.set(1.05);
  doll.advance(0.05);
  expect(doll.state$.value).toBe("falling");
  for (const name of ["LeftArm", "RightHand"])
    expect(rig.node(name).value.position).toEqual(plain.node(name).value.position);
});

test("it runs on a clock, holds no timer at rest, and blends back to the clip and to what was set", async () => {
  const rig = await walker();
  rig.node("Head").set({ rotation: 20 });
  const scheduler = new VirtualTimeScheduler();
  const before = positions(rig);
  const doll = await createRagdoll(rig, { scheduler });
  const states = record(doll.state$);
  doll.drop();
  scheduler.flush();
  const heads = record(rig.node("Head"));
  doll.recover(1);
  scheduler.flush();
  expect(states).toEqual(["animated", "falling", "resting", "recovering", "animated"]);
  expect(positions(rig)).toEqual(before);
  expect(Math.max(...heads.slice(1).map(({ position }, i) => gap(position, heads[i].position)))).toBeLessThan(8);
  doll.drop();
  rig.dispose();
  scheduler.flush();
  expect(states.completed).toBe(true);
});

test("a flat rig stays in its plane", async () => {
  const rig = createRig({
    bones: [
      { name: "a", vector: [1, 3], position: [0, 2] },
      { name: "b", parent: "a", vector: [-2, 2] },
    ],
  });
  settle(await dropped(rig));
  expectNear(
    rig.bones.map(({ value }) => value.tail[2]),
    [0, 0],
    1e-3,
  );
  expect(rig.bone("a").value.tail[1]).toBeLessThan(1);
});

test("a machine goes limp through its controls: a hinge hangs, and a slide stops at its end", async () => {
  const rig = createRig({
    unit: "m",
    controls: [
      { name: "swing", unit: "deg", initial: 30 },
      { name: "slide", min: -0.25, max: 0 },
    ],
    nodes: [{ name: "rail", steps: [{ type: "translate", axis: [0, 2, 0], control: "slide" }] }],
    bones: [
      {
        name: "arm",
        parent: "rail",
        vector: [1, 0, 0],
        steps: [{ type: "rotate", axis: [0, 0, 1], control: "swing" }],
      },
    ],
  });
  settle(await dropped(rig, { ground: null }));
  expectNear(rig.control("slide").value, -0.25, 0.005);
  expectSameRotation(rig.node("arm").value.rotation, [0, 0, -Math.SQRT1_2, Math.SQRT1_2], 0.02);
});

test("bad options are refused", async () => {
  const rig = await walker();
  await expect(createRagdoll(rig, { from: "Arm" })).rejects.toThrow('there is no node "Arm"');
  await expect(createRagdoll(rig, { step: 0 })).rejects.toThrow("the step must be from 0.0001 to 0.1");
  await expect(createRagdoll(createRig({ nodes: [{ name: "dot" }] }))).rejects.toThrow(
    "there is no bone or mesh to go limp",
  );
});

describeWithData("real files", () => {
  test.each([
    ["bvh/cmu_12_01_walk.bvh", 0.5],
    ["bvh/cmu_01_01_jumps.bvh", 0.6],
    ["gltf/cesium_man.gltf", 0.6],
    ["gltf/Fox.glb", 0.7],
  ])("%s falls and rests", async (file, sinking) => expectToFall(await loadRig(data(file)), sinking));

  test.each(["ur_description/urdf/ur5_robot.urdf", "panda_description/urdf/panda.urdf"])(
    "%s collapses on its base",
    async (file) => {
      const rig = await loadRig(data(`urdf/example-robot-data/robots/${file}`));
      rig.controls[1].set(-1);
      const tool = rig.nodes.find(({ name }) => /tool0|panda_hand/.test(name));
      const [base, height] = [rig.nodes[1].value.position, tool.value.position[2]];
      settle(await dropped(rig));
      expect(rig.nodes[1].value.position).toEqual(base);
      expect(tool.value.position[2]).toBeLessThan(height / 2);
      expect(tool.value.position[2]).toBeGreaterThan(-0.01);
    },
  );
});
