import { Subscription } from "rxjs";
import { Matrix4, PropertyBinding, type Mesh, type Object3D, type SkinnedMesh } from "three";
import { checkChoice, checkFields } from "../../description/check-values.js";
import { RigError, show } from "../../description/errors.js";
import { unknownName } from "../../description/names.js";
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
  /** The nodes that found no object. */
  readonly unbound: readonly string[];
  /** The objects keep their last pose. */
  dispose(): void;
}

/**
 * Drives your own three.js objects from a rig, by name: all under `root`, the bones of any skinned mesh, and morph
 * targets.
 */
export function bindObject(rig: Rig, root: Object3D, options: BindOptions = {}): Binding {
  const { names = {}, space = "local" } = checkFields(options, ["names", "space"], "the binding's options");
  checkChoice(space, ["local", "world"], "the space");
  const objects = new Map<string, Object3D>();
  root.traverse((object) => {
    for (const own of [object, ...((object as Partial<SkinnedMesh>).skeleton?.bones ?? [])])
      if (!objects.has(own.name)) objects.set(own.name, own);
  });
  const renamed = new Map(Object.entries(names).map(([node, name]) => [rig.node(node), name]));
  for (const name of renamed.values()) if (!objects.has(name)) throw unknownName("object", name, objects.keys());
  // three's loaders take the spaces, dots and colons out of names.
  const objectOf = (node: RigNode): Object3D | undefined =>
    objects.get(renamed.get(node) ?? node.name) ?? objects.get(PropertyBinding.sanitizeNodeName(node.name));
  const pairs = rig.nodes.flatMap((node) => (objectOf(node) ? [{ node, object: objectOf(node)! }] : []));
  if (pairs.length === 0)
    throw new RigError(`no object under ${show(root.name)} is named as a node is; give the option names`, {
      file: rig.name,
    });

  const ending = new Subscription();
  for (const { node, object } of pairs) {
    if (space === "local") {
      ending.add(
        node.local$.subscribe(({ position, rotation, scale }) => {
          object.position.fromArray(position);
          object.quaternion.set(...rotation);
          object.scale.fromArray(scale);
          if (!object.matrixAutoUpdate) object.updateMatrix();
        }),
      );
    }
    if (node.weights$.value.length === 0) continue;
    const morphing = [
      object,
      ...object.children.filter((child) => !pairs.some((pair) => pair.object === child)),
    ] as Partial<Mesh>[];
    ending.add(
      node.weights$.subscribe((weights) =>
        morphing.forEach(({ morphTargetInfluences: own }) => own && Object.assign(own, weights)),
      ),
    );
  }
  if (space === "world") ending.add(rig.core.changes$.subscribe(() => matchWorlds(rig, root, pairs)));
  return {
    unbound: rig.nodes.filter((node) => !objectOf(node)).map(({ name }) => name),
    dispose: () => ending.unsubscribe(),
  };
}

/** The root itself is left where the user put it. */
function matchWorlds(rig: Rig, root: Object3D, pairs: readonly { node: RigNode; object: Object3D }[]): void {
  const [matrices, world] = [rig.worldMatrices(), new Matrix4()];
  root.updateWorldMatrix(true, false);
  for (const { node, object } of pairs) {
    if (object === root) continue;
    object.parent?.updateWorldMatrix(true, false);
    world.fromArray(matrices, 16 * node.index).premultiply(root.matrixWorld);
    if (object.parent) world.premultiply(object.matrix.copy(object.parent.matrixWorld).invert());
    object.matrix.copy(world).decompose(object.position, object.quaternion, object.scale);
  }
}
