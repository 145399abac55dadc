import { Group, type InterleavedBufferAttribute } from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";
import type { Vec3 } from "../../../math/vector.js";
import type { Rig } from "../../../rig/rig.js";
import { pointOf, type TargetHandle } from "../../../scene/selection.js";
import { sameData } from "../../../stream/same-data.js";
import type { Stream } from "../../../stream/stream.js";
import type { Drawable } from "./drawable.js";

/** How many segments a trail keeps. It gains one in each frame in which its point moves. */
const MAX_SEGMENTS = 180;
/** A longer step of the rig's time, or any step back, is a seek or a loop, and restarts the trails. In seconds. */
const LONGEST_STEP = 0.5;

interface Trail {
  points: Vec3[];
  readonly line: LineSegments2;
}

/** A line behind each of some nodes and bones. A trail lasts for as long as its node or bone is in the list. */
export function trailDrawable(rig: Rig, handles$: Stream<readonly TargetHandle[]>, color: string): Drawable {
  const object = new Group();
  const material = new LineMaterial({ color, linewidth: 2 });
  const trails = new Map<TargetHandle, Trail>();
  let time = rig.time.value;

  const start = (handle: TargetHandle): Trail => {
    const line = new LineSegments2(
      new LineSegmentsGeometry().setPositions(new Float32Array(6 * MAX_SEGMENTS)),
      material,
    );
    object.add(Object.assign(line, { frustumCulled: false }));
    return trails.set(handle, { points: [], line }).get(handle)!;
  };
  const erase = (handle: TargetHandle): void => {
    trails.get(handle)!.line.removeFromParent().geometry.dispose();
    trails.delete(handle);
  };
  return {
    object,
    sources: [handles$],
    update() {
      const step = rig.time.value - time;
      time = rig.time.value;
      const gone = [...trails.keys()].filter((handle) => !handles$.value.includes(handle));
      gone.forEach(erase);
      const extended = handles$.value.map((handle) =>
        extend(trails.get(handle) ?? start(handle), pointOf(handle), step < 0 || step > LONGEST_STEP),
      );
      return gone.length > 0 || extended.includes(true);
    },
    dispose() {
      [...trails.keys()].forEach(erase);
      material.dispose();
    },
  };
}

/** Returns false where the trail already ends at that point. */
function extend(trail: Trail, point: Vec3, restart: boolean): boolean {
  if (sameData(trail.points.at(-1), point)) return false;
  trail.points = [...(restart ? [] : trail.points.slice(-MAX_SEGMENTS)), point];
  const { geometry } = trail.line;
  const { data } = geometry.attributes.instanceStart as InterleavedBufferAttribute;
  data.array.set(trail.points.slice(1).flatMap((end, i) => [...trail.points[i], ...end]));
  data.needsUpdate = true;
  geometry.instanceCount = trail.points.length - 1;
  return true;
}
