// The WebAssembly kernels against the plain loops, which the other tests hold to outside values.

import fc from "fast-check";
import { batch, createRig, derive, parseRig, withClip } from "rigstream";
import { describe, expect, test } from "vitest";
import { influencesOf } from "../src/skin/influences.ts";
import { Palette } from "../src/skin/palette.ts";
import { skinFast } from "../src/skin/simd-skinning.ts";
import { skinVertices } from "../src/skin/skinning.ts";
import { expectNear, record } from "./support/checks.js";
import { project } from "./support/files.js";
import { branchingNodes, createArm, swing } from "./support/rigs.js";
import { runNode } from "./support/run.js";
import { BVH } from "./support/texts.js";

const number = (min, max) => fc.integer({ min: 100 * min, max: 100 * max }).map((value) => value / 100);
const some = (arbitrary, length) => fc.array(arbitrary, { minLength: length, maxLength: length });
const turn = (most) =>
  fc.record({ axis: fc.tuple(number(-1, 1), number(-1, 1), number(0.1, 1)), angle: number(-most, most) });
const VALUES = { position: some(number(-5, 5), 3), scale: fc.oneof(fc.constant([1, 1, 1]), some(number(-2, 2), 3)) };

/** Plays until the kernel has taken over. */
function warmed(rig) {
  for (let frame = 1; frame <= 70; frame++) (rig.time.set(frame / 200), rig.worldMatrices());
  rig.time.set(0.7);
  return rig;
}

/** What a rig gives by the plain loops alone. Those compute the first frame of any pose, such as the copy in `at`. */
const plainly = (rig, read) => rig.at(rig.time.value, read);

/** Counts the calls into WebAssembly, which is all that tells a kernel from the plain loops. */
let kernelCalls = 0;
WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
  construct(Instance, args) {
    const counted = (own) => (typeof own === "function" ? (...numbers) => (kernelCalls++, own(...numbers)) : own);
    const exports = Object.entries(new Instance(...args).exports).map(([name, own]) => [name, counted(own)]);
    return { exports: Object.fromEntries(exports) };
  },
});

/** Whether the rig's next frame is played in the kernel. */
function usesKernel(rig) {
  const before = kernelCalls;
  rig.time.set(rig.time.value === 0.33 ? 0.34 : 0.33);
  rig.worldMatrices();
  return kernelCalls > before;
}

describe("playback", () => {
  const track = fc
    .tuple(
      fc.nat(8),
      fc.constantFrom("position", "rotation", "rotation", "scale"),
      fc.constantFrom([0, 1, 2], [0.2, 0.5, 3]),
    )
    .chain(([node, property, times]) =>
      fc.record({
        node: fc.constant(`n${node}`),
        property: fc.constant(property),
        times: fc.constant(times),
        interpolation: fc.constantFrom("linear", "linear", "step"),
        values: some(VALUES[property] ?? fc.oneof(turn(8), turn(360), fc.constant(30)), 3),
      }),
    );
  const tracks = fc.uniqueArray(track, { selector: ({ node, property }) => node + property, maxLength: 14 });

  const extras = fc.record(
    {
      layer: fc.record({ clip: fc.constant("d"), weight: number(0, 1), additive: fc.boolean(), mask: fc.constantFrom(undefined, ["n1"]) }),
      held: fc.record({ rotation: turn(90) }),
      limit: fc.record({ min: number(-20, 0), max: number(0, 20), swing: number(0, 20) }),
      control: number(-90, 90),
    },
    { requiredKeys: [] },
  ); // prettier-ignore

  test("gives the same bits as the plain loops, for any tracks, layers, controls, edits and limits", () => {
    const property = (tracks, layerTracks, scales, { layer, held, limit, control }, times) => {
      const nodes = [...branchingNodes(9).map((node, i) => ({ ...node, scale: scales[i] })), { name: "mover" }];
      nodes[1].parent = "mover";
      if (control !== undefined) nodes[9].steps = [{ type: "rotate", axis: [1, 1, 0], control: "turn" }];
      const moving = { node: "mover", property: "rotation", times: [0, 4], values: [0, 15] };
      const rig = createRig({
        nodes,
        controls: [{ name: "turn", initial: control }],
        clips: [
          { name: "c", tracks: [moving, ...tracks] },
          { name: "d", tracks: layerTracks },
        ],
      });
      if (layer) rig.layers.set([layer]);
      if (held) rig.node("n1").set(held);
      if (limit) rig.node("mover").limit.set(limit);
      const emitted = warmed(rig).nodes.map(record);
      for (const time of times) {
        rig.time.set(time);
        const read = () => [rig.nodes.map(({ value }) => value), rig.worldMatrices().map((value) => value + 0)];
        expect([emitted.map((values) => values.at(-1)), read()[1]]).toEqual(plainly(rig, read));
      }
      const before = kernelCalls;
      plainly(rig, () => rig.worldMatrices());
      expect([kernelCalls - before, usesKernel(rig)]).toEqual([0, true]);
    };
    fc.assert(fc.property(tracks, tracks, some(VALUES.scale, 9), extras, some(number(-1, 4), 6), property));
  });

  test("keeps the stream promises: edits hold, a batch that comes back is silent, and an end completes", async () => {
    const rig = warmed(await parseRig(BVH));
    expect(usesKernel(rig)).toBe(true);
    rig.time.set(0.7);
    const chest = rig.node("Chest");
    const [worlds, hips] = [record(chest), record(derive([rig.node("Hips")], ({ position }) => position[0]))];
    rig.nodes.forEach(record);
    batch(() => (rig.time.set(0), chest.value, rig.time.set(0.7)));
    rig.time.set(0.25);
    expectNear(chest.local$.value.rotation, [Math.sin(Math.PI / 8), 0, 0, Math.cos(Math.PI / 8)]);
    chest.set({ position: [0, 20, 0] });
    batch(() => (rig.time.set(0.5), rig.dispose()));
    const heights = [2, 1 + 10 * Math.SQRT1_2, 1 + 20 * Math.SQRT1_2, 2];
    expectNear(
      worlds.map(({ position }) => position[1]),
      heights,
    );
    expect([[...hips], worlds.completed, hips.completed]).toEqual([[1, 0.5, 1], true, true]);
  });

  test("plays on under an edit, and is right again once that is released", async () => {
    const rig = warmed(await parseRig(BVH));
    const chestAfter = (edit) => {
      edit();
      expect(usesKernel(warmed(rig))).toBe(true);
      rig.time.set(0.7);
      return rig.worldMatrices().slice(28, 31);
    };
    const hips = rig.node("Hips");
    expectNear([chestAfter(() => hips.set({ scale: 2 })), chestAfter(() => hips.release())], [-19, 2, 3, -9, 2, 3]);
  });

  test("lays a clip out again after others have filled its memory", async () => {
    const first = warmed(await parseRig(BVH));
    const tracks = [{ node: "n0", property: "rotation", times: [0, 1], values: [0, 10] }];
    for (let i = 0; i < 3; i++) warmed(createRig({ nodes: branchingNodes(40_000), clips: [{ name: "c", tracks }] }));
    expect(usesKernel(first)).toBe(false);
    for (let frame = 0; frame < 140; frame++) {
      first.time.set(frame % 2);
      expectNear(first.worldMatrices().subarray(28, 31), frame % 2 ? [-9, 2, 3] : [0, 10, 0]);
    }
    expect(usesKernel(first)).toBe(true);
  });

  test("plays a rig made in code, one from withClip, and one whose tree was edited", async () => {
    const [read, edited] = [await parseRig(BVH), await parseRig(BVH)];
    edited.add({ name: "sword", parent: "Chest" });
    const rigs = [createArm({ clips: [swing] }), withClip(read, read.clips[0]), edited];
    expect(rigs.map(warmed).map(usesKernel)).toEqual([true, true, true]);
  });

  test("rigs of one model share nothing that changes", async () => {
    const first = warmed(await parseRig(BVH));
    first.node("Hips").set({ scale: 2 });
    const [second, third] = [first.instantiate(), first.instantiate()];
    const matrices = [second, third].map((rig, i) => (warmed(rig).time.set(i / 2), rig.worldMatrices()));
    first.dispose();
    expectNear(
      matrices.map((own) => own.subarray(28, 31)),
      [0, 10, 0, -9, 2, 3],
    );
    expect(record(second.time).completed).toBeUndefined();
  });
});

