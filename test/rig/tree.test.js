import { validateBytes } from "gltf-validator";
import {
  aim,
  batch,
  contacts,
  createHistory,
  createRig,
  fitBody,
  input,
  liveTrajectory,
  parseRig,
  posedMesh,
  reach,
  thickBones,
  thickBones3d,
  writeRig,
} from "rigstream";
import { loadRig } from "rigstream/node";
import { createRagdoll } from "rigstream/ragdoll";
import { take, VirtualTimeScheduler } from "rxjs";
import { describe, expect, test } from "vitest";
import { createSkinnedArm } from "../../examples/skinned-arm.js";
import { aboutZ, expectNear, expectSameRotation, record } from "../support/checks.js";
import { project } from "../support/files.js";
import { armBones, createArm, swing } from "../support/rigs.js";

const names = (list) => list.map(({ name }) => name);
const reopened = async (rig) => parseRig((await writeRig(rig, "rig.json")).bytes);
const inSubscriber = (write) => input(0).pipe(take(1)).subscribe(write);
const abandon = (writes) => expect(() => batch(() => (writes(), JSON.parse("{")))).toThrow(SyntaxError);

/** Two hands, each 2 from the middle. The right one is turned a quarter, and rises by 1 a second. */
const createJuggler = () =>
  createRig({
    nodes: [
      { name: "body" },
      { name: "right", parent: "body", position: [2, 0], rotation: 90 },
      { name: "left", parent: "body", position: [-2, 0] },
    ],
    clips: [
      { name: "lift", tracks: [{ node: "right", property: "position", times: [0, 4], values: [2, 0, 0, 2, 4, 0] }] },
    ],
  });

const createGripper = (extras) =>
  createRig({
    name: "parts/gripper.urdf",
    nodes: [
      { name: "palm" },
      {
        name: "finger",
        parent: "palm",
        position: [1, 0],
        steps: [{ type: "translate", axis: [0, 1], control: "grip" }],
      },
      {
        name: "thumb",
        parent: "palm",
        position: [1, 0],
        steps: [{ type: "translate", axis: [0, 1], control: "other" }],
      },
    ],
    controls: [
      { name: "grip", min: 0, max: 1 },
      { name: "other", mimic: { control: "grip", multiplier: -1 } },
    ],
    clips: [{ name: "open", curves: [{ control: "grip", times: [0, 2], values: [0, 1] }] }],
    ...extras,
  });

describe("adding", () => {
  test("a node follows its parent, renumbers those after it, and leaves every other stream silent", () => {
    const rig = createJuggler();
    const left = rig.node("left");
    const quiet = [left, left.position$, rig.node("right").local$, rig.bone("body/left"), rig.time, rig.timeline$].map(
      record,
    );
    const structures = record(rig.structure$);
    const sword = rig.add({ name: "sword", parent: "right", position: [1, 0] });
    expect([quiet.map(({ length }) => length), structures.length]).toEqual([[1, 1, 1, 1, 1, 1], 2]);
    expect([names(rig.nodes), left.index, rig.node("left"), sword.parent.name]).toEqual([
      ["body", "right", "sword", "left"],
      3,
      left,
      "right",
    ]);
    const tips = record(rig.bone("right/sword"));
    rig.time.set(2);
    expectNear(
      tips.map(({ tail }) => tail),
      [2, 1, 0, 2, 3, 0],
    );
  });

  test("a bone in the short form starts at its parent's tail, at the length that was given to that", () => {
    const arm = createArm();
    arm.bone("hand").set({ length: 3 });
    const finger = arm.addBone({ name: "finger", parent: "hand", vector: [0, 1] });
    expect([finger.value.head, finger.value.tail, names(arm.bone("hand").children)]).toEqual([
      [9, 0, 0],
      [9, 1, 0],
      ["finger"],
    ]);
  });

  test("a rig whose bones only link its nodes keeps them when it gains one of its own", () => {
    const rig = createJuggler();
    const forearm = rig.bone("body/right");
    const blade = rig.addBone({ name: "blade", parent: "right", vector: [3, 0] });
    expect([blade.parent, rig.bone("body/right")]).toEqual([forearm, forearm]);
    expectNear(blade.value.tail, [2, 3, 0]);
  });

  test("edits of the rest pose, limits, schedules and held values all carry over", () => {
    const keys = [{ rotation: 0 }, { rotation: 40 }];
    const arm = createRig({ bones: armBones.with(2, { ...armBones[2], interpolator: { keys } }), clips: [swing] });
    arm.transformation("fore").set({ rotation: 10 });
    arm.node("upper").limit.set({ min: -30, max: 30 });
    arm.node("fore").set({ scale: 2 });
    arm.interpolator("hand").schedule.set({ dur: 2 });
    arm.layers.set([{ clip: "#0", weight: 0.5, speed: 2, mask: ["#0"] }]);
    arm.time.set(1);
    const streams = [...arm.nodes, arm.interpolator("hand"), arm.transformation("fore"), thickBones(arm).outline$];
    const emitted = streams.map(record);
    arm.add({ name: "tag", parent: "upper" });
    expect(emitted.map(({ length }) => length)).toEqual(streams.map(() => 1));
    expect(arm.layers.value).toEqual([{ clip: "swing", weight: 0.5, speed: 2, mask: ["upper"] }]);
  });
});

