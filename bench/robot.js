// Setting every joint of a robot, and then reading every link's place in the world.

import { readFileSync } from "node:fs";
import { DOMParser } from "linkedom";
import { parseRig } from "rigstream";
import URDFLoader from "urdf-loader";
import { real } from "./files.js";
import { positionsOf } from "./players.js";
import { report } from "./report.js";
import { assertAgree, race } from "./timing.js";

const POSTURES = 64;

export async function robot() {
  const path = real("urdf/example-robot-data/robots/pr2_description/urdf/pr2.urdf");
  if (!path) return console.log("\nThe PR2's file is missing, so robots are not measured.");
  const text = readFileSync(path, "utf8");
  const rig = await parseRig(text);
  const controls = rig.controls.filter(({ mimics }) => mimics === null);
  const postures = Array.from({ length: POSTURES }, (_, posture) =>
    controls.map(({ min, max }, joint) => {
      const [low, high] = [Math.max(min, -3), Math.min(max, 3)];
      return low + ((high - low) * (1 + Math.sin(posture + joint))) / 2;
    }),
  );
  const [ourOut, peerOut] = [0, 1].map(() => new Float64Array(3 * rig.nodes.length));
  const ours = (frame) => {
    const values = postures[frame % POSTURES];
    rig.batch(() => {
      for (let i = 0; i < controls.length; i++) controls[i].set(values[i]);
    });
    return positionsOf(rig, ourOut);
  };

  const peer = loadWithUrdfLoader(text);
  // As in ROS, a mimic is not held to its own limits.
  for (const { name, mimics } of rig.controls) peer.joints[name].ignoreLimits = mimics !== null;
  const [joints, links] = [
    controls.map(({ name }) => peer.joints[name]),
    rig.nodes.map(({ name }) => peer.links[name]),
  ];
  const urdfLoader = (frame) => {
    const values = postures[frame % POSTURES];
    for (let i = 0; i < joints.length; i++) joints[i].setJointValue(values[i]);
    peer.updateMatrixWorld(true);
    for (let i = 0; i < links.length; i++) {
      const { elements } = links[i].matrixWorld;
      peerOut[3 * i] = elements[12];
      peerOut[3 * i + 1] = elements[13];
      peerOut[3 * i + 2] = elements[14];
    }
    return peerOut;
  };
  assertAgree(ours(7), urdfLoader(7), "the robots");
  report(`The PR2, with ${controls.length} joints and ${links.length} links`, [
    {
      work: "every joint set, then all worlds",
      against: "urdf-loader",
      rounds: race(ours, urdfLoader),
      must: 2,
      aim: 5,
    },
  ]);
}

/** Without its visuals, and with no local matrix composed again unless a joint moves it. */
function loadWithUrdfLoader(text) {
  const globals = { DOMParser, Document: class {}, Element: class {} };
  Object.assign(globalThis, globals);
  const peer = Object.assign(new URDFLoader(), { parseVisual: false }).parse(text);
  for (const name of Object.keys(globals)) delete globalThis[name];
  peer.traverse((object) => {
    object.updateMatrix();
    object.matrixAutoUpdate = object.isURDFJoint === true && object.jointType !== "fixed";
  });
  return peer;
}
