import fc from "fast-check";
import { aim, batch, createRig, derive, input, reach } from "rigstream";
import { BehaviorSubject } from "rxjs";
import { MathUtils, Quaternion, Vector3 } from "three";
import { expect, test } from "vitest";
import { expectNear, record } from "../support/checks.js";
import { combineLatestTree } from "../support/combine-latest-tree.js";
import { expectedLocal } from "../support/expected-locals.js";
import { anyNumber, anyRotation, anyVector } from "../support/rigs.js";

const CLIPS = ["walk", "wave"];
const some = (fields) => fc.record(fields, { requiredKeys: [] });
const pair = (arbitrary) => fc.tuple(arbitrary, arbitrary);
const anyAxis = anyVector(1).filter((axis) => Math.hypot(...axis) > 0.1);
// Halfway between opposite rotations there is no one right answer, so each is moved a little off the round numbers.
const anyTurn = fc
  .tuple(anyRotation, fc.nat(999))
  .map(([turn, nudge]) =>
    new Quaternion(...turn.map((own, i) => own + Math.sin(nudge + i) / 50)).normalize().toArray(),
  );
const anyEdit = some({ position: anyVector(3), rotation: anyTurn, scale: anyVector(1.5) });
const anyKeys = some({ rotation: pair(anyTurn), position: pair(anyVector(3)) });
const anyLimit = fc
  .record({ axis: anyAxis, range: pair(anyNumber(170)), swing: fc.constantFrom(0, 25, 100, 180) })
  .map(({ range, ...limit }) => ({ ...limit, min: Math.min(...range), max: Math.max(...range) }));
const anyJoint = fc.record({
  axis: anyAxis.map((axis) => axis.map((own) => own / 30)),
  slides: fc.boolean(),
  turns: fc.boolean(),
  curve: fc.option(pair(anyNumber(90)), { freq: 2 }),
});
const anyNode = fc.record({
  parent: fc.nat(),
  rest: anyEdit,
  keys: some({ walk: anyKeys, wave: anyKeys }),
  limit: fc.oneof(fc.constant(null), fc.constant(null), anyLimit),
  joint: fc.oneof(fc.constant(null), fc.constant(null), anyJoint),
  watched: fc.boolean(),
});
const anyLayer = fc
  .tuple(
    fc.oneof(
      fc.record({ clip: fc.constantFrom(...CLIPS, null), begin: anyNumber(0.5) }),
      fc.record({ pose: fc.record({ node: fc.nat(), edit: anyEdit }) }),
    ),
    fc.record({ weight: fc.constantFrom(0, 0.3, 0.5, 1), additive: fc.boolean() }),
    some({ mask: fc.nat(), fadeIn: fc.constant(0.8) }),
  )
  .map((parts) => Object.assign({}, ...parts));
const anyWrite = fc.oneof(
  fc.record({ type: fc.constantFrom("set", "rest", "release", "read"), node: fc.nat(), edit: anyEdit }),
  fc.record({ type: fc.constant("time"), time: anyNumber(1.2) }),
  fc.record({ type: fc.constant("time"), time: anyNumber(1).map(Math.abs) }),
  fc.record({ type: fc.constant("clip"), clip: fc.constantFrom(...CLIPS, null) }),
  fc.record({ type: fc.constant("layers"), layers: fc.array(anyLayer, { maxLength: 3 }) }),
  fc.record({ type: fc.constant("limit"), node: fc.nat(), limit: fc.option(anyLimit, { freq: 3 }) }),
  fc.record({ type: fc.constant("control"), node: fc.nat(), value: fc.option(anyNumber(90), { freq: 3 }) }),
  fc.record({ type: fc.constant("pull"), weight: fc.constantFrom(0, 0.4, 1) }),
  fc.record({ type: fc.constant("matrices") }),
);
const anyCommit = fc.record({
  writes: fc.array(anyWrite, { minLength: 1, maxLength: 4 }),
  fails: fc.nat(4).map((n) => n === 0),
});

/** The oracle's matrices cannot shear, so a node that a control turns keeps an even scale. */
const fitted = (edit, { joint }) =>
  joint?.turns && edit.scale ? { ...edit, scale: edit.scale.map(() => edit.scale[0]) } : edit;

/** Two constraints whose answers are known carry the random nodes: a carriage on a rail, and a turret on that. */
const railTarget = (time) => 4 * time;
const turretTarget = (time) => 50 * time;