describe("attaching", () => {
  test("by default a node keeps its local transform, and its bone keeps its handle under a new name", () => {
    const rig = createJuggler();
    const sword = rig.add({ name: "sword", parent: "right", position: [1, 0] });
    const bone = rig.bone("right/sword");
    const [places, bones] = [sword.position$, bone].map(record);
    sword.attach("left");
    expectNear(places, [2, 1, 0, -1, 0, 0]);
    expect([bone.name, bone.node.name, bones.length, bones.completed]).toEqual(["left/sword", "left", 2, undefined]);
    sword.attach(null);
    expect([sword.parent, places.at(-1), bones.completed]).toEqual([null, [1, 0, 0], true]);
  });

  test("with keepWorld it stays where it is, and then moves with its new parent alone", () => {
    const rig = createJuggler();
    const sword = rig.add({ name: "sword", parent: "right", position: [1, 0] });
    rig.time.set(1);
    sword.attach(rig.node("left"), { keepWorld: true });
    rig.time.set(3);
    expectNear([sword.value.position, sword.local$.value.position], [2, 2, 0, 4, 2, 0]);
    expectSameRotation(sword.value.rotation, aboutZ(90));
  });

  test.each(["linear", "cubic"])(
    "keepWorld restates %s tracks, so that the node goes on along the same path",
    (interpolation) => {
      const keyed = (values, tangent) =>
        (interpolation === "cubic" ? values.flatMap((value) => [tangent, value, tangent]) : values).flat();
      const tracks = [
      { property: "position", values: keyed([[0, 0, 0], [1, 2, 3]], [1, 0, 2]) },
      { property: "rotation", values: keyed([aboutZ(10), aboutZ(80)], [0.1, 0, 0.2, 0]) },
      { property: "scale", values: keyed([[1, 1, 1], [2, 3, 4]], [0, 1, 0]) },
    ]; // prettier-ignore
      const rig = createRig({
        nodes: [
          { name: "a", position: [1, 2, 3], rotation: { axis: [1, 1, 0], angle: 50 }, scale: 2 },
          { name: "b", position: [0, 5, 0], rotation: { axis: [0, 1, 1], angle: -70 }, scale: 0.5 },
          { name: "ball", parent: "a" },
        ],
        clips: [
          { name: "toss", times: [0, 1], tracks: tracks.map((track) => ({ ...track, node: "ball", interpolation })) },
        ],
      });
      const path = () => [0, 0.3, 1].map((time) => rig.at(time, () => rig.node("ball").value.matrix));
      const before = path();
      rig.node("ball").attach("b", { keepWorld: true });
      expectNear(path(), before);
    },
  );

  test("keepWorld keeps a node in a layer whose mask it leaves, until that is undone", () => {
    const rig = createJuggler();
    rig.clip.set(null);
    rig.layers.set([{ clip: "lift", mask: ["body"] }]);
    rig.time.set(3);
    const history = createHistory(rig);
    rig.node("right").attach(null, { keepWorld: true });
    expectNear(rig.node("right").value.position, [2, 3, 0]);
    history.undo();
    expect(rig.layers.value).toEqual([{ clip: "lift", mask: ["body"] }]);
  });

  test("a bone goes to its new parent's tail, with the bones below it", () => {
    const arm = createArm();
    const [hand, tail] = [arm.bone("hand"), arm.addBone({ name: "tail", vector: [0, -3] })];
    arm.bone("fore").attach(tail);
    expect([hand.value.tail, hand.parent.parent, arm.bone("upper").children]).toEqual([[3, -3, 0], tail, []]);
    arm.bone("fore").attach("upper", { keepWorld: true });
    expect([hand.value.tail, hand.parent.parent.name]).toEqual([[3, -3, 0], "upper"]);
  });

  test("a colour follows the commands that are now above it", () => {
    const rig = createRig({
      nodes: [{ name: "lamp", tint: { color: [0, 0, 0], red: "glow" } }, { name: "moth" }],
      controls: [{ name: "glow", initial: 200 }],
    });
    const colors = record(rig.node("moth").color$);
    rig.node("moth").attach("lamp");
    rig.control("glow").set(50);
    expect(colors).toEqual([[255, 255, 255], [200, 0, 0], [50, 0, 0]]); // prettier-ignore
  });
});

