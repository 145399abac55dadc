import { aim, input, reach, type Rig } from "rigstream";
import { Subject } from "rxjs";
import { Euler, Mesh, Object3D, Quaternion, Vector2, Vector3 } from "three";

declare const rig: Rig;

reach(rig, { node: "hand", target: new Vector3(), pole: new Vector3() });
reach(rig, { node: "hand", target: new Vector2(), pole: { position: new Vector3() } });
reach(rig, { node: "hand", target: { position: new Vector3(), rotation: new Quaternion() }, orient: true });
reach(rig, { node: "hand", target: new Object3D(), pole: new Mesh(), orient: true });
reach(rig, { node: "hand", target: input(new Vector3()), pole: new Subject<Object3D>() });
reach(rig, { node: "hand", target: rig.node("cup"), pole: rig.bone("thigh") });
aim(rig, { node: "head", target: new Vector3() });
aim(rig, { node: "head", target: [1, 2, 3] });

// @ts-expect-error A point has at least two coordinates.
aim(rig, { node: "head", target: { x: 1 } });
// @ts-expect-error Euler angles are not one of the forms of a rotation.
reach(rig, { node: "hand", target: { position: new Vector3(), rotation: new Euler() }, orient: true });
