import type { Model } from "../description/model.js";
import { leaderOf } from "../description/queries.js";
import { blend } from "../math/blend.js";
import { groupBy } from "../math/group-by.js";
import type { Placement } from "../math/transform.js";
import type { Pose } from "../runtime/pose.js";
import { sameData } from "../stream/same-data.js";
import { ballJoint, controlJoint, inPlane } from "./couplings.js";
import { frameOf, type Link, type Linkage } from "./links.js";
import type { Shape } from "./shapes.js";
import type { Frame, Simulation } from "./simulation.js";

/** The limp part of a rig at one moment. */
export interface Limp {
  /** What the nodes and controls are counted in. */
  readonly model: Model;
  readonly nodes: ReadonlyMap<number, Partial<Placement>>;
  readonly controls: ReadonlyMap<number, number>;
  /** In the world: the nodes that hang from nothing. */
  readonly tops: ReadonlyMap<number, Frame>;
}

/**
 * Builds a rig's links in a simulation, steps it, and reads it back. Joints take only rotations from it, so bones keep
 * their lengths.
 */
export class Fall {
  /** How it lay one step ago, which tells its velocities. */
  beforeLastStep: Limp | null = null;
  private readonly nodes = new Map<number, Partial<Placement>>();
  private readonly controls = new Map<number, number>();
  private readonly tops = new Map<number, Frame>();
  private readonly readers: (() => void)[] = [];
  /** Where each animated link was last led. */
  private readonly led = new Map<Link, Placement>();

  /** `earlier` is the pose `seconds` ago, for the velocities. */
  constructor(
    readonly simulation: Simulation,
    { links, carriers, isLimp }: Linkage,
    shapes: readonly Shape[],
    private readonly pose: Pose,
    earlier: Pose,
    seconds: number,
  ) {
    const { nodes, controls, dimensions } = pose.model;
    // What is not simulated must hold still too, or the clip would go on moving it.
    nodes.forEach(({ steps }, node) => {
      const { position, rotation, scale } = pose.local(node);
      if (isLimp(node) && steps.length === 0) this.nodes.set(node, { position, rotation, scale });
      for (const { control } of isLimp(node) ? steps : [])
        if (control !== null)
          this.controls.set(leaderOf(controls, control), pose.controlValue(leaderOf(controls, control)));
    });
    const parents = new Set(links.map(({ parent }) => parent));
    const shapesOn = groupBy(shapes, ({ node }) => carriers[node]);
    const needed = links.filter((link) => link.joint.kind !== "animated" || parents.has(link) || shapesOn.has(link));
    for (const link of needed.toReversed())
      simulation.addLink(link, frameOf(link, pose), shapesOn.get(link) ?? [], frameOf(link, earlier), seconds);
    for (const link of needed) {
      const { node, parent, joint } = link;
      const frames = (): [Frame, Frame] => [simulation.frameOf(parent!), simulation.frameOf(link)];
      if (joint.kind === "animated") {
        this.led.set(link, frameOf(link, pose));
      } else if (joint.kind === "free") {
        if (dimensions === 2) simulation.addJoint(link, inPlane(frameOf(link, pose)));
        this.readers.push(() => this.tops.set(node, simulation.frameOf(link)));
      } else if (joint.kind === "ball") {
        const ball = ballJoint({ ...link, joint }, pose);
        simulation.addJoint(link, ball);
        this.readers.push(() => this.nodes.set(node, { ...this.nodes.get(node), rotation: ball.read(...frames()) }));
      } else {
        const hinge = controlJoint({ ...link, joint }, pose);
        simulation.addJoint(link, hinge);
        this.readers.push(() => this.controls.set(joint.control, hinge.read(...frames())));
      }
    }
  }

  /** Animated links move evenly from where they were to where the rig has them now. */
  step(steps: number): void {
    const moves = this.moves();
    for (let step = 1; step <= steps; step++) {
      if (moves.length === 0 && this.simulation.isResting) return;
      for (const { link, from, to } of moves) {
        this.simulation.lead(link, blend(from, to, step / steps));
        this.led.set(link, to);
      }
      if (step === steps) this.beforeLastStep = this.read();
      this.simulation.step();
      if (this.controls.size > 0) this.readers.forEach((read) => read());
    }
  }

  isDisturbed(): boolean {
    return this.moves().length > 0;
  }

  private moves(): { link: Link; from: Placement; to: Placement }[] {
    return [...this.led]
      .map(([link, from]) => ({ link, from, to: frameOf(link, this.pose) }))
      .filter(({ from, to }) => !sameData(from, to));
  }

  read(): Limp {
    for (const read of this.readers) read();
    return {
      model: this.pose.model,
      nodes: new Map(this.nodes),
      controls: new Map(this.controls),
      tops: new Map(this.tops),
    };
  }
}
