export type { Live } from "../render/dom/live.js";
export { liveMotionPlot, motionPlot } from "../render/plot/motion-plot.js";
export type { Panel } from "../render/plot/panel-names.js";
export { plotRows, type RowPlotOptions } from "../render/plot/plot-rows.js";
export { plotTrajectory, type PlotOptions, type SamplePlotOptions } from "../render/plot/plot-trajectory.js";
export { clipPlot, livePlot } from "../render/plot/rig-plots.js";