function build({ nodes, weight: pull }) {
  const jointed = nodes.flatMap(({ joint }, i) => (joint ? [{ ...joint, control: `c${i}` }] : []));
  const stepsOf = ({ axis, slides, turns }, control) =>
    [slides && "translate", turns && "rotate"].filter(Boolean).map((type) => ({ type, axis, control }));
  const rig = createRig({
    nodes: [
      { name: "carriage", steps: [{ type: "translate", axis: [1, 0, 0], control: "rail" }] },
      { name: "turret", position: [0, 0, 1], limit: { min: -45, max: 45 } },
      ...nodes.map(({ parent, rest, limit, joint }, i) => ({
        name: `n${i}`,
        parent: parent === null ? ["carriage", "turret"][i % 2] : `n${parent}`,
        ...rest,
        limit: limit ?? undefined,
        // A step of nothing ties a control that moves nothing else to its node, for the layers' masks.
        steps: joint ? [...stepsOf(joint, `c${i}`), { type: "translate", axis: [0, 0], control: `c${i}` }] : [],
      })),
    ],
    controls: [
      { name: "rail", min: -3, max: 3 },
      ...jointed.map(({ control }) => ({ name: control, min: -60, max: 60 })),
    ],
    clips: CLIPS.map((name) => ({
      name,
      times: [0, 1],
      tracks: nodes.flatMap(({ keys }, i) =>
        Object.entries(keys[name] ?? {}).map(([property, values]) => ({ node: `n${i}`, property, values })),
      ),
      curves: jointed.flatMap(({ control, curve }) => (name === "walk" && curve ? [{ control, values: curve }] : [])),
    })),
  });
  const weight = input(pull);
  const toward = (degrees) => [Math.cos(MathUtils.degToRad(degrees)), Math.sin(MathUtils.degToRad(degrees)), 1];
  reach(rig, { node: "carriage", target: derive([rig.time], (time) => [railTarget(time), 0, 0]), weight });
  aim(rig, {
    node: "turret",
    axis: [1, 0, 0],
    target: derive([rig.time], (time) => toward(turretTarget(time))),
    weight,
  });
  return { rig, weight };
}

function expectedLocalOf(state, name) {
  const { time, weight } = state;
  const still = { position: [0, 0, 1], rotation: [0, 0, 0, 1], scale: [1, 1, 1] };
  if (name === "carriage") return { ...still, position: [weight * MathUtils.clamp(railTarget(time), -3, 3), 0, 0] };
  if (name !== "turret") return expectedLocal(state, Number(name.slice(1)));
  const half = MathUtils.degToRad(weight * MathUtils.clamp(turretTarget(time), -45, 45)) / 2;
  return { ...still, rotation: [0, 0, Math.sin(half), Math.cos(half)] };
}

function perform(write, { rig, weight }, state) {
  const { length } = state.nodes;
  const i = write.node % length;
  const [own, name] = [state.nodes[i], `n${i}`];
  const edit = write.edit && fitted(write.edit, own);
  const actions = {
    set: () => (rig.node(name).set(edit), (own.held = { ...own.held, ...edit })),
    rest: () => (rig.transformation(name).set(edit), Object.assign(own.rest, edit)),
    release: () => (rig.node(name).release(), delete own.held),
    time: () => rig.time.set((state.time = write.time)),
    clip: () => rig.clip.set((state.clip = write.clip)),
    limit: () => rig.node(name).limit.set((own.limit = write.limit)),
    pull: () => weight.set((state.weight = write.weight)),
    control() {
      if (!own.joint) return;
      own.value = write.value;
      if (write.value === null) rig.control(`c${i}`).release();
      else rig.control(`c${i}`).set(write.value);
    },
    layers() {
      state.layers = write.layers.map(({ mask, pose, ...layer }) => ({
        ...layer,
        mask: mask && mask % length,
        pose: pose && { node: pose.node % length, edit: pose.edit },
      }));
      rig.layers.set(
        state.layers.map(({ mask, pose, fadeIn, ...layer }) => ({
          ...layer,
          mask: mask === undefined ? mask : [`n${mask}`],
          fadeIn: fadeIn && [0, fadeIn],
          pose: pose && { nodes: [{ name: `n${pose.node}`, ...pose.edit }] },
        })),
      );
    },
    read: () => rig.node(name).value,
    matrices: () => rig.worldMatrices(),
  };
  actions[write.type]();
}

