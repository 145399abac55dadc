import { glMatrix } from "gl-matrix";
import { createRig, RigError, thickBones } from "rigstream";
import { describe, expect, test } from "vitest";
import { aboutZ, expectNear, expectSameRotation, radians, record } from "../support/checks.js";
import { createArm, swing } from "../support/rigs.js";

const fork = () =>
  createRig({
    nodes: [
      { name: "knee", parent: "hip", position: [0, -4, 0] },
      { name: "foot", parent: "knee", position: [0, -3, 4] },
      { name: "hip", position: [0, 10, 0] },
      { name: "spine", parent: "hip", position: [0, 2, 0] },
    ],
  });

describe("local and world", () => {
  test("15° and −90° make −75°", () => {
    const rig = createRig({
      bones: [
        { name: "A", vector: [3, 0], rotation: 15, position: [1, 1] },
        { name: "B", parent: "A", vector: [2, 0], rotation: -90 },
      ],
    });
    const b = rig.node("B");
    const head = [1 + 3 * Math.cos(radians(15)), 1 + 3 * Math.sin(radians(15)), 0];
    expectNear(b.local$.value.position, [3, 0, 0]);
    expectNear([b.value.position, b.value.rotation], [head, aboutZ(-75)]);
    expectNear(b.toWorld([2, 0]), [head[0] + 2 * Math.cos(radians(75)), head[1] - 2 * Math.sin(radians(75)), 0]);
    expect(rig.dimensions).toBe(2);
    expect(glMatrix.ARRAY_TYPE).toBe(Float32Array);
  });

  test("a sheared world keeps its exact matrix, and gives the nearest rotation", () => {
    const rig = createRig({
      nodes: [
        { name: "a", scale: [2, 1, 1] },
        { name: "b", parent: "a", rotation: 45 },
      ],
    });
    const { matrix, rotation, scale } = rig.node("b").value;
    const h = Math.SQRT1_2;
    expectNear(matrix.slice(0, 6), [2 * h, h, 0, 0, -2 * h, h]);
    // A stretch times a rotation is already a polar decomposition, so the nearest rotation is that one.
    expectSameRotation(rotation, aboutZ(45));
    expectNear(scale, [1.5, 1.5, 1]);
  });

  test("under a zero scale, rotation is the product of those above, and no point converts into the frame", () => {
    const rig = createRig({
      nodes: [
        { name: "a", scale: [0, 1, 1], rotation: 30 },
        { name: "b", parent: "a", rotation: 40 },
      ],
    });
    const worlds = record(rig.node("b"));
    expectNear(worlds[0].rotation, aboutZ(70));
    rig.node("a").set({ scale: 0 });
    rig.node("b").set({ rotation: 50 });
    expectNear([worlds[2].rotation, worlds[2].scale], [aboutZ(80), [0, 0, 0]]);
    expect(() => rig.node("b").toLocal([0, 0, 0])).toThrow(/"b" is flattened by a zero scale/);
  });

  test("worldMatrices is one reused array, in the order of nodes", () => {
    const rig = fork();
    const matrices = rig.worldMatrices();
    rig.node("hip").set({ position: [1, 0, 0] });
    expect(rig.worldMatrices()).toBe(matrices);
    expect(rig.nodes.map(({ name }) => name)).toEqual(["hip", "knee", "foot", "spine"]);
    expect([...matrices]).toEqual(
      [
        [1, 0, 0],
        [1, -4, 0],
        [1, -7, 4],
        [1, 2, 0],
      ].flatMap((at) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, ...at, 1]),
    );
  });

  test("set holds only its own parts over a clip, until release", () => {
    const arm = createArm({ clips: [swing] });
    const tail = () => arm.bone("upper").value.tail;
    arm.node("upper").set({ position: [1, 0] });
    arm.time.set(1);
    expectNear(tail(), [1, 4, 0]);
    arm.node("upper").set({ rotation: -90 });
    arm.time.set(2);
    expectNear(tail(), [1, -4, 0]);
    arm.node("upper").release();
    expectNear(tail(), [-4, 0, 0]);
  });

  test("a transformation lies under the clip, and is the rest pose", () => {
    const arm = createArm({ clips: [swing] });
    arm.transformation("upper").set({ rotation: -90 });
    expectNear(arm.bone("upper").value.tail, [4, 0, 0]);
    arm.clip.set(null);
    expectNear(arm.bone("upper").value.tail, [0, -4, 0]);
    expectNear(arm.transformation("upper").value.rotation, aboutZ(-90));
  });

  test("one node's emitted transform can be set on another", () => {
    const [a, b] = [createArm(), createArm()];
    a.node("fore").local$.subscribe(b.node("fore"));
    a.node("fore").set({ rotation: 25, scale: 2 });
    expect(b.bone("hand").value).toEqual(a.bone("hand").value);
  });

  test("a chain 100,000 deep updates, with a body, without overflowing the stack", () => {
    const bones = Array.from({ length: 100_000 }, (_, i) => ({
      name: `b${i}`,
      parent: i ? `b${i - 1}` : null,
      vector: [1, 0],
    }));
    const tips = record(createRig({ bones }).bone("b99999"));
    const rig = createRig({ bones: bones.toReversed() });
    const ends = record(rig.node("b99999"));
    rig.node("b0").set({ rotation: 90 });
    expect(tips[0].tail).toEqual([100_000, 0, 0]);
    expectNear(
      ends.map(({ position }) => position),
      [
        [99_999, 0, 0],
        [0, 99_999, 0],
      ],
      1e-6,
    );
    expect(thickBones(createRig({ bones: bones.slice(0, 20_000) })).outline$.value[0].bones).toHaveLength(20_000);
  });
});