describe("removing", () => {
  test("completes the streams of all below, which keep their last values and refuse writes", () => {
    const arm = createArm({ clips: [swing] });
    const [hand, bone, body] = [arm.node("hand"), arm.bone("hand"), thickBones(arm)];
    const gone = [hand, hand.local$, hand.position$, hand.limit, bone, arm.transformation("hand"), body.joint("hand")];
    const [ended, upper] = [gone.map(record), record(arm.bone("upper"))];
    arm.node("fore").remove();
    hand.remove();
    expect([ended.every(({ completed }) => completed), upper.length, upper.completed]).toEqual([true, 1, undefined]);
    arm.time.set(1);
    expect([names(arm.nodes), hand.index, hand.parent, hand.value.position, bone.value.tail]).toEqual([
      ["upper"],
      -1,
      null,
      [6, 0, 0],
      [7, 0, 0],
    ]);
    expect(() => hand.set({ scale: 2 })).toThrow('node "hand" has been removed');
    expect(() => arm.node("hand")).toThrow(/no node "hand"/);
  });

  test("a new node of the same name is another node", () => {
    const rig = createJuggler();
    const old = rig.node("right");
    old.remove();
    const fresh = rig.add({ name: "right", parent: "body" });
    rig.time.set(2);
    expect([fresh === old, old.index, fresh.value.position]).toEqual([false, -1, [0, 0, 0]]);
  });

  test("a bone takes its own node with it, and an interpolator outlives the one that it followed", () => {
    const keys = [{ position: [0, 0] }, { position: [4, 0] }];
    const rig = createRig({
      bones: [
        { name: "leader", vector: [1, 0], interpolator: { keys, schedule: { dur: 4 } } },
        { name: "follower", vector: [1, 0], interpolator: { keys, follows: "leader" } },
      ],
    });
    rig.bone("leader").remove();
    rig.time.set(1);
    expect([names(rig.nodes), rig.interpolator("follower").value.position]).toEqual([["follower"], [1, 0, 0]]);
  });

  test("a skin hands the vertices of a removed joint to the joint above, and still writes as a valid GLB", async () => {
    const [rig, stiff] = [createSkinnedArm(), createSkinnedArm()];
    const [first, second] = rig.node("skin").skin.joints;
    const mesh = posedMesh(rig, "skin");
    for (const own of [rig, stiff]) own.node(first).set({ rotation: 30 });
    rig.node(second).set({ rotation: 80 });
    const meshes = record(mesh);
    rig.node(second).remove();
    expectNear(meshes.at(-1).primitives[0].positions, posedMesh(stiff, "skin").value.primitives[0].positions, 1e-5);
    expect((await validateBytes((await writeRig(rig, "glb")).bytes)).issues.numErrors).toBe(0);
    expect(() => rig.node(first).remove()).toThrow(/remove "skin" first/);
  });
});

