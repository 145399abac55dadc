import { expect, test } from "vitest";
import { project } from "./support/files.js";
import { runNode } from "./support/run.js";
import { BVH } from "./support/texts.js";

/** The bytes that each of 100,000 rounds leaves behind, after 10,000 to warm up. */
function leftByEach(round) {
  const code = `
    import { createPlayer, derive, input, parseRig, thickBones } from "rigstream";
    const text = ${JSON.stringify(BVH)};
    const [lasting, clock, kept] = [await parseRig(text), input(0), []];
    async function usedAfter(rounds) {
      for (let i = 0; i < rounds; i++) { ${round} }
      for (let i = 0; i < 3; i++) await new Promise((resolve) => setTimeout(resolve, 20, gc()));
      const { heapUsed, arrayBuffers } = process.memoryUsage();
      return heapUsed + arrayBuffers;
    }
    const before = await usedAfter(1e4);
    console.log(((await usedAfter(1e5)) - before) / 1e5);`;
  const { stdout, stderr } = runNode(["--expose-gc", "--input-type=module", "--eval", code], { cwd: project("") });
  expect(stderr).toBe("");
  return parseFloat(stdout);
}

test("subscribing and unsubscribing leaves the heap flat", () => {
  const round = `
    const streams = [lasting.node("Chest"), lasting.bones[1], derive([clock, lasting.nodes[0].local$], Math.max)];
    const subscriptions = streams.map((stream) => stream.subscribe());
    lasting.time.set((i % 2) / 4);
    subscriptions.forEach((own) => own.unsubscribe());`;
  expect(leftByEach(round)).toBeLessThan(8);
});

test("loading, subscribing and disposing leaves the heap flat, beside a clock that lasts", () => {
  const round = `
    const rig = await parseRig(text);
    const driving = clock.subscribe(rig.time);
    derive([rig.bones[0], lasting.time], (bone) => bone).subscribe().unsubscribe();
    thickBones(rig).outline$.subscribe();
    createPlayer(rig).play();
    clock.set((i % 2) / 4);
    driving.unsubscribe();
    rig.dispose();`;
  expect(leftByEach(round)).toBeLessThan(8);
}, 300_000);

test("one small object kept in each round would show", () => {
  expect(leftByEach("kept.push({ i });")).toBeGreaterThan(8);
});
