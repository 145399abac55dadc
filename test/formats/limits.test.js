import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createRig, parseRig, writeRig } from "rigstream";
import { describe, expect, test } from "vitest";
import { expectNear } from "../support/checks.js";
import { project, scratchFolder } from "../support/files.js";
import { runNode } from "../support/run.js";
import { BVH, gltfJson, MDL, SKINNED_VIRCHOR, URDF, VIRCHOR } from "../support/texts.js";

const nested = (depth, inside = "") => `<node>${inside}`.repeat(depth) + "</node>".repeat(depth);
const range = (count, make) => Array.from({ length: count }, (_, i) => make(i)).join("\n");
const rigJson = (fields) => JSON.stringify({ format: "rigstream", version: 1, nodes: [{ name: "a" }], ...fields });
const triangle = (steps) =>
  rigJson({ meshes: [{ primitives: [{ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], subdivision: { steps } }] }] });
const withAccessor = (accessor, more) =>
  JSON.stringify({ ...gltfJson(), accessors: gltfJson().accessors.with(2, accessor), ...more });
const ONE_CHANNEL = "HIERARCHY ROOT r { OFFSET 0 0 0 CHANNELS 1 Xposition }\nMOTION Frames: 1 Frame Time: 1\n";
const VECTORS = { componentType: 5126, type: "VEC3" };

