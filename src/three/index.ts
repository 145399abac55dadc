export { bindObject, type Binding, type BindOptions } from "../render/three/bind-object.js";
export { view3d } from "../render/three/view-3d.js";
export type { View3d } from "../render/three/view-element.js";
export type { View3dItem, View3dOptions } from "../render/three/view-options.js";
