import { readFileSync } from "node:fs";
import fc from "fast-check";
import {
  aim,
  createHistory,
  createRig,
  derive,
  guessLimits,
  input,
  parseRig,
  reach,
  trajectory,
  writeRig,
} from "rigstream";
import { loadRig } from "rigstream/node";
import { Subject } from "rxjs";
import { Euler, Group, Object3D, Quaternion, Vector2, Vector3 } from "three";
import { describe, expect, test } from "vitest";
import { expectNear, expectSameRotation, radians, record } from "../support/checks.js";
import { data, describeWithData, project } from "../support/files.js";
import { gap } from "../support/meshes.js";
import { anyVector, createArm, scramble, seeded, swing } from "../support/rigs.js";

const limb = (extras) =>
  createRig({
    bones: [
      { name: "upper", vector: [4, 0] },
      { name: "fore", parent: "upper", vector: [3, 0], ...extras },
    ],
  });
const walker = () => loadRig(project("examples/walker.bvh"));
const tip = (rig, bone = "fore") => rig.bone(bone).value.tail;

describe("two bones", () => {
  test.each([
    [
      [0, 9],
      [3.2, 2.4, 0],
    ],
    [
      [9, -9],
      [3.2, -2.4, 0],
    ],
  ])("make a 3-4-5 triangle toward the pole %j, and stay in their plane", (pole, elbow) => {
    const rig = limb();
    expect(reach(rig, { bone: "fore", target: [5, 0], pole }).value.reached).toBe(true);
    expectNear([tip(rig, "upper"), tip(rig), rig.node("upper").value.rotation.slice(0, 2)], [elbow, [5, 0, 0], [0, 0]]);
  });

  test("reach any point in range with the elbow in the pole's half plane, and else the nearest point", () => {
    fc.assert(
      fc.property(anyVector(7), anyVector(7), fc.nat(), (target, pole, seed) => {
        const [way, side] = [new Vector3(...target), new Vector3(...pole).projectOnPlane(new Vector3(...target))];
        fc.pre(way.length() > 0.1 && side.length() > 0.1);
        const rig = createRig({
          nodes: [{ name: "base", position: [0, 0, 0], scale: 2 }],
          up: "z",
          bones: [
            { name: "upper", parent: "base", vector: [0, 0, 2] },
            { name: "fore", parent: "upper", vector: [0, 0, 1.5] },
          ],
        });
        scramble(rig, seeded(seed), seed % 3 && 120);
        const { reached, distance } = reach(rig, { bone: "fore", target, pole }).value;
        const nearest = way.clone().clampLength(1, 7);
        expectNear([tip(rig), distance], [nearest, nearest.distanceTo(way)], 1e-5);
        expect(reached).toBe(nearest.distanceTo(way) < 7e-4);
        if (reached)
          expectNear(
            new Vector3(...tip(rig, "upper"))
              .projectOnPlane(way)
              .reflect(side.normalize())
              .projectOnPlane(side)
              .length(),
            0,
            1e-5,
          );
        if (reached) expect(new Vector3(...tip(rig, "upper")).dot(side)).toBeGreaterThan(-1e-6);
      }),
    );
  });

  test("bend only the way a hinge allows, and stop at its limit", () => {
    const rig = limb({ limit: { min: -90, max: 0 } });
    const target = input([5, 0]);
    const status = reach(rig, { bone: "fore", target });
    expectNear(tip(rig, "upper"), [3.2, 2.4, 0]);
    target.set([2, 0]);
    expectNear([tip(rig), status.value.distance], [[5, 0, 0], 3], 1e-4);
    expect(status.value.reached).toBe(false);
  });
});

