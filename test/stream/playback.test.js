// While a rig plays and nobody reads it, a stream with one subscriber takes a shorter way than one with more.
// Nothing that a subscriber sees may tell the two apart.

import fc from "fast-check";
import { batch, createRig, derive } from "rigstream";
import { expect, test } from "vitest";
import { record } from "../support/checks.js";
import { armBones, swing } from "../support/rigs.js";

const anyTime = fc.integer({ min: -2, max: 10 }).map((quarters) => quarters / 4);
const anyStep = fc.record({
  type: fc.constantFrom(
    ...["time", "time", "time", "time", "read", "set", "release", "join", "derive", "leave"],
    ...["readInBatch", "thereAndBack", "fails", "peeksNext", "readsNext", "leavesNext", "add"],
  ),
  pick: fc.nat(),
  other: fc.nat(),
  time: anyTime,
});

/** Returns all that was seen. A crowd is a second subscriber on every stream. */
function play(steps, hasCrowd) {
  const rig = createRig({
    nodes: [{ name: "tip", parent: "hand", position: [1, 0] }],
    bones: [...armBones, { name: "link", node: "hand", tail: "tip" }],
    clips: [swing],
  });
  const streams = [...rig.nodes, ...rig.nodes.map(({ position$ }) => position$), ...rig.bones];
  const [seen, once] = [[], []];
  const subscriptions = streams.map((stream, i) =>
    stream.subscribe({
      next(value) {
        seen.push([i, value]);
        if (once[0]?.at === i) once.shift().act();
      },
      complete: () => seen.push([i, "complete"]),
    }),
  );
  if (hasCrowd) streams.forEach(record);
  const joined = steps.flatMap(({ type, pick, other, time }, step) => {
    const [stream, node] = [streams[pick % streams.length], rig.nodes[pick % rig.nodes.length]];
    const read = () => seen.push(["read", stream.value]);
    const leave = () => subscriptions[pick % streams.length].unsubscribe();
    const later = (act) => once.push({ at: other % streams.length, act });
    const peek = () => {
      const now = rig.time.value;
      batch(() => (rig.time.set(time), read(), rig.time.set(now)));
    };
    const actions = {
      time: () => rig.time.set(time),
      read,
      set: () => node.set({ rotation: 100 * time }),
      release: () => node.release(),
      leave,
      readInBatch: () => batch(() => (rig.time.set(time), read())),
      thereAndBack: peek,
      fails: () => expect(() => batch(() => (rig.time.set(time), read(), JSON.parse("{")))).toThrow(),
      peeksNext: () => later(peek),
      readsNext: () => later(read),
      leavesNext: () => later(leave),
      add: () => rig.add({ name: `added${step}`, parent: node.name }),
    };
    if (type === "join") return [record(stream)];
    if (type === "derive") return [record(derive([stream], (value) => [value]))];
    return (actions[type](), []);
  });
  rig.time.set(0.6);
  rig.dispose();
  // Each stream's own order counts, and not which of two streams is first within one commit.
  const byStream = [...streams.keys(), "read"].map((key) => seen.filter(([own]) => own === key));
  return [byStream, joined];
}

test("a lone subscriber sees what one of many sees, through reads, batches, edits and comings and goings", () => {
  fc.assert(
    fc.property(fc.array(anyStep, { maxLength: 40, size: "max" }), (steps) => {
      expect(play(steps, false)).toEqual(play(steps, true));
    }),
    { numRuns: 3 * fc.readConfigureGlobal().numRuns },
  );
});