describe("under a cap on memory and time", () => {
  const MEGABYTES = 400;
  /** The heap is capped, and the peak of all memory is looked at, since typed arrays are not on the heap. */
  function load(content) {
    const path = join(scratchFolder(), "f");
    writeFileSync(path, typeof content === "number" ? "" : content);
    if (typeof content === "number") truncateSync(path, content);
    const code = `
      import { loadRig } from "rigstream/node";
      const told = await loadRig(process.argv[1], { name: "f" }).then(({ warnings }) => warnings.join(), ({ message }) => message);
      const { rss, arrayBuffers } = process.memoryUsage();
      console.log(JSON.stringify([told, Math.max(rss, arrayBuffers) / 1e6]));`;
    const { stdout, stderr } = runNode(["--max-old-space-size=256", "--input-type=module", "--eval", code, path], {
      cwd: project(""),
      timeout: 30_000,
    });
    expect(stderr).toBe("");
    const [told, megabytes] = JSON.parse(stdout);
    expect(megabytes).toBeLessThan(MEGABYTES);
    return told;
  }

  test.each([
    ["bytes", () => 2 ** 30, /f: the file has more than 268,435,456 bytes; raise the "bytes" limit/],
    ["BVH nodes", () => `ROOT r {\n${"JOINT j {\n".repeat(1e6)}`, /^f:200001: .* 200,000 nodes/],
    ["XML nodes", () => `<node>\n${"<node/>\n".repeat(2e6)}</node>`, /^f:200001: .* 200,000 nodes/],
    ["URDF links", () => `<robot>\n${range(1e6, (i) => `<link name="${i}"/>`)}</robot>`, /^f:200002: .* 200,000 nodes/],
    ["glTF nodes", () => JSON.stringify({ asset: { version: "2.0" }, nodes: Array(1e6).fill({}) }), / 200,000 nodes/],
    [
      "STK components that multiply",
      () =>
        `Component c0\nRoot\n${range(40, (i) => `${`Refer\nComponent c${i + 1}\nEndRefer\n`.repeat(2)}EndComponent\nComponent c${i + 1}`)}\nEndComponent`,
      /^f:\d+: .* 200,000 nodes/,
    ],
    ["XML nesting", () => nested(1e6), /^f:1: .* 1,000 levels of nesting/],
    [
      "JSON nesting",
      () => rigJson({ nodes: "@" }).replace('"@"', "[".repeat(1e6) + "]".repeat(1e6)),
      /^f: the name of nodes\[0\] is missing/,
    ],
    ["frames", () => ONE_CHANNEL + "0\n".repeat(6e6), /^f:2: .* 5,000,000 frames/],
    ["vertices", () => MDL.replace("Length 2", "NumSides 1e9"), /^f:3: .* 10,000,000 vertices/],
    [
      "VirChor levels",
      () => SKINNED_VIRCHOR.replace('levels="1"', 'levels="1e9"'),
      /^f:\d+: .* 8 levels of subdivision/,
    ],
    [".rig.json levels", () => triangle(14), /^f: .* 8 levels of subdivision/],
    [
      "entities that multiply",
      () =>
        `<!DOCTYPE a [<!ENTITY e0 "ha">${range(9, (i) => `<!ENTITY e${i + 1} "${`&e${i};`.repeat(10)}">`)}]><node id="&e9;"/>`,
      /^f:9: .* 1,000,000 characters in its entities/,
    ],
  ])("too many: %s", (_, make, message) => expect(load(make())).toMatch(message));

  test.each([
    ["Frames:", BVH.replace("Frames: 2", "Frames: 4000000000"), /says 4000000000, but the file has 2 rows/],
    ["a table's size", SKINNED_VIRCHOR.replace('<tabvertex size="6"', '<tabvertex size="2e9"'), /the rows are used/],
    ["NumVerts", "Component a\nRoot\nPolygon\nNumVerts 2e9\nData 0 0 0\nEndPolygon\nEndComponent", /the data has 3/],
    ["an accessor's", withAccessor({ ...VECTORS, bufferView: 1, count: 5e7 }), /past its buffer view's 36/],
    ["an accessor's with no bytes", withAccessor({ ...VECTORS, count: 2e7 }), /68 bytes of data are too few/],
    [
      "an accessor's with a stride of 0",
      withAccessor(
        { ...VECTORS, bufferView: 1, count: 5e7 },
        { bufferViews: gltfJson().bufferViews.map((view) => ({ ...view, byteStride: 0 })) },
      ),
      /past its buffer view's 36/,
    ],
  ])("a count alone allocates nothing: %s", (_, text, message) => expect(load(text)).toMatch(message));
});

test.each([
  ["bytes", BVH, BVH.length],
  ["nodes", BVH, 3],
  ["nodes", URDF, 3],
  ["nodes", VIRCHOR, 5],
  ["nesting", VIRCHOR, 4],
  ["frames", BVH, 2],
  ["frames", JSON.stringify(gltfJson()), 2],
  ["keys", BVH, 6],
  [
    "keys",
    rigJson({ clips: [{ name: "c", times: [0, 1], tracks: [{ node: "a", property: "scale", values: [1, 2] }] }] }),
    2,
  ],
  ["vertices", triangle(0), 3],
  ["subdivisions", triangle(9), 9],
  ["entities", '<!DOCTYPE a [<!ENTITY e "four">]><node id="&e;&e;"/>', 10],
])("the limit of %s is an option (%#)", async (which, text, needed) => {
  await expect(parseRig(text, { limits: { [which]: needed - 1 } })).rejects.toThrow(`raise the "${which}" limit`);
  expect((await parseRig(text, { limits: { [which]: needed } })).warnings).toEqual([]);
});

test("XML nests 1,000 deep, and where that is raised past the stack, the error is still ours", async () => {
  expect((await parseRig(nested(1000))).nodes).toHaveLength(1000);
  await expect(parseRig(nested(100_000), { name: "f", limits: { nesting: Infinity } })).rejects.toThrow(/^f(:1)?: /);
});

test("BVH nests as deep as it has nodes", async () => {
  const rig = await parseRig(
    `HIERARCHY ROOT r { OFFSET 0 0 0\n${"JOINT j { OFFSET 1 0 0\n".repeat(20_000)}${"}".repeat(20_001)}`,
  );
  expect(rig.nodes.at(-1).value.position).toEqual([20_000, 0, 0]);
  expect(rig.warnings.at(-1)).toMatch(/and \d+ more warnings/);
});

test("scales that would overflow as they multiply are refused at the node where they do", async () => {
  const text = nested(12, '\n<transformation geometry="scale" x="1e29"/>');
  await expect(parseRig(text, { name: "f" })).rejects.toThrow(
    /^f:4: node "node_4" is scaled or moved by more than 1e\+90/,
  );
});

test("a scale or a duration next to 0 gives a finite pose", () => {
  const rig = createRig({
    controls: [{ name: "c" }],
    nodes: [{ name: "a", scale: [1e-320, 1, 2] }, { name: "b", parent: "a", rotation: 30 }], // prettier-ignore
    clips: [{ name: "jump", moves: [{ control: "c", start: 0, duration: 1e-320, from: 0, to: 1 }] }],
  });
  expect([rig.control("c").value, Object.values(rig.node("b").value).flat().every(Number.isFinite)]).toEqual([1, true]);
});

describe("writing a long clip", () => {
  const turning = (seconds) => ({
    controls: [{ name: "spin" }],
    nodes: [{ name: "wheel", steps: [{ type: "rotate", axis: [0, 0, 1], control: "spin" }] }],
    clips: [{ name: "day", fps: 1, curves: [{ control: "spin", times: [0, seconds], values: [0, seconds] }] }],
  });

  test.each(["glb", "bvh", "xml"])("as %s, its samples stay off a small heap", async (format) => {
    const path = join(scratchFolder(), `long.${format}`);
    const code = `
      import { createRig } from "rigstream";
      import { saveRig } from "rigstream/node";
      await saveRig(createRig(${JSON.stringify(turning(200_000))}), process.argv[1]);`;
    const { stderr } = runNode(["--max-old-space-size=32", "--input-type=module", "--eval", code, path], {
      cwd: project(""),
    });
    expect(stderr).toBe("");
    const copy = await parseRig(readFileSync(path));
    copy.time.set(199_890); // 555 turns and a quarter
    expectNear(copy.node("wheel").toWorld([1, 0]), [0, 1, 0], 1e-5);
  });

  test.each(["glb", "bvh", "xml"])("as %s, more frames than a file may have are refused", async (format) => {
    await expect(writeRig(createRig(turning(5e6)), format)).rejects.toThrow(
      "5000001 frames of 1 node are too many to write",
    );
  });
});