describe("a constraint", () => {
  test("is solved within the commit that moved its target or its rig, and only then", () => {
    const [rig, other] = [createArm({ clips: [swing] }), limb()];
    const status = reach(rig, { node: "hand", target: other.node("fore") });
    const gaps = record(derive([rig.node("hand"), other.node("fore")], (a, b) => gap(a.position, b.position) < 1e-6));
    const wrists = record(rig.node("hand"));
    other.node("upper").set({ rotation: 60 });
    expect(wrists).toHaveLength(2);
    rig.time.set(0.7);
    expect(gaps).toEqual([true]);
    const { solves } = status.work;
    other.node("fore").set({ rotation: 30 });
    rig.bone("hand").set({ length: 2 });
    expect(status.work.solves).toBe(solves);
  });

  test("waits for a feed, survives its bad values and its end, blends by weight, and lets go", () => {
    const rig = limb();
    const [target, weight, errors] = [new Subject(), input(1), record(rig.errors$)];
    const constraint = reach(rig, { bone: "fore", target, weight });
    const statuses = record(constraint);
    target.next([0, 7]);
    target.next([NaN, 0]);
    target.complete();
    weight.set(0.5);
    weight.set(7);
    expectNear(tip(rig), [7 * Math.SQRT1_2, 7 * Math.SQRT1_2, 0], 1e-6);
    expect(errors.map(({ message }) => message)).toEqual([
      expect.stringMatching(/^the target must be/),
      "the weight must be from 0 to 1, not 7",
    ]);
    constraint.dispose();
    expectNear(tip(rig), [7, 0, 0]);
    expect([statuses.map((status) => status?.reached ?? null), statuses.completed]).toEqual([[null, true], true]);
  });

  test("that is kept is one edit; one made in a failed batch never acts; one made in a subscriber does", () => {
    const rig = limb();
    const history = createHistory(rig);
    const target = input([5, 0]);
    const constraint = reach(rig, { bone: "fore", target });
    target.set([0, 5]);
    expect(history.canUndo$.value).toBe(false);
    constraint.keep();
    target.set([1, 1]);
    expectNear(tip(rig), [0, 5, 0]);
    history.undo();
    expect(() => rig.batch(() => (reach(rig, { bone: "fore", target }), rig.node("nobody")))).toThrow();
    target.set([3, 3]);
    expectNear(tip(rig), [7, 0, 0]);
    rig.time.subscribe(() => rig.batch(() => reach(rig, { bone: "fore", target })));
    expectNear(tip(rig), [3, 3, 0]);
  });

  test("that chases its own end is reported, not a hang", () => {
    const rig = limb();
    const errors = record(rig.errors$);
    reach(rig, { bone: "fore", target: derive([rig.bone("fore")], ({ tail: [x, y] }) => [-y, x]) });
    expect(errors[0].message).toMatch(/did not settle/);
  });

  test("plants a foot in trajectories and in written files", async () => {
    const rig = await walker();
    const target = [9, 25, 5];
    reach(rig, { node: "LeftFoot", target });
    for (const { x, y, z } of trajectory(rig, { nodes: ["LeftFoot"], from: 0, to: 0.2 }))
      expectNear([x, y, z], target, 1e-4);
    for (const format of ["glb", "bvh", "rig.json"])
      expectNear((await parseRig((await writeRig(rig, format)).bytes)).node("LeftFoot").value.position, target, 1e-2);
  });

  test.each([
    [{ target: [0, 0] }, "say what is to reach"],
    [{ node: "upper", target: [0, 0] }, 'no joint moves node "upper"'],
    [{ node: "fore", from: "hand", target: [0, 0] }, 'node "hand" is not above "fore"'],
    [{ bone: "hand", target: [0, 0], pole: [1, 1] }, "a pole needs two joints of a skeleton, but this chain has 3"],
    [{ bone: "hand" }, "the target is missing; it must be 2 or 3 finite numbers"],
  ])("%j is refused", (options, message) => expect(() => reach(createArm(), options)).toThrow(message));
});

