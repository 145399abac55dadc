import { Plane, Vector3 } from "three";
import type { Targets } from "../../analysis/measure.js";
import { RigError } from "../../description/errors.js";
import type { Constraint } from "../../ik/constraint.js";
import { reach } from "../../ik/reach.js";
import { untransformPoint } from "../../math/transform.js";
import type { Vec3 } from "../../math/vector.js";
import type { Rig } from "../../rig/rig.js";
import { selectionAfter } from "../../scene/selection.js";
import { input, type Input } from "../../stream/input.js";
import type { Drawable, PickHit } from "./drawables/drawable.js";
import type { Viewport } from "./viewport.js";

/** A press that moves fewer pixels than this is a click. */
const CLICK = 4;

interface Press {
  readonly event: PointerEvent;
  readonly picked: PickHit;
  /** The picked point in its node's frame. */
  readonly offset: Vec3;
  drag: { target: Input<Vec3>; constraint: Constraint<unknown> } | null;
}

/** Click to select, and drag to pose. A drag anywhere else is left to the orbit. */
export class Pointer {
  private press: Press | null = null;
  private readonly listening = new AbortController();

  constructor(
    private readonly rig: Rig,
    private readonly viewport: Viewport,
    private readonly drawables: readonly Drawable[],
    private readonly options: { selection?: Input<Targets>; posing: boolean },
  ) {
    const canvas = viewport.orbit.domElement as HTMLElement;
    // Capturing gets there before the orbit does.
    const how = { signal: this.listening.signal, capture: true };
    canvas.addEventListener("pointerdown", (event) => this.down(event, canvas), how);
    canvas.addEventListener("pointermove", (event) => this.move(event), how);
    canvas.addEventListener("pointerup", (event) => this.up(event), how);
    canvas.addEventListener("pointercancel", () => this.end(), how);
    canvas.addEventListener("keydown", ({ key }) => key === "Escape" && this.end(), how);
  }

  get isDragging(): boolean {
    return Boolean(this.press?.drag);
  }

  dispose(): void {
    this.listening.abort();
    this.end();
  }

  private down(event: PointerEvent, canvas: HTMLElement): void {
    if (event.button !== 0 || this.press || !(this.options.posing || this.options.selection)) return;
    const ray = this.viewport.rayAt(event);
    const [picked] = this.drawables
      .flatMap((drawable) => drawable.pick?.(ray) ?? [])
      .sort((a, b) => a.distance - b.distance);
    const offset = picked && untransformPoint(this.rig.nodes[picked.node].value.matrix, picked.point);
    if (!offset) return;
    this.press = { event, picked, offset, drag: null };
    this.viewport.orbit.enabled = !this.options.posing;
    canvas.setPointerCapture(event.pointerId);
  }

  private move(event: PointerEvent): void {
    const { press, rig, viewport } = this;
    if (press?.event.pointerId !== event.pointerId) return;
    if (!press.drag && Math.hypot(event.clientX - press.event.clientX, event.clientY - press.event.clientY) < CLICK)
      return;
    if (!this.options.posing) return this.end();
    try {
      if (!press.drag) {
        const target = input(press.picked.point);
        press.drag = {
          target,
          constraint: reach(rig, { node: rig.nodes[press.picked.node].name, offset: press.offset, target }),
        };
      }
    } catch (error) {
      // No joint moves this part.
      if (error instanceof RigError) return this.end();
      throw error;
    }
    // It moves at the depth at which it was picked or, in a flat rig, in the rig's plane.
    const normal = rig.dimensions === 2 ? new Vector3(0, 0, 1) : viewport.camera.getWorldDirection(new Vector3());
    const point = viewport
      .rayAt(event)
      .ray.intersectPlane(
        new Plane().setFromNormalAndCoplanarPoint(normal, new Vector3(...press.picked.point)),
        new Vector3(),
      );
    if (point) press.drag.target.set(point.toArray());
  }

  private up(event: PointerEvent): void {
    const { press, rig } = this;
    const { selection } = this.options;
    if (press?.event.pointerId !== event.pointerId) return;
    if (press.drag) press.drag.constraint.keep();
    else selection?.set(selectionAfter(selection.value, "nodes", rig.nodes[press.picked.joint].name, event.shiftKey));
    this.end();
  }

  private end(): void {
    this.press?.drag?.constraint.dispose();
    this.press = null;
    this.viewport.orbit.enabled = true;
  }
}
