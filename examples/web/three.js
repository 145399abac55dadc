import { createPlayer } from "rigstream";
import { bindObject } from "rigstream/three";
import {
  BoxGeometry,
  GridHelper,
  Group,
  Mesh,
  MeshNormalMaterial,
  PerspectiveCamera,
  Scene,
  WebGLRenderer,
} from "three";
import { rig } from "./walker.js";

// Any objects will do, such as a loaded character's bones. They only need the nodes' names.
const beads = new Group();
const bead = new Mesh(new BoxGeometry(8, 8, 8), new MeshNormalMaterial());
for (const { name } of rig.nodes) beads.add(Object.assign(bead.clone(), { name }));
bindObject(rig, beads, { space: "world" });

const scene = new Scene().add(beads, new GridHelper(1600, 32));
const camera = new PerspectiveCamera(35, 640 / 480, 10, 5000);
const renderer = new WebGLRenderer({ antialias: true });
renderer.setSize(640, 480);
document.querySelector("main").append(renderer.domElement);

rig.node("Hips").subscribe(({ position: [x, , z] }) => {
  camera.position.set(x + 330, 140, z + 200);
  camera.lookAt(x, 90, z);
});
renderer.setAnimationLoop(() => renderer.render(scene, camera));
createPlayer(rig).play();
