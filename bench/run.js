// npm run bench [-- FILE.bvh]: ours beside its peers, in one run. Where the real files are missing, it uses the example walker.

import { existsSync, readFileSync } from "node:fs";
import { cpus } from "node:os";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { parseRig, thickBones3d, writeRig } from "rigstream";
import { reportFeedMemory, reportLivePlots } from "./live.js";
import { contenders } from "./playback.js";
import { fingerAndBody, skinning } from "./surfaces.js";
import { compare } from "./timing.js";

const at = (path) => fileURLToPath(new URL(path, import.meta.url));
const WALKER = at("../examples/walker.bvh");
const real = (path) => [at(`../../shared/data/${path}`)].find(existsSync);

function report(title, rows) {
  console.log(`\n${title}`);
  console.table(
    rows.map(([work, frame, peer, peerFrame, target]) => {
      const { ourTime, peerTime, ratio, low, high } = compare(frame, peerFrame);
      return {
        work,
        peer,
        "ours, µs": Number(ourTime.toFixed(2)),
        "peer, µs": Number(peerTime.toFixed(2)),
        ratio: `${ratio.toFixed(1)}× (${low.toFixed(1)}–${high.toFixed(1)})`,
        target: target === undefined ? "" : `${target}× ${ratio >= target ? "met" : "MISSED"}`,
      };
    }),
  );
}

console.log(`Node ${process.version}, ${cpus()[0].model}.`);

const capture = process.argv[2] ?? real("bvh/cmu_12_01_walk.bvh") ?? WALKER;
const { nodes, ours, oursSubscribed, three, threeTrimmed, combineLatestTree } = await contenders(
  readFileSync(capture, "utf8"),
);
report(`${basename(capture)}: ${nodes} nodes`, [
  ["whole pose", ours, "three.js, clip as loaded", three, 4],
  ["whole pose", ours, "three.js, clip trimmed", threeTrimmed, 4],
  ["every joint subscribed", oursSubscribed, "three.js, clip as loaded", three, 1],
  ["every joint subscribed", oursSubscribed, "three.js, clip trimmed", threeTrimmed, 1],
  ["every joint subscribed", oursSubscribed, "combineLatest a node", combineLatestTree],
]);

const character = real("gltf/cesium_man.gltf");
const walker = await parseRig(readFileSync(WALKER));
const skin = await skinning(
  character ? readFileSync(character) : (await writeRig(walker, "glb", { body: thickBones3d(walker) })).bytes,
);
report(`${basename(character ?? WALKER)}: ${skin.vertices} skinned vertices`, [
  ["linear blend", skin.linear, "three.js, getVertexPosition", skin.three, 4],
  ["linear blend, with normals", skin.withNormals, "three.js, getVertexPosition", skin.three],
  ["dual quaternions", skin.dualQuaternion, "three.js, getVertexPosition", skin.three],
]);

const hands = real("bvh/pybvh_test3.bvh");
const finger = hands ? "RightHandIndex1" : "RightHand";
const body = await fingerAndBody(readFileSync(hands ?? WALKER, "utf8"), finger);
report(`${basename(hands ?? WALKER)}: a body of ${body.vertices} vertices`, [
  [`turn ${finger}`, body.moveFinger, "rewrite the whole body", body.moveAll, hands && 10],
]);

reportFeedMemory();
await reportLivePlots(readFileSync(capture, "utf8"));
