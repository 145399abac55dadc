import RAPIER from "@dimforge/rapier3d-compat";
import fc from "fast-check";
import {
  contacts,
  createRig,
  input,
  intersectCapsules,
  intersectOutlines,
  intersectSegments,
  thickBones,
  thickBones3d,
} from "rigstream";
import { loadRig } from "rigstream/node";
import { Line3, Vector3 } from "three";
import { describe, expect, test } from "vitest";
import { expectNear, record, winding } from "./support/checks.js";
import { project } from "./support/files.js";
import { anyVector, scramble, seeded } from "./support/rigs.js";

const segment = (x1, y1, x2, y2) => [
  [x1, y1],
  [x2, y2],
];
const square = (x, y, side) => [
  [x, y],
  [x + side, y],
  [x + side, y + side],
  [x, y + side],
];

/** By narrowing in on a convex function, with three.js for the distance from a point. */
function axisGap(a, b) {
  const [first, second] = [a, b].map(({ from, to }) => new Line3(new Vector3(...from), new Vector3(...to)));
  const at = (t) => {
    const point = first.at(t, new Vector3());
    return point.distanceTo(
      second.distance() > 0 ? second.closestPointToPoint(point, true, new Vector3()) : second.start,
    );
  };
  let [low, high] = [0, 1];
  for (let i = 0; i < 60; i++) {
    if (at((2 * low + high) / 3) < at((low + 2 * high) / 3)) high = (low + 2 * high) / 3;
    else low = (2 * low + high) / 3;
  }
  return at(low);
}

describe("segments", () => {
  test.each([
    ["crossing", [0, 0, 4, 4], [0, 4, 4, 0], [[2, 2]]],
    ["a T", [0, 0, 4, 0], [1, 0, 1, 5], [[1, 0]]],
    ["corner to corner", [0, 0, 1, 1], [1, 1, 3, 0], [[1, 1]]],
    ["short of each other", [0, 0, 4, 0], [1, 1e-300, 1, 5], []],
    ["parallel", [0, 0, 4, 0], [0, 1, 4, 1], []],
    ["collinear and apart", [0, 0, 1, 1], [2, 2, 3, 3], []],
    ["collinear and touching", [0, 0, 0, 1], [0, 3, 0, 1], [[0, 1]]],
    [
      "collinear and overlapping",
      [3, 3, 0, 0],
      [1, 1, 5, 5],
      [
        [3, 3],
        [1, 1],
      ],
    ],
    ["a point on a segment", [1, 1, 1, 1], [0, 0, 2, 2], [[1, 1]]],
    ["a point beside one", [1, 2, 1, 2], [0, 0, 2, 2], []],
    ["two points", [1, 2, 1, 2], [1, 3, 1, 3], []],
  ])("%s", (_, a, b, expected) => expect(intersectSegments(segment(...a), segment(...b))).toEqual(expected));

  test("on a small lattice, where most cases are special, they meet exactly where their distance is 0", () => {
    const any = fc.tuple(...Array(4).fill(fc.nat(3))).map((ends) => segment(...ends));
    const inSpace = ([from, to]) => ({ from: [...from, 0], to: [...to, 0] });
    fc.assert(
      fc.property(any, any, (a, b) => {
        const points = intersectSegments(a, b);
        expect(points.length > 0).toBe(axisGap(inSpace(a), inSpace(b)) < 1e-6);
        for (const point of points)
          for (const own of [a, b]) expect(axisGap(inSpace([point, point]), inSpace(own))).toBeLessThan(1e-9);
      }),
      { numRuns: 1000 },
    );
  });
});

test("outlines overlap, touch, hold each other, or miss inside a hollow", () => {
  expect(intersectOutlines(square(3, 1, 2), square(0, 0, 4))).toEqual({ point: [4, 2], normal: [1, 0], depth: 1 });
  expect(intersectOutlines(square(1, 4, 2), square(0, 0, 4))).toEqual({ point: [2, 4], normal: [0, 1], depth: 0 });
  expect(intersectOutlines(square(0, 0, 10), square(1, 4, 2))).toEqual({ point: [2, 5], normal: [1, 0], depth: 3 });
  const cup = [
    [0, 0],
    [9, 0],
    [9, 9],
    [8, 9],
    [8, 1],
    [1, 1],
    [1, 9],
    [0, 9],
  ];
  expect(intersectOutlines(square(3, 3, 2), cup)).toBe(null);
  expect(() => intersectOutlines([[0, NaN]], cup)).toThrow("a point of an outline must be 2 finite numbers");
});

