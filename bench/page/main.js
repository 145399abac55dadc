// Six live plots and the figure. With ?plot, each plot is made again on every frame, as a notebook does with Plot
// alone.

import * as Plot from "@observablehq/plot";
import { analyseLive, createPlayer, parseRig, thickBones } from "rigstream";
import { liveMotionPlot } from "rigstream/plot";
import { figure } from "rigstream/view";

function redrawn(rig, quantities, { width, panelHeight }) {
  const holder = document.createElement("div");
  analyseLive(rig, quantities).subscribe((rows) =>
    holder.replaceChildren(
      Plot.line(rows, { x: "time", y: "value", stroke: "series" }).plot({ width, height: panelHeight }),
    ),
  );
  return holder;
}

window.start = async (text) => {
  const rig = await parseRig(text);
  const [a, b, c] = [0.1, 0.3, 0.6].map((share) => rig.nodes[Math.floor(share * rig.nodes.length)].name);
  const quantities = [{ angle: a }, { angle: b }, { position: a }, { position: c }, { speed: c }, { euler: b }];
  const plot = location.search === "?plot" ? redrawn : liveMotionPlot;
  document.body.append(
    ...quantities.map((quantity) => plot(rig, [quantity], { width: 400, panelHeight: 160 })),
    figure(thickBones(rig, { view: "side" }), { width: 400, height: 300 }),
  );
  createPlayer(rig).play();
};