describe("three.js values", () => {
  const objectAt = (point) => new Object3D().translateX(point.x).translateY(point.y).translateZ(point.z);

  test.each([
    ["Vector3", (point) => point],
    ["Vector3 as a position", (point) => ({ position: point })],
    ["Object3D", objectAt],
  ])("a %s is a target, a pole, and something to aim at", (_, wrap) => {
    const [reaching, aiming] = [limb(), limb()];
    reach(reaching, { bone: "fore", target: wrap(new Vector3(0, 5, 0)), pole: wrap(new Vector3(0, 0, 9)) });
    aim(aiming, { node: "upper", target: wrap(new Vector3(0, 6, 8)) });
    expectNear([tip(reaching, "upper"), tip(reaching)].flat(), [0, 3.2, 2.4, 0, 5, 0], 1e-6);
    expectNear(tip(aiming), [0, 4.2, 5.6], 1e-3);
  });

  test("a Vector2 lies in the plane of a flat rig", () => {
    const rig = limb();
    reach(rig, { bone: "fore", target: new Vector2(3, 4) });
    expectNear(tip(rig), [3, 4, 0]);
  });

  test("a vector that is moved in place is followed when it is emitted again", () => {
    const [rig, point, target] = [limb(), new Vector3(5, 0, 0), new Subject()];
    reach(rig, { bone: "fore", target });
    target.next(point);
    point.set(0, 6, 0);
    expectNear(tip(rig), [5, 0, 0]);
    target.next(point);
    expectNear(tip(rig), [0, 6, 0]);
  });

  test("a Quaternion is a target's rotation", () => {
    const [rig, rotation] = [createArm(), new Quaternion().setFromEuler(new Euler(0.3, 0.2, 0.1))];
    reach(rig, { node: "hand", target: { position: new Vector3(3, 4, 0), rotation }, orient: true });
    expectSameRotation(rig.node("hand").value.rotation, rotation.toArray(), 1e-6);
  });

  test("an object under a moved, turned and scaled parent counts where it is in the world, before any drawing", () => {
    const [rig, target, parent] = [createArm(), objectAt(new Vector3(2, 0, 0)), new Group()];
    parent.add(target).translateX(3).rotateZ(radians(90)).scale.setScalar(2);
    target.rotateX(0.5);
    reach(rig, { node: "hand", target, orient: true });
    const { position, rotation } = rig.node("hand").value;
    expectNear(position, [3, 4, 0], 1e-6);
    expectSameRotation(rotation, target.getWorldQuaternion(new Quaternion()).toArray(), 1e-6);
  });

  test.each([
    [new Vector3(1, NaN, 0), "the target must be 2 or 3 finite numbers"],
    [{ x: 1 }, "the target must be 2 or 3 finite numbers"],
    [objectAt(new Vector3(NaN, 0, 0)), "the target's world matrix must be 16 finite numbers"],
    [new Vector3(1, 2, 0), "the target's rotation is missing"],
    [{ position: [1, 2], rotation: new Euler(1, 0, 0) }, "the target's rotation must be 4 finite numbers"],
  ])("bad target %# is refused", (target, message) => {
    expect(() => reach(createArm(), { node: "hand", target, orient: true })).toThrow(message);
  });
});

describe("longer chains", () => {
  test("fold a straight chain onto a target on its own line, in its plane", () => {
    const rig = createArm();
    expect(reach(rig, { bone: "hand", target: [4, 0] }).value.reached).toBe(true);
    expectNear(
      [tip(rig, "hand"), rig.nodes.map(({ value }) => value.rotation.slice(0, 2))],
      [
        [4, 0, 0],
        [0, 0, 0, 0, 0, 0],
      ],
      1e-4,
    );
  });

  test("move only the limb, within its limits, to where the limb can be", async () => {
    const [rig, model] = await Promise.all([walker(), walker()]);
    for (const own of [rig, model])
      for (const [name, limit] of Object.entries(guessLimits(own))) own.node(name).limit.set(limit);
    const target = input([0, 0, 0]);
    const status = reach(rig, { node: "LeftHand_End", target });
    const [random, shoulder] = [seeded(4), rig.node("LeftArm").value.position];
    let reached = 0;
    for (let round = 0; round < 100; round++) {
      for (const name of ["LeftArm", "LeftForeArm", "LeftHand"])
        model.node(name).set({ rotation: [0, 0, 0, 0].map(() => random() - 0.5) });
      target.set(model.node("LeftHand_End").value.position);
      expectNear(gap(rig.node("LeftHand_End").value.position, target.value), status.value.distance, 1e-6);
      reached += status.value.reached;
    }
    expect(reached).toBeGreaterThanOrEqual(95);
    expect(rig.node("LeftArm").value.position).toEqual(shoulder);
  });

  test("turn a hand to the target's rotation too", async () => {
    const rig = await walker();
    const target = { position: [25, 120, 5], rotation: [0, Math.SQRT1_2, 0, Math.SQRT1_2] };
    expect(reach(rig, { node: "LeftHand", target, orient: true }).value.reached).toBe(true);
    expectNear(rig.node("LeftHand").value.position, target.position, 1e-3);
    expectSameRotation(rig.node("LeftHand").value.rotation, target.rotation, 1e-5);
  });

  test("work slides, and a joint that a mimic doubles", () => {
    const step = (type, axis, control) => [{ type, axis, control }];
    const rig = createRig({
      controls: [
        { name: "out", min: 0, max: 2 },
        { name: "turn", unit: "deg", min: 0, max: 80 },
        { name: "again", mimic: { control: "turn" } },
      ],
      nodes: [
        { name: "rail", steps: step("translate", [0, 0, 1], "out") },
        { name: "arm", parent: "rail", steps: step("rotate", [0, 0, 1], "turn") },
        { name: "wrist", parent: "arm", position: [1, 0, 0], steps: step("rotate", [0, 0, 1], "again") },
      ],
    });
    reach(rig, { node: "wrist", offset: [1, 0, 0], target: [0, Math.sqrt(3), 1.5] });
    expectNear(
      rig.controls.map(({ value }) => value),
      [1.5, 60, 60],
      1e-4,
    );
  });
});