test("with any clips, layers, controls, edits, constraints and limits, worlds equal the literal combineLatest tree's, and no stream emits twice or without a change", () => {
  const property = (given, commits, isWarm) => {
    const nodes = given.map((node, i) => ({
      ...node,
      parent: node.parent % (i + 1) === i ? null : node.parent % (i + 1),
      rest: fitted(node.rest, node),
    }));
    let state = structuredClone({ time: 0, clip: "walk", layers: [], weight: isWarm ? 0 : 1, nodes });
    const built = build(state);
    const { rig } = built;
    // A rig that has played for a while goes over to the kernel.
    for (let frame = isWarm ? 70 : -1; frame >= 0; frame--) (rig.time.set(frame / 100), rig.worldMatrices());
    const locals = rig.nodes.map(({ name }) => new BehaviorSubject(expectedLocalOf(state, name)));
    const oracle = combineLatestTree(rig, ({ index }) => locals[index]).map(record);
    const watched = rig.nodes.filter(({ name }) => nodes[name.slice(1)]?.watched);
    const streams = [
      ...watched.flatMap((node) => [node.world$, node.local$, node.position$]),
      ...rig.bones.filter((bone) => watched.includes(bone.node)),
    ];
    const emitted = streams.map(record);

    for (const [round, { writes, fails }] of commits.entries()) {
      const counts = emitted.map((values) => values.length);
      const draft = structuredClone(state);
      const commit = () =>
        batch(() => {
          for (const write of writes) perform(write, built, draft);
          if (fails) throw new Error("abandoned");
          state = draft;
        });
      if (fails) expect(commit).toThrow("abandoned");
      else commit();
      rig.nodes.forEach(({ name, index }) => locals[index].next(expectedLocalOf(state, name)));

      emitted.forEach((values, i) => {
        expect(values.length - counts[i]).toBeLessThanOrEqual(fails ? 0 : 1);
        if (values.length > counts[i]) expect(JSON.stringify(values.at(-1))).not.toBe(JSON.stringify(values.at(-2)));
        expect(values.at(-1)).toBe(streams[i].value);
      });
      // The unwatched are read only now and then, so that they also stay stale over several commits.
      const checked = round % 3 === 2 ? rig.nodes : watched;
      for (const node of checked) {
        expectNear(node.position$.value, oracle[node.index].at(-1).slice(12, 15), 1e-3);
        expectNear(node.value.matrix, oracle[node.index].at(-1), 1e-3);
      }
      for (const { value, node, name } of rig.bones.filter((bone) => checked.includes(bone.node))) {
        const ends = [node, rig.node(name.split("/")[1])].map(({ index }) => oracle[index].at(-1).slice(12, 15));
        expectNear([value.head, value.tail], ends, 1e-3);
      }
    }
    expectNear(
      rig.worldMatrices(),
      oracle.map((matrices) => matrices.at(-1)),
      1e-3,
    );
  };
  fc.assert(
    fc.property(
      fc.array(anyNode, { minLength: 1, maxLength: 9 }),
      fc.array(anyCommit, { maxLength: 12 }),
      fc.boolean(),
      property,
    ),
    { numRuns: 3 * fc.readConfigureGlobal().numRuns },
  );
});

test("a world's rotation and scale rebuild its matrix wherever nothing is sheared", () => {
  const nonZero = anyNumber(2).filter((value) => Math.abs(value) > 0.1);
  const property = (outer, inner, even, uneven, point) => {
    const { nodes } = createRig({
      nodes: [
        { name: "a", rotation: outer, scale: even, position: [1, 2, 3] },
        { name: "b", parent: "a", rotation: inner, scale: uneven },
        { name: "c", parent: "b", position: [1, 1, 1] },
      ],
    });
    for (const node of nodes) {
      const { position, rotation, scale } = node.value;
      const rebuilt = new Vector3(...point)
        .multiply(new Vector3(...scale))
        .applyQuaternion(new Quaternion(...rotation));
      expectNear(node.toWorld(point), rebuilt.add(new Vector3(...position)).toArray());
      expectNear(node.toLocal(node.toWorld(point)), point);
    }
  };
  fc.assert(
    fc.property(anyRotation, anyRotation, nonZero, fc.tuple(nonZero, nonZero, nonZero), anyVector(5), property),
  );
});
