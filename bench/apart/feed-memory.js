// A 1 kHz feed for ten simulated minutes, under a live analysis and a subscriber to each bone. Prints the heap at each
// minute.

import assert from "node:assert/strict";
import { analyseLive, createRig, feed } from "rigstream";
import { Subject, VirtualTimeScheduler } from "rxjs";

const [MINUTE, MINUTES] = [60_000, 10];
const names = ["a", "b", "c", "d", "e", "f"];
const rig = createRig({
  controls: names.map((name) => ({ name, unit: "rad" })),
  bones: names.map((name, i) => ({
    name,
    parent: names[i - 1],
    vector: [1, 0],
    steps: [{ type: "rotate", axis: [0, 0, 1], control: name }],
  })),
});

const scheduler = new VirtualTimeScheduler();
const messages$ = new Subject();
const feeding = feed(rig, messages$);
let rows = [];
analyseLive(rig, [{ speed: "f" }, { angle: "c" }], { clock: "wall", scheduler }).subscribe((now) => (rows = now));
for (const bone of rig.bones) bone.subscribe();

const heaps = [];
for (let minute = 1; minute <= MINUTES; minute++) {
  // Not an interval: the virtual scheduler itself keeps every repeat of an action.
  for (let tick = (minute - 1) * MINUTE; tick < minute * MINUTE; tick++) {
    scheduler.maxFrames = tick;
    scheduler.flush();
    scheduler.frame = tick;
    messages$.next(JSON.stringify({ name: names, position: names.map((_, i) => Math.sin(tick / 500 + i)) }));
  }
  globalThis.gc();
  heaps.push(process.memoryUsage().heapUsed);
}
assert(feeding.value.applied === MINUTE * MINUTES && rows.at(-1).time > 60 * MINUTES - 1, "the feed did not run");
console.log(JSON.stringify(heaps));
