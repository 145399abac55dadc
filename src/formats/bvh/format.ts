import type { Format } from "../format.js";
import type { PositionChannels } from "./motion.js";

export interface BvhOptions {
  /** BVH: whether a position channel replaces the joint's OFFSET (the default) or adds to it. */
  readonly positionChannels?: PositionChannels;
}

export const bvh: Format<"bvh", BvhOptions> = {
  name: "BVH",
  extensions: ["bvh"],
  options: {
    positionChannels: {
      flag: "--position-channels <how>",
      help: "what BVH positions do to OFFSET",
      value: ["replace", "add"],
    },
  },
  readers: {
    text: {
      sniff: (text) => /^\s*(hierarchy|root)\b/i.test(text),
      read: async (text, context, { positionChannels }) =>
        (await import("./read-bvh.js")).readBvh(text, context, positionChannels ?? "replace"),
    },
  },
  output: "bvh",
  writer: {
    holds: "Skeleton and one clip",
    input: "snapshot",
    write: async (snapshot) => (await import("./write-bvh.js")).writeBvh(snapshot),
  },
};