describe("mounting", () => {
  test("brings the other rig's nodes, controls and clip, is saved, and comes off again", async () => {
    const arm = createArm({ clips: [swing] });
    const holder = arm.mount(createGripper(), { parent: "hand", position: [1, 0] });
    arm.time.set(1);
    for (const rig of [arm, await reopened(arm)]) {
      expectNear([rig.node("finger").value.position, rig.node("thumb").value.position], [-0.5, 8, 0, 0.5, 8, 0]);
    }
    const grips = record(arm.control("grip"));
    holder.remove();
    expect([holder.name, arm.controls, arm.layers.value, names(arm.bones), grips.completed]).toEqual([
      "gripper",
      [],
      [],
      ["upper", "fore", "hand"],
      true,
    ]);
    expect(arm.mount(createGripper(), { parent: "fore" }).children[0].name).toBe("palm");
  });

  test("a second copy needs a prefix, and units are converted", () => {
    const arm = createArm({ unit: "m" });
    arm.mount(createGripper());
    const small = createGripper({ unit: "mm" });
    small.control("grip").set(1);
    expect(() => arm.mount(small)).toThrow('both rigs have a node named "gripper"; give the mount a prefix');
    arm.mount(small, { prefix: "b_", parent: "hand" });
    expectNear(arm.node("b_thumb").value.position, [6.001, -0.001, 0]);
    expect([arm.control("grip").value, arm.control("b_other").mimics]).toEqual([0, "b_grip"]);
  });

  test("meshes, materials and skins keep their own, on and off", () => {
    const painted = (name, color) =>
      createRig({
        nodes: [{ name, mesh: 0 }],
        meshes: [{ primitives: [{ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], material: 0 }] }],
        materials: [{ color }],
      });
    const rig = painted("red", [1, 0, 0, 1]);
    const green = rig.mount(painted("green", [0, 1, 0, 1]), { name: "first" });
    rig.mount(painted("blue", [0, 0, 1, 1]), { name: "second" });
    rig.mount(createSkinnedArm(), { name: "third", position: [0, 0, 5] });
    green.remove();
    const colorOf = (name) => rig.materials[rig.node(name).mesh.primitives[0].material].color;
    expect([colorOf("red"), colorOf("blue")]).toEqual([[1, 0, 0, 1], [0, 0, 1, 1]]); // prettier-ignore
    expect(rig.materials.some(({ color }) => color?.[1] === 1 && color[0] === 0)).toBe(false);
    const [moved, own] = [rig, createSkinnedArm()].map((one) => posedMesh(one, "skin").value.primitives[0].positions);
    expectNear(moved, own.map((value, i) => value + (i % 3 === 2 ? 5 : 0)), 1e-5); // prettier-ignore
  });

  test("a sword's tip reaches by the arm that holds it, and the sword and the trunk stay as they are", async () => {
    const rig = await loadRig(project("examples/walker.bvh"));
    rig.mount(createGripper(), { parent: "LeftHand" });
    const sword = createRig({ nodes: [{ name: "hilt" }, { name: "tip", parent: "hilt", position: [0, 0, 60] }] });
    const holder = rig.mount(sword, { parent: "RightHand" });
    const still = [holder.local$, rig.node("hilt").local$, rig.node("Head")].map(record);
    reach(rig, { node: "tip", target: [-20, 150, 80] });
    expectNear(rig.node("tip").value.position, [-20, 150, 80], 0.1);
    expect(still.map(({ length }) => length)).toEqual([1, 1, 1]);
  });

  test.each([
    ["a long skeleton", () => createRig({ bones: armBones.map((bone) => ({ ...bone, vector: [300, 0] })) }), true],
    ["a machine", createGripper, true],
    ["a skin, which needs none", createSkinnedArm, false],
  ])("the host's body stays as it is, and that of %s is its own", async (_, createGuest, hasFlesh) => {
    const [rig, guest] = [await loadRig(project("examples/walker.bvh")), createGuest()];
    const [flat, solid] = [thickBones(rig), thickBones3d(rig)];
    const own = rig.bones.flatMap(({ name }) => [flat.bone(name), flat.joint(name), solid.capsule(name)]).map(record);
    rig.mount(guest, { parent: "RightHand", position: [0, -5, 0] });
    expect(own.filter(({ length }) => length > 1)).toEqual([]);
    const { name } = guest.bones.at(-1);
    for (const body of [solid, thickBones3d(await reopened(rig))]) {
      if (hasFlesh) expect(body.bone(name).value).toEqual(thickBones3d(guest).bone(name).value);
      else expect(body.capsule(name).value).toBe(null);
    }
    expect(() => fitBody(rig)).toThrow(/no skin on its bones/);
  });
});

