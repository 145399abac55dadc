// A made-up format, laid out as a folder in src/formats would be. A model is a line of `name height` for each node.

const codec = () => import("./codec.js");

export const toy = {
  name: "Toy",
  extensions: ["toy"],
  sideFiles: /\.heights$/,
  options: {
    towerAxis: { flag: "--tower-axis <axis>", help: "the axis along which a toy is stacked", value: ["x", "y"] },
    prefix: { flag: "--prefix <text>", help: "what a toy's names begin with", value: "text" },
    renames: { flag: "--rename <old=new>", help: "rename a toy's node", value: "pairs" },
  },
  readers: {
    text: {
      sniff: (text) => text.startsWith("TOY\n"),
      read: async (text, context, options) => (await codec()).readToy(text, context, options),
    },
    xml: {
      signature: "a <Toy> at the top",
      nodeTag: "brick",
      sniff: ({ root }) => root?.tag === "toy",
      read: async (document) => (await codec()).readToyXml(document),
    },
  },
  clipReader: {
    name: "a toy's dance",
    extensions: ["dance"],
    read: async (text, context, controls) => (await codec()).readDance(text, context, controls),
  },
  output: "toy",
  writer: { holds: "Names alone", input: "snapshot", write: async (snapshot) => (await codec()).writeToy(snapshot) },
};
