import validator from "gltf-validator";
import { parseRig, posedMesh, writeRig } from "rigstream";
import { describe, expect, test } from "vitest";
import { expectNear } from "../support/checks.js";
import { pointsOf } from "../support/meshes.js";
import { SKINNED_VIRCHOR } from "../support/texts.js";

const read = (text, options) => parseRig(text, { name: "a.xml", ...options });
const edited = (from, to) => read(SKINNED_VIRCHOR.replace(from, to));
const skinOf = (rig, node = "skin") => posedMesh(rig, node).value.primitives[0];

describe("a subdivision", () => {
  test("is bound where its interpolators rest, and follows its bones by their weights", async () => {
    const rig = await read(SKINNED_VIRCHOR);
    expect([rig.warnings, rig.materials[0].color]).toEqual([[], [1, 0.5, 0, 1]]);
    expectNear(
      skinOf(rig).positions,
      [
        [0, 0],
        [1, 0],
        [2, 0],
        [0, 1],
        [1, 1],
        [2, 1],
      ].map((point) => [...point, 5]),
      1e-6,
    );
    rig.time.set(1);
    // Vertex 4 has no weight, and vertex 5 goes two thirds of the way from (1, 1) to (0, 0).
    expectNear(
      skinOf(rig).positions,
      [
        [0, 0],
        [1, 0],
        [1, 1],
        [0, 1],
        [1 / 3, 1 / 3],
        [0, 1],
      ].map((point) => [...point, 5]),
      1e-6,
    );
  });

  test("is subdivided after it is skinned, once for each level past the first", async () => {
    const rig = await edited(
      'levels="1" bones="2" subdivision_algorithm="Loop"',
      'levels="2" subdivision_algorithm="modified-butterfly"',
    );
    rig.time.set(1);
    const { positions, indices } = skinOf(rig);
    expect(indices).toHaveLength(3 * 16);
    // The four-point rule on the skinned boundary (0, 1), (0, 0), (1, 0), (1, 1).
    expectNear(pointsOf(positions)[6], [0.5, -0.125, 5], 1e-6);
  });

  test("takes its rendering, its shading, its normals' side and its box from its attributes", async () => {
    const withAttributes = async (attributes) => skinOf(await edited('levels="1"', attributes));
    expectNear((await withAttributes("")).normals.slice(0, 3), [0, 0, 1]);
    expectNear((await withAttributes('reversed_normals="TRUE"')).normals.slice(0, 3), [0, 0, -1]);
    expect((await withAttributes('flat_shading="true"')).normals).toBe(undefined);
    expect(await withAttributes('subdivision_rendering="line"')).toMatchObject({
      mode: "lines",
      indices: { length: 18 },
    });
    expect((await withAttributes('subdivision_rendering="point-sprite"')).mode).toBe("points");
    expectNear(
      (await withAttributes('autoscale="true" autocenter="true"')).positions.slice(0, 3),
      [-0.5, -0.25, 5],
      1e-6,
    );
  });

  test.each([
    ["1 2 5", "1 2 7", "a.xml:23: a vertex of <face> must be from 1 to 6, not 7"],
    ["1 2 5", "1 2 5 4", 'a.xml:23: <face> must be 3 numbers, not "1 2 5 4"'],
    ["2 1 0", "2 1,5 0", 'a.xml:20: in <vertex>, "1,5" is not a number (write decimals with a point'],
    ['index="6"> 2', 'index="2"> 2', "a.xml:20: <tabvertex> has two rows with the index 2"],
    ["1 0.5 2 0.5", "1 0.5 3 0.5", "a.xml:30: a bone of vertex 2 must be from 1 to 2, not 3"],
    ["1 0.5 2 0.5", "1 0.5 2", "a.xml:30: vertex 2 needs 2 pairs of a bone and a weight, but has 3 numbers"],
    ['"#fore"/>', '"#for"/>', 'a.xml:27: the bone "#for" of a <boneref> does not exist; the nearest are "fore"'],
    ['"#fore"/>', '"#elbow"/>', 'a.xml:27: the bone "#elbow" of a <boneref> is not a bone'],
    ['"Loop"', '"Catmull"', 'a.xml:16: subdivision_algorithm must be one of loop, modified-butterfly, not "Catmull"'],
    ['levels="1"', 'levels="1.5"', "a.xml:16: levels must be a whole number, not 1.5"],
    ['levels="1"', 'levels="10"', "a.xml:16: the file has more than 8 levels of subdivision"],
    [/<tabface[^]*<\/tabface>/, "", "a.xml:16: <subdivision> needs a <tabface> with at least one <face>"],
  ])("%s as %s is an error", (from, to, message) => expect(edited(from, to)).rejects.toThrow(message));

  test.each([
    ['<tabface size="4"', '<tabface size="1e9"', "a.xml:22: <tabface> has size 1e9 but 4 rows; the rows are used"],
    ['bones="2"', 'bones="3"', 'a.xml:16: <subdivision> has bones="3" but 2 <boneref>s; the table is used'],
    ["1 0.5 2 0.5", "1 1 2 1", "a.xml:30: a vertex's weights do not sum to 1, and are scaled so that they do"],
    ["1 2 5", "1 2 2", "a.xml:23: a <face> that names a vertex twice is skipped"],
    ["<tabface", "<tabnormal/><tabface", "a.xml:22: <tabnormal> is not supported, and is skipped"],
  ])("%s as %s is a warning", async (from, to, warning) =>
    expect((await edited(from, to)).warnings).toEqual([warning]),
  );
});