describe("an edit of the tree is an ordinary write", () => {
  test.each([
    [(rig) => rig.add({ name: "left" }), 'two nodes are named "left"'],
    [(rig) => rig.add({ name: "x", parent: "lefty" }), /no node "lefty"; the nearest are "left"/],
    [(rig) => rig.add({ name: "x", postion: [1, 1] }), /no field "postion"/],
    [(rig) => rig.add({ name: "x", steps: [{ type: "rotate", axis: [0, 0, 1], control: "c" }] }), /no control "c"/],
    [(rig) => rig.add("sword"), /a new node must be an object/],
    [(rig) => rig.addBone({ name: "x", parent: "left" }), /vector of bone "x"/],
    [(rig) => rig.node("body").attach("left"), 'node "body" cannot be attached to "left", which is below it'],
    [(rig) => rig.node("left").attach("left"), /to itself/],
    [(rig) => rig.node("left").attach(), /name of a node is missing/],
    [(rig) => rig.node("left").attach(createJuggler().node("right")), /another rig/],
    [(rig) => rig.node("left").attach("right", { keep: true }), /no field "keep"/],
    [(rig) => rig.bone("body/left").attach("body/left"), /would make a circle/],
    [(rig) => rig.node("body").remove(), /needs at least one node/],
    [(rig) => rig.mount({ nodes: [] }), /must be a rig/],
    [(rig) => rig.mount(rig), /give the mount a prefix/],
  ])("%s throws and changes nothing", (edit, message) => {
    const rig = createJuggler();
    const [nodes, structures] = [rig.nodes, record(rig.structure$)];
    expect(() => edit(rig)).toThrow(message);
    expect([rig.nodes, structures.length]).toEqual([nodes, 1]);
  });

  test("a failed batch undoes it: nothing emits, and only what it added completes", () => {
    const rig = createJuggler();
    const streams = [...rig.nodes, ...rig.bones, rig.structure$, rig.clip, thickBones(rig).outline$];
    const emitted = streams.map(record);
    let added;
    abandon(() => {
      added = record(rig.add({ name: "sword", parent: "right" }));
      rig.node("right").attach("left");
      rig.removeClip("lift");
      streams.forEach((stream) => stream.value);
      rig.node("left").remove();
    });
    expect(emitted.map((values) => [values.length, values.completed])).toEqual(streams.map(() => [1, undefined]));
    rig.time.set(1);
    expect([added.completed, emitted[1].at(-1).position]).toEqual([true, [2, 1, 0]]);
  });

  test("from a subscriber it is the next commit, and later writes can use its handles and names", () => {
    const rig = createJuggler();
    const structures = record(rig.structure$);
    let tips, lost;
    inSubscriber(() => {
      const given = { name: "sword", parent: "right" };
      const sword = rig.add(given);
      given.name = "changed";
      abandon(() => (lost = record(rig.add({ name: "shield" }))));
      tips = record(batch(() => rig.add({ name: "tip", parent: "sword", position: [1, 0] })).position$);
      sword.set({ position: [5, 0] });
      expect(() => rig.add({ name: "tip" })).toThrow(/two nodes/);
      rig.addClip({ ...rig.getClip("lift"), name: "again" });
      rig.clip.set("again");
      rig.time.set(1);
      expect(names(rig.nodes)).toEqual(["body", "right", "left"]);
    });
    expect([names(rig.nodes), structures.length, rig.clip.value]).toEqual([
      ["body", "right", "sword", "tip", "left"],
      2,
      "again",
    ]);
    expect([tips.completed, lost.completed]).toEqual([undefined, true]);
    expectNear(tips.at(-1), [2, 7, 0]);
  });

  test("undo brings back the same handles, with their edits, tracks, clip and layers", () => {
    const rig = createJuggler();
    const [history, right] = [createHistory(rig), rig.node("right")];
    right.set({ scale: 3 });
    rig.layers.set([{ clip: "lift", mask: ["right"], weight: 0.5, speed: 2 }]);
    right.remove();
    rig.removeClip("lift");
    rig.time.set(1);
    expect([rig.clip.value, rig.layers.value]).toEqual([null, []]);
    history.undo();
    history.undo();
    expect([rig.node("right"), right.value.position, right.value.scale]).toEqual([right, [2, 1.5, 0], [3, 3, 3]]);
    const seen = record(right);
    history.redo();
    expect([seen.completed, rig.clip.value, history.canRedo$.value]).toEqual([true, "lift", true]);
  });

  test("undo leaves a clip that was chosen after the edit playing", () => {
    const rig = createArm({ clips: [swing, { ...swing, name: "other" }] });
    const history = createHistory(rig);
    rig.node("hand").remove();
    rig.clip.set("other");
    history.undo();
    expect([rig.nodes.length, rig.clip.value]).toEqual([3, "other"]);
  });

  test("instantiate still gives the rig as it was loaded, and after dispose nothing can be added", () => {
    const rig = createJuggler();
    rig.node("left").remove();
    expect(names(rig.instantiate().nodes)).toEqual(["body", "right", "left"]);
    rig.dispose();
    expect(() => rig.add({ name: "x" })).toThrow(/after dispose/);
  });
});