test.each([false, true])(
  "skinning agrees with the plain loops, with dual quaternions %s, whole or in part",
  (withDuals) => {
    const joint = fc.record({ position: VALUES.position, rotation: turn(80), scale: some(number(0.5, 2), 3) });
    const vertices = fc.record({
      positions: some(number(-3, 3), 36).map((own) => Float32Array.from(own)),
      normals: some(number(-1, 1), 36).map((own) => Float32Array.from(own)),
      joints: some(fc.nat(2), 60),
      weights: some(fc.constantFrom(0, 0, 0.5, 1), 60),
    });
    fc.assert(
      fc.property(some(joint, 3), vertices, turn(80), (joints, source, rotation) => {
        const rig = createRig({ nodes: joints.map((own, i) => ({ name: `j${i}`, ...own })) });
        const palette = new Palette(
          [0, 1, 2],
          Array.from({ length: 48 }, (_, i) => Number((i % 16) % 5 === 0)),
          withDuals,
        );
        const outs = [0, 1].map(() => ({ positions: new Float32Array(36), normals: new Float32Array(36) }));
        for (const edit of [{}, { rotation }]) {
          rig.node("j1").set(edit);
          palette.update(rig.worldMatrices());
          const counts = [skinFast, skinVertices].map((skin, i) =>
            skin(source, outs[i], influencesOf(source), palette, false),
          );
          expect(counts[0]).toBe(counts[1]);
          expectNear(Object.values(outs[0]), Object.values(outs[1]), 1e-4);
        }
      }),
    );
  },
);

test("without WebAssembly, a rig plays and a skin bends all the same", () => {
  const code = `
    import { posedMesh } from "rigstream";
    import { loadRig } from "rigstream/node";
    import { bendAndTwist, createSkinnedArm } from "./examples/skinned-arm.js";
    if (process.argv[1]) delete globalThis.WebAssembly;
    const [rig, arm] = [await loadRig("examples/walker.bvh"), createSkinnedArm()];
    for (let frame = 0; frame < 400; frame++) rig.time.set(frame / 70), rig.worldMatrices();
    bendAndTwist(arm, 90, 40);
    const { positions } = posedMesh(arm, "skin").buffers().primitives[0];
    console.log(JSON.stringify([[...rig.worldMatrices()], [...positions]]));`;
  const [fast, slow] = [[], ["none"]].map((args) =>
    JSON.parse(runNode(["--input-type=module", "--eval", code, ...args], { cwd: project("") }).stdout),
  );
  expect(fast[0]).toEqual(slow[0]);
  expectNear(fast[1], slow[1], 1e-5);
  // Single precision leaves its mark, which shows that the kernel ran.
  expect(fast[1]).not.toEqual(slow[1]);
});