describe("capsules", () => {
  const capsule = (from, to, radius) => ({ from, to, radius });
  test.each([
    ["across", capsule([0, -1, 1.5], [0, 1, 1.5], 1), [0, 0, 0.75], [0, 0, 1], 0.5],
    ["side by side", capsule([1, 1.5, 0], [9, 1.5, 0], 1), [1.5, 0.75, 0], [0, 1, 0], 0.5],
    ["end to end, touching", capsule([4, 0, 0], [6, 0, 0], 1), [3, 0, 0], [1, 0, 0], 0],
    ["through each other", capsule([1, -1, 0], [1, 1, 0], 1), [1, 0, 0], [0, 0, -1], 2],
  ])("%s", (_, other, point, normal, depth) =>
    expectNear(Object.values(intersectCapsules(other, capsule([-2, 0, 0], [2, 0, 0], 1))), [point, normal, depth]),
  );

  test("agree with Rapier on the depth and the normal", async () => {
    await RAPIER.init();
    const still = { x: 0, y: 0, z: 0, w: 1 };
    const any = fc.record({ from: anyVector(2), to: anyVector(2), radius: fc.constantFrom(0.4, 1) });
    fc.assert(
      fc.property(any, any, (a, b) => {
        const [first, second] = [a, b].map(
          ({ from, to }) => new RAPIER.Segment(new Vector3(...from), new Vector3(...to)),
        );
        fc.pre(axisGap(a, b) > 0.05);
        const { distance, normal2 } = first.contactShape(still, still, second, still, still, 99);
        const overlap = intersectCapsules(a, b);
        expectNear(overlap?.depth ?? 0, Math.max(0, a.radius + b.radius - distance), 1e-3);
        if (overlap) expectNear(overlap.normal, [normal2.x, normal2.y, normal2.z], 0.02);
      }),
    );
  });
});

