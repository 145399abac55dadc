import { Subscription } from "rxjs";
import { Matrix4, PropertyBinding, type Mesh, type Object3D, type SkinnedMesh } from "three";
import { checkChoice, checkFields } from "../../description/check-values.js";
import { RigError, show } from "../../description/errors.js";
import { unknownName } from "../../description/names.js";
import type { Placement } from "../../math/transform.js";
import type { RigNode } from "../../rig/node.js";
import type { Rig } from "../../rig/rig.js";

export interface BindOptions {
  /** The object's name for each node whose name it does not share. */
  readonly names?: Readonly<Record<string, string>>;
  /**
   * `local` (the default) copies local transforms. `world` matches world transforms, within the root, where the two
   * trees differ.
   */
  readonly space?: "local" | "world";
}

export interface Binding {
  /** The names of the nodes that have no object, as the tree is now. */
  readonly unbound: readonly string[];
  /** Stops driving the objects, which keep their last pose. */
  dispose(): void;
}

/** A node and the object that it drives. */
interface Pair {
  readonly node: RigNode;
  readonly object: Object3D;
}

/**
 * Drives your own three.js objects from a rig, by name: all under `root`, the bones of any skinned mesh, and morph
 * targets. After each edit of the rig's tree, nodes and objects are matched again.
 */
export function bindObject(rig: Rig, root: Object3D, options: BindOptions = {}): Binding {
  const { names = {}, space = "local" } = checkFields(options, ["names", "space"], "the binding's options");
  checkChoice(space, ["local", "world"], "the space");
  // By the node's own name, since `names` may refer to it as `#index`, and a node that is removed may come back.
  const renamed = new Map(Object.entries(names).map(([node, name]) => [rig.node(node).name, name]));
  const objects = objectsByName(root);
  for (const name of renamed.values()) if (!objects.has(name)) throw unknownName("object", name, objects.keys());
  if (match(rig, objects, renamed).pairs.length === 0)
    throw new RigError(`no object under ${show(root.name)} is named as a node is; give the option names`, {
      file: rig.name,
    });

  let unbound: readonly string[] = [];
  let driving: Subscription | undefined;
  const watchingTree = rig.core.model$.subscribe(() => {
    driving?.unsubscribe();
    const matched = match(rig, objectsByName(root), renamed);
    unbound = matched.unbound;
    driving = drive(rig, root, matched.pairs, space);
  });
  return {
    get unbound() {
      return unbound;
    },
    dispose() {
      watchingTree.unsubscribe();
      driving?.unsubscribe();
    },
  };
}

/** Where several objects have one name, the first is taken. */
function objectsByName(root: Object3D): Map<string, Object3D> {
  const objects = new Map<string, Object3D>();
  root.traverse((object) => {
    for (const own of [object, ...((object as Partial<SkinnedMesh>).skeleton?.bones ?? [])])
      if (!objects.has(own.name)) objects.set(own.name, own);
  });
  return objects;
}

function match(
  rig: Rig,
  objects: ReadonlyMap<string, Object3D>,
  renamed: ReadonlyMap<string, string>,
): { pairs: Pair[]; unbound: string[] } {
  const [pairs, unbound]: [Pair[], string[]] = [[], []];
  for (const node of rig.nodes) {
    // three's loaders take the spaces, dots and colons out of names.
    const object =
      objects.get(renamed.get(node.name) ?? node.name) ?? objects.get(PropertyBinding.sanitizeNodeName(node.name));
    if (object) pairs.push({ node, object });
    else unbound.push(node.name);
  }
  return { pairs, unbound };
}

function drive(rig: Rig, root: Object3D, pairs: readonly Pair[], space: "local" | "world"): Subscription {
  const driving = new Subscription();
  for (const { node, object } of pairs) {
    if (space === "local") driving.add(node.local$.subscribe((local) => copyLocal(local, object)));
    if (node.weights$.value.length === 0) continue;
    // three's loaders make a mesh with several primitives into a group with a child for each.
    const morphing = [
      object,
      ...object.children.filter((child) => !pairs.some((pair) => pair.object === child)),
    ] as Partial<Mesh>[];
    driving.add(
      node.weights$.subscribe((weights) =>
        morphing.forEach(({ morphTargetInfluences: own }) => own && Object.assign(own, weights)),
      ),
    );
  }
  if (space === "world") driving.add(rig.core.changes$.subscribe(() => copyWorlds(rig, root, pairs)));
  return driving;
}

function copyLocal({ position, rotation, scale }: Placement, object: Object3D): void {
  object.position.fromArray(position);
  object.quaternion.set(...rotation);
  object.scale.fromArray(scale);
  if (!object.matrixAutoUpdate) object.updateMatrix();
}

/** The root itself is left where the user put it. */
function copyWorlds(rig: Rig, root: Object3D, pairs: readonly Pair[]): void {
  const [matrices, world] = [rig.worldMatrices(), new Matrix4()];
  root.updateWorldMatrix(true, false);
  for (const { node, object } of pairs) {
    // In the commit that removes a node, this may run before the pairs have been matched again.
    if (object === root || node.index < 0) continue;
    object.parent?.updateWorldMatrix(true, false);
    world.fromArray(matrices, 16 * node.index).premultiply(root.matrixWorld);
    if (object.parent) world.premultiply(object.matrix.copy(object.parent.matrixWorld).invert());
    object.matrix.copy(world).decompose(object.position, object.quaternion, object.scale);
  }
}
