export { view3d, type View3d, type View3dOptions } from "./view-3d.js";
export { bindObject, type Binding, type BindOptions } from "./bind-object.js";