describe("bones", () => {
  test("each parent and child make one, and a parent's name will do where it has one child", () => {
    const rig = fork();
    expect(rig.bones.map(({ name }) => name)).toEqual(["hip/knee", "knee/foot", "hip/spine"]);
    expect(rig.bone("knee")).toBe(rig.bone("knee/foot"));
    expect(rig.bone("knee").value).toEqual({ head: [0, 6, 0], tail: [0, 3, 4], length: 5, direction: [0, -0.6, 0.8] });
    expect(() => rig.bone("hip")).toThrow('2 bones start at "hip"; choose one of "hip/knee", "hip/spine"');
  });

  test("a new length moves the child joint, and release restores it", () => {
    const [rig, arm] = [fork(), createArm()];
    const hands = record(arm.node("hand"));
    rig.node("foot").set({ position: [9, 9, 9] });
    rig.bone("knee").set({ length: 10 });
    arm.bone("upper").set({ length: 1 });
    expectNear(rig.node("foot").value.position, [0, 0, 8]);
    expectNear(arm.bone("upper").value.tail, [1, 0, 0]);
    arm.bone("upper").release();
    expect(hands.map(({ position }) => position[0])).toEqual([6, 3, 6]);
  });

  test("a bone shrunk to nothing keeps its direction, and grows back along it", () => {
    const bone = fork().bone("knee");
    bone.set({ length: 0 });
    expect(bone.value).toMatchObject({ length: 0, direction: [0, -0.6, 0.8] });
    bone.set({ length: 5 });
    expectNear(bone.value.tail, [0, 3, 4]);
    expect(() => bone.set({ length: -1 })).toThrow(/0 or more/);
  });

  test("a bone that never had a length cannot be given one", () => {
    const rig = createRig({ bones: [{ name: "dot", vector: [0, 0] }] });
    expect(() => rig.bone("dot").set({ length: 1 })).toThrow(/no direction to grow in/);
  });

  test("a short-form bone may hang from a node", () => {
    const rig = createRig({
      nodes: [{ name: "base", position: [0, 0, 5] }],
      bones: [{ name: "mast", parent: "base", vector: [0, 1] }],
    });
    expect(rig.bone("mast").value.tail).toEqual([0, 1, 5]);
    expect(rig.node("base").children).toEqual([rig.node("mast")]);
  });
});

describe("names and bad descriptions", () => {
  test("an unknown name throws, with the nearest", () => {
    const rig = fork();
    expect(() => rig.node("Knee")).toThrow(/no node "Knee"; the nearest are "knee"/);
    expect(() => rig.node("spien")).toThrow(/nearest are "spine"/);
    expect(() => rig.bone("constructor")).toThrow(RigError);
    expect(() => rig.interpolator("x")).toThrow(/this rig has no interpolators/);
    expect(rig.node("#1").name).toBe("foot");
  });

  const track = (fields) => ({
    nodes: [{ name: "a" }],
    clips: [{ name: "c", tracks: [{ ...swing.tracks[0], node: "a", ...fields }] }],
  });
  test.each([
    [{}, "at least one node or bone"],
    [{ bone: [] }, 'no field "bone"'],
    [{ nodes: [{ name: "a" }, { name: "a" }] }, 'two nodes are named "a"'],
    [{ nodes: [{ name: "a", parent: "b" }] }, 'the parent "b" of node "a" does not exist'],
    [
      {
        nodes: [
          { name: "x", parent: "a" },
          { name: "a", parent: "b" },
          { name: "b", parent: "a" },
        ],
      },
      'circular: "a" → "b" → "a"',
    ],
    [{ bones: [{ name: "a" }] }, 'the vector of bone "a" is missing; it must be 2 or 3 finite numbers'],
    [{ bones: [null] }, "the name of bones[0] is missing"],
    [{ nodes: [{ name: "a", interpolator: { keys: [{}] } }] }, "has 1 key, but needs two or more"],
    [{ nodes: [{ name: "a", interpolator: { keys: [{}, {}], schedule: { end: 3 } } }] }, "a key from 1 to 2, not 3"],
    [track({ times: [0, 2, 1] }), "go back from 2 to 1"],
    [track({ values: [0, 90] }), "has 3 times but 2 values"],
    [track({ values: new Float64Array(12) }), "zero quaternion"],
    [track({ node: "b" }), 'no node "b"'],
  ])("%j is refused", (description, message) => {
    expect(() => createRig(description)).toThrow(RigError);
    expect(() => createRig(description)).toThrow(message);
  });
});