describe("aiming", () => {
  const pointing = (rig, node, axis) =>
    new Vector3(...rig.node(node).toWorld(axis)).sub(new Vector3(...rig.node(node).value.position)).normalize();

  test("a head follows a point as the body walks, up to its limit", async () => {
    const rig = await walker();
    const target = input([300, 160, 300]);
    const status = aim(rig, { node: "Head", target });
    for (const time of [0, 2, 6]) {
      rig.time.set(time);
      expectNear(
        pointing(rig, "Head", [0, 0, 1]),
        new Vector3(...target.value).sub(new Vector3(...rig.node("Head").value.position)).normalize(),
        1e-5,
      );
    }
    rig.clip.set(null);
    rig.node("Head").limit.set({ axis: [0, 1, 0], min: -60, max: 60 });
    target.set(rig.node("Neck").toWorld([100, 8, 1]));
    expect(status.value.reached).toBe(false);
    expectNear(status.value.angle, 30, 1e-3);
  });

  test("a dish follows a moving target within its gimbal, and an array turns as far toward the sun as one axis lets it", async () => {
    const rig = await loadRig(project("examples/satellite.mdl"));
    const target = input([0, 0, -1e6]);
    const status = aim(rig, { node: "Dish", axis: [1, 0, 0], target });
    for (const [off, around] of [
      [20, 90],
      [50, 170],
      [50, -170],
      [69, 0],
      [100, 45],
    ]) {
      target.set(
        [
          Math.sin(radians(off)) * Math.cos(radians(around)),
          Math.sin(radians(off)) * Math.sin(radians(around)),
          -Math.cos(radians(off)),
        ].map((part) => 1e6 * part),
      );
      expectNear(
        [Math.abs(rig.control("Elevation").value), status.value.angle],
        [Math.min(off, 70), Math.max(0, off - 70)],
        0.01,
      );
      expectNear(
        pointing(rig, "Dish", [1, 0, 0]).angleTo(new Vector3(...target.value)),
        radians(status.value.angle),
        1e-4,
      );
    }
    const sun = aim(rig, { node: "Wing", target: [1e9, -1e9, 0] });
    expectNear([rig.control("Turn").value, sun.value.angle], [90, 45], 0.01);
  });

  test("an articulation's pointing vector is the default axis", () => {
    const rig = createRig({
      controls: [{ name: "pan", unit: "rad" }],
      nodes: [
        { name: "camera", pointingVector: [0, 1, 0], steps: [{ type: "rotate", axis: [0, 0, 1], control: "pan" }] },
      ],
    });
    aim(rig, { node: "camera", target: [0, -5, 0] });
    expectNear(Math.abs(rig.control("pan").value), Math.PI, 1e-5);
  });
});

describeWithData("real files", () => {
  test.each([
    ["ur_description/urdf/ur5_robot.urdf", "tool0", false, 1000],
    ["panda_description/urdf/panda.urdf", "panda_hand", false, 1000],
    ["ur_description/urdf/ur5_robot.urdf", "tool0", true, 200],
    ["panda_description/urdf/panda.urdf", "panda_hand", true, 200],
  ])("%s takes %s to seeded targets, to 1 mm and within limits (orient: %s)", async (file, node, orient, count) => {
    const text = readFileSync(data(`urdf/example-robot-data/robots/${file}`));
    const [rig, model] = await Promise.all([parseRig(text), parseRig(text)]);
    const status = reach(rig, { node, target: model.node(node), orient });
    const random = seeded(9);
    let reached = 0;
    for (let round = 0; round < count; round++) {
      model.batch(() =>
        model.controls.forEach(
          (control) => control.mimics ?? control.set(control.min + random() * (control.max - control.min)),
        ),
      );
      const miss = gap(rig.node(node).value.position, model.node(node).value.position);
      expectNear(miss, status.value.distance);
      expect(
        rig.controls.every(({ value, min, max, clamped$ }) => value >= min && value <= max && !clamped$.value),
      ).toBe(true);
      reached += miss < 1e-3 && status.value.angle < 0.1;
    }
    expect(reached / count).toBeGreaterThanOrEqual(0.99);
  });

  test("a VirChor leg reaches without coming apart", async () => {
    const rig = await loadRig(data("virchor/leg.xml"));
    expect(reach(rig, { node: "Leg", offset: [0, 3, 0], target: [3, -4, 0] }).value.reached).toBe(true);
    expectNear(rig.bone("shin").value.head, rig.bone("Leg").value.tail);
  });
});
