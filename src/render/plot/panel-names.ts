// Apart from the drawing, so that the published types do not pull in Plot's and d3's.

export const PANELS = ["x", "y", "z", "angle", "speed", "path"] as const;
/** A coordinate, the joint angle or the speed over time; or the path in space. */
export type Panel = (typeof PANELS)[number];
