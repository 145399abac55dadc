export type { Live } from "../dom/live.js";
export { liveMotionPlot, motionPlot } from "./motion-plot.js";
export type { Panel } from "./panel-names.js";
export { plotRows, type RowPlotOptions } from "./plot-rows.js";
export { plotTrajectory, type PlotOptions, type SamplePlotOptions } from "./plot-trajectory.js";
export { clipPlot, livePlot } from "./rig-plots.js";
