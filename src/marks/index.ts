export { bodyMark, onionSkinMark, skeletonMark, trailMark } from "../render/plot/marks.js";
