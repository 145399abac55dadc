import { Group, type InterleavedBufferAttribute } from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";
import type { Targets } from "../../../analysis/measure.js";
import type { Vec3 } from "../../../math/vector.js";
import type { Rig } from "../../../rig/rig.js";
import { pointsOf } from "../../../scene/selection.js";
import { sameData } from "../../../stream/same-data.js";
import type { Stream } from "../../../stream/stream.js";
import type { Drawable } from "./drawable.js";

/** The places that a trail remembers, one for each frame in which its point moved. */
const LENGTH = 180;
/** A longer leap of the rig's time, or any way back, is a seek or a loop, and starts the trails again. */
const LONGEST_STEP = 0.5;

export function trailDrawable(rig: Rig, targets: Stream<Targets>, color: string): Drawable {
  const object = new Group();
  const material = new LineMaterial({ color, linewidth: 2 });
  let trails: { points: Vec3[]; line: LineSegments2 }[] = [];
  let [followed, time]: [Targets | null, number] = [null, rig.time.value];
  const free = (): void => trails.forEach(({ line }) => line.removeFromParent().geometry.dispose());
  return {
    object,
    sources: [targets],
    update() {
      const points = pointsOf(rig, targets.value);
      const step = rig.time.value - time;
      let changed = followed !== targets.value;
      if (changed) {
        free();
        trails = points.map(() => ({
          points: [],
          line: new LineSegments2(new LineSegmentsGeometry().setPositions(new Float32Array(6 * LENGTH)), material),
        }));
        for (const { line } of trails) object.add(Object.assign(line, { frustumCulled: false }));
      }
      [followed, time] = [targets.value, rig.time.value];
      trails.forEach((trail, i) => {
        if (sameData(trail.points.at(-1), points[i])) return;
        changed = true;
        trail.points = [...(step < 0 || step > LONGEST_STEP ? [] : trail.points.slice(-LENGTH)), points[i]];
        const { data } = trail.line.geometry.attributes.instanceStart as InterleavedBufferAttribute;
        data.array.set(trail.points.slice(1).flatMap((point, at) => [...trail.points[at], ...point]));
        data.needsUpdate = true;
        trail.line.geometry.instanceCount = trail.points.length - 1;
      });
      return changed;
    },
    dispose: () => (free(), material.dispose()),
  };
}