describe("an interpolator of type node", () => {
  const subtree = (n) => `
    <node id="key${n}"><transformation id="shift${n}" geometry="translation" x="${n * n}" y="0" z="0"/>
      <node id="rod"><bone id="rod" x="0" y="${n}" z="0"/></node>
      <node id="dot"><point size="1" x="0" y="0" z="${n}"/></node>
      <node id="skin"><subdivision levels="2">
        <tabvertex><vertex>0 0 0</vertex><vertex>1 0 0</vertex><vertex>0 ${8 * n} 0</vertex></tabvertex>
        <tabface><face>1 2 3</face></tabface>
      </subdivision></node>
    </node>`;
  const scene = (begin, ...subtrees) =>
    `<node id="blend"><interpolator id="morph" type="node" size="3"><schedule begin="${begin}" dur="2"/>${subtrees.join("")}</interpolator></node>`;
  const observe = (rig) => [
    rig.bone("rod").value.tail,
    rig.node("dot_point").value.position,
    skinOf(rig).positions.slice(6, 9),
  ];
  // Halfway from the second subtree to the third. Loop moves a corner an eighth of the way to each neighbour.
  const AT_ONE_AND_A_HALF = [
    [6.5, 2.5, 0],
    [6.5, 0, 2.5],
    [6.5 + 1 / 8, 20 * 0.75, 0],
  ];

  test("blends transformations, bones, points and meshes on one schedule, which one start() begins", async () => {
    const rig = await read(scene(10_000, ...[1, 2, 3].map(subtree)));
    expect([rig.warnings, rig.interpolators.map(({ id }) => id)]).toEqual([[], ["morph"]]);
    rig.time.set(1);
    rig.interpolator("morph").start();
    rig.time.set(2.5);
    expectNear(observe(rig), AT_ONE_AND_A_HALF, 1e-6);
    const copy = await parseRig((await writeRig(rig, "rig.json")).bytes);
    expectNear(observe(copy), AT_ONE_AND_A_HALF, 1e-6);
    copy.interpolator("morph").start();
    copy.transformation("shift1").set({ position: [7, 0, 0] });
    expectNear(copy.bone("rod").value.tail, [7, 1, 0]);
  });

  test("becomes morph targets of the subdivided mesh in a GLB", async () => {
    const { bytes } = await writeRig(await read(scene(0, ...[1, 2, 3].map(subtree))), "glb");
    expect((await validator.validateBytes(bytes)).issues.numErrors).toBe(0);
    const copy = await parseRig(bytes);
    copy.time.set(1.5);
    expectNear(observe(copy), AT_ONE_AND_A_HALF, 1e-5);
  });

  test.each([
    [
      subtree(2).replace("<point", "<bone"),
      "a.xml:12: the subtrees of an interpolator must have the same shape, but this node has 0 <point>s and the one on line 4 has 1",
    ],
    [
      subtree(2).replace("1 2 3", "1 3 2"),
      "a.xml:13: a blended mesh must have the same vertices and faces as the one on line 5",
    ],
    ["", 'a.xml:1: interpolator "morph" has 1 key, but needs two or more'],
  ])("refuses subtrees that do not match (%#)", (second, message) =>
    expect(read(scene(0, subtree(1), second))).rejects.toThrow(message),
  );
});

test("a skinned subdivision survives a .rig.json, and a GLB to within what linear weights can hold", async () => {
  const rig = await edited('levels="1"', 'levels="3"');
  const [json, glb] = await Promise.all(["rig.json", "glb"].map((format) => writeRig(rig, format)));
  expect((await validator.validateBytes(glb.bytes)).issues.numErrors).toBe(0);
  const copies = await Promise.all([json, glb].map(({ bytes }) => parseRig(bytes)));
  expectNear(skinOf(copies[1]).positions, skinOf(rig).positions, 1e-5);
  for (const own of [rig, ...copies]) own.time.set(1);
  expect(skinOf(copies[0])).toEqual(skinOf(rig));
  expectNear(skinOf(copies[1]).positions, skinOf(rig).positions, 0.4);
  const greedy = new TextDecoder().decode(json.bytes).replace('"steps":2', '"steps":10');
  await expect(parseRig(greedy, { limits: { subdivisions: 10 } })).rejects.toThrow("more than 10,000,000 vertices");
});