describe("what follows a rig follows its tree", () => {
  test("bodies become those of a rig built so, and keep what was set on them", () => {
    const thick = { left: [{ angle: 90, length: 0.4 }] };
    const finger = { name: "finger", parent: "hand", vector: [0, 1] };
    const [arm, fresh] = [createArm(), createRig({ bones: [...armBones, finger] })];
    const [flat, solid] = [thickBones(arm), thickBones3d(arm)];
    for (const body of [flat, solid]) body.bone("fore").set(thick);
    const [outlines, meshes, revisions, capsules] = [flat.outline$, solid, solid.revision$, solid.capsule("hand")].map(
      record,
    );
    arm.add({ name: "tag", parent: "upper" });
    expect([outlines.length, meshes.length, revisions.length, solid.changedSince(revisions[0])]).toEqual([1, 1, 1, []]);
    arm.addBone(finger);
    const [freshFlat, freshSolid] = [thickBones(fresh), thickBones3d(fresh)];
    for (const body of [freshFlat, freshSolid]) body.bone("fore").set(thick);
    expect([outlines.at(-1), meshes.at(-1), capsules.at(-1)]).toEqual([
      freshFlat.outline$.value,
      freshSolid.value,
      freshSolid.capsule("hand").value,
    ]);
    expect(solid.changedSince(revisions[0])).toEqual([
      { start: 0, count: meshes.at(-1).primitives[0].positions.length / 3 },
    ]);
  });

  test("contacts begin for a bone that is added, and end when it is removed", () => {
    const arm = createArm();
    const events = record(contacts(thickBones3d(arm), { ground: -2, within: false }).events$);
    arm.addBone({ name: "cane", parent: "hand", vector: [0, -3] }).remove();
    expect(events.map(({ type, a }) => [type, a.bone])).toEqual([["begin", "cane"], ["end", "cane"]]); // prettier-ignore
  });

  test("a constraint holds on through an edit, rests while its node is gone, and returns with undo", () => {
    const arm = createRig({ bones: [{ name: "other", vector: [1, 0] }, ...armBones] });
    const history = createHistory(arm);
    const statuses = record(reach(arm, { bone: "fore", target: [3, 3] }));
    const [elbows, aiming] = [record(arm.node("fore")), aim(arm, { node: "other", target: [0, 1] })];
    arm.node("other").remove();
    expect([elbows.length, statuses.length, aiming.value]).toEqual([1, 1, null]);
    arm.node("fore").remove();
    expect([statuses.at(-1), arm.bone("upper").value.tail]).toEqual([null, [4, 0, 0]]);
    history.undo();
    expectNear(arm.bone("fore").value.tail, [3, 3, 0], 1e-6);
  });

  test("a live trajectory keeps its history, gains an added node and drops a removed one", () => {
    const [rig, scheduler] = [createJuggler(), new VirtualTimeScheduler()];
    const windows = record(liveTrajectory(rig, { scheduler }));
    rig.time.set(1);
    rig.add({ name: "sword", parent: "right", position: [1, 0] });
    rig.node("left").remove();
    rig.time.set(2);
    scheduler.flush();
    const heights = (wanted) => windows.at(-1).filter(({ name }) => name === wanted).map(({ time, y }) => [time, y]); // prettier-ignore
    expectNear([heights("right"), heights("sword")], [0, 0, 1, 1, 2, 2, 1, 2, 2, 3]);
    expect(heights("left").some(([time]) => time === 2)).toBe(false);
  });

  test("a ragdoll goes on falling as it was", async () => {
    const fall = async (edit) => {
      const rig = await loadRig(project("examples/walker.bvh"));
      const doll = await createRagdoll(rig, { scheduler: null, ground: -1e4 });
      doll.drop({ speed: 0 });
      doll.advance(0.3);
      const heads = record(rig.node("Head").position$);
      edit(rig);
      expectNear(heads.at(-1), heads[0], 0.1);
      doll.advance(0.3);
      return heads[0][1] - heads.at(-1)[1];
    };
    const [plain, edited] = [await fall(() => {}), await fall((rig) => rig.add({ name: "ring", parent: "LeftHand" }))];
    // From stillness it would fall a third as far.
    expectNear(edited / plain, 1, 0.05);
  });
});