describe("contacts", () => {
  const label = ({ a, b }) => `${a.body} ${a.bone} | ${b ? `${b.body} ${b.bone}` : "ground"}`;
  const pairsOf = (items) => items.flatMap((a, i) => items.slice(i + 1).map((b) => [a, b]));

  /** From the nearer end of one to the nearer end of the other, along the skeleton. */
  function wayBetween(a, b) {
    const line = (bone) => (bone ? [bone, ...line(bone.parent)] : []);
    const [upA, upB] = [line(a), line(b)];
    const between = [...upA.filter((bone) => !upB.includes(bone)), ...upB.filter((bone) => !upA.includes(bone))];
    return between.filter((bone) => bone !== a && bone !== b).reduce((sum, bone) => sum + bone.value.length, 0);
  }

  test("of two solid walkers and the ground equal a search of every pair, in seeded poses", async () => {
    const rigs = await Promise.all([0, 1].map(() => loadRig(project("examples/walker.bvh"))));
    const bodies = rigs.map((rig) => thickBones3d(rig));
    const touching = contacts(bodies, { ground: 60 });
    const random = seeded(5);
    const kinds = new Set();
    for (let round = 0; round < 25; round++) {
      scramble(rigs[round % 2], random, 120);
      const all = bodies.flatMap((body, place) =>
        body.rig.bones.map((bone) => ({ body: place, bone: bone.name, own: bone, ...body.capsule(bone.name).value })),
      );
      const expected = new Map(
        [
          ...pairsOf(all)
            .filter(([a, b]) => a.body !== b.body || wayBetween(a.own, b.own) > 1.5 * (a.radius + b.radius))
            .map(([a, b]) => [label({ a, b }), a.radius + b.radius - axisGap(a, b)]),
          ...all.map((a) => [label({ a }), 60 + a.radius - Math.min(a.from[1], a.to[1])]),
        ].filter(([, depth]) => depth >= 0),
      );
      expect(touching.value.map(label)).toEqual([...expected.keys()]);
      expectNear(
        touching.value.map(({ depth }) => depth),
        [...expected.values()],
        1e-6,
      );
      for (const { a, b } of touching.value) kinds.add(b ? a.body === b.body : "ground");
    }
    expect(kinds.size).toBe(3);
    // Of 1,128 pairs a round.
    expect(touching.work.pairs / 25).toBeLessThan(250);
  });

  test("of flat bodies equal a search of every pair of edges, in seeded poses", () => {
    const rigs = Array.from({ length: 12 }, () => createRig({ bones: [{ name: "rod", vector: [3, 0] }] }));
    const bodies = rigs.map((rig) => thickBones(rig));
    const touching = contacts(bodies);
    const random = seeded(2);
    const edges = (points) =>
      points.map((point, i) => new Line3(...[point, points.at(i - 1)].map(([x, y]) => new Vector3(x, y, 0))));
    const side = ({ start, end }, point) =>
      Math.sign((end.x - start.x) * (point.y - start.y) - (end.y - start.y) * (point.x - start.x));
    const straddles = (a, b) => side(a, b.start) !== side(a, b.end);
    let found = 0;
    for (let round = 0; round < 20; round++) {
      for (const rig of rigs)
        rig
          .node("rod")
          .set({ position: [8 * random(), 8 * random()], rotation: 360 * random(), scale: 0.2 + random() });
      const all = bodies.map((body, place) => ({ body: place, bone: "rod", points: body.outline$.value[0].points }));
      const expected = pairsOf(all).filter(
        ([a, b]) =>
          winding(a.points, b.points[0]) ||
          winding(b.points, a.points[0]) ||
          edges(a.points).some((edge) =>
            edges(b.points).some((other) => straddles(edge, other) && straddles(other, edge)),
          ),
      );
      expect(touching.value.map(label)).toEqual(expected.map(([a, b]) => label({ a, b })));
      found += expected.length;
    }
    expect(found).toBeGreaterThan(30);
  });

  test.each([
    ["flat", thickBones],
    ["solid", thickBones3d],
  ])("of a %s chain begin and end, and leave neighbours out", (_, thicken) => {
    const rig = createRig({ bones: ["a", "b", "c"].map((name, i) => ({ name, parent: "ab"[i - 1], vector: [4, 0] })) });
    const body = thicken(rig);
    const ground = input(-5);
    const touching = contacts(body, { ground });
    const [lists, events] = [record(touching), record(touching.events$)];
    rig.node("b").set({ rotation: 130 });
    rig.node("c").set({ rotation: 130 });
    const { pairs } = touching.work;
    ground.set(-6);
    expect(touching.work.pairs).toBe(pairs);
    rig.batch(() => (rig.node("c").set({ rotation: 0 }), ground.set(-0.1)));
    expect(events.map((event) => `${event.type} ${label(event)}`)).toEqual([
      "begin 0 a | 0 c",
      "end 0 a | 0 c",
      "begin 0 a | ground",
      "begin 0 b | ground",
    ]);
    expect(lists.map(({ length }) => length)).toEqual([0, 1, 2]);
    expect(events[2].normal.slice(0, 2)).toEqual([0, 1]);
    rig.node("c").set({ rotation: 130 });
    expect(contacts(body, { within: false }).value).toEqual([]);
  });

  test("refuse a mix of bodies, and a ground seen from above", () => {
    const rig = createRig({ bones: [{ name: "rod", vector: [3, 0] }] });
    expect(() => contacts([thickBones(rig), thickBones3d(rig)])).toThrow(
      "must be all from thickBones, or all from thickBones3d",
    );
    expect(() => contacts(thickBones(rig, { view: "top" }), { ground: 0 })).toThrow("has no ground");
  });
});

test("points and rays find a flat body", () => {
  const rig = createRig({
    bones: [
      { name: "upper", vector: [4, 0] },
      { name: "fore", parent: "upper", vector: [4, 0], rotation: 90 },
    ],
  });
  const half = [{ angle: 90, length: 0.125 }];
  const body = thickBones(rig, {
    mitre: true,
    bones: { upper: { left: half, right: half }, fore: { left: half, right: half } },
  });
  expect(
    [
      [1, 0.4],
      [2, 0.5],
      [1, 0.6],
      [4.4, -0.4],
      [2, 2],
    ].map((point) => body.contains(point)),
  ).toEqual([true, true, false, true, false]);
  const hits = [body.pick([0, 1.5], [3, 0]), body.pick([1, -3], [0, 1])];
  expect(hits.map(({ bone }) => bone)).toEqual(["fore", "upper"]);
  expectNear(
    hits.map(({ point, normal, distance }) => [point, normal, distance]),
    [
      [3.5, 1.5, -1, 0, 3.5],
      [1, -0.5, 0, -1, 2.5],
    ],
  );
  expect(body.pick([0, 1.5], [-1, 0])).toBe(null);
});
