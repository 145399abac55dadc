// Random edits of the tree, mixed with writes, batches, undo and subscriptions. The test keeps a plain account of what
// the rig should be, and after each commit builds a rig afresh from that.

import fc from "fast-check";
import { batch, createHistory, createRig, input, parseRig, thickBones, writeRig } from "rigstream";
import { take } from "rxjs";
import { Matrix4, Quaternion, Vector3 } from "three";
import { expect, test } from "vitest";
import { expectNear, record } from "../support/checks.js";
import { anyNumber, anyRotation, anyVector } from "../support/rigs.js";

const some = (fields) => fc.record(fields, { requiredKeys: [] });
const anyEdit = some({ position: anyVector(3), rotation: anyRotation, scale: fc.constantFrom(0.5, 1, 2) });
const anyKeys = fc.tuple(anyVector(3), anyVector(3));
const step = (type, fields = {}) => fc.record({ type: fc.constant(type), pick: fc.nat(), ...fields });
const anyWrite = fc.oneof(
  step("add", { edit: anyEdit, name: fc.nat(11) }),
  step("add", { edit: anyEdit, name: fc.nat(11) }),
  step("mount", { name: fc.nat(2), value: anyNumber(90) }),
  step("remove"),
  step("attach", { other: fc.nat(), keepWorld: fc.boolean() }),
  step("set", { edit: anyEdit }),
  step("release"),
  step("control", { value: anyNumber(90) }),
  step("time", { time: anyNumber(1.2) }),
  step("addClip", { name: fc.nat(2), keys: anyKeys }),
  step("removeClip"),
  step("play"),
  step("layer", { other: fc.nat() }),
  step("read"),
);
const anyCommit = fc.oneof(
  { weight: 5, arbitrary: fc.record({ writes: fc.array(anyWrite, { minLength: 1, maxLength: 4 }), how: fc.constantFrom("batch", "batch", "fails", "subscriber") }) },
  fc.record({ how: fc.constantFrom("undo", "undo", "redo") }),
  { weight: 2, arbitrary: fc.record({ how: fc.constantFrom("subscribe", "subscribe", "unsubscribe"), pick: fc.nat(), kind: fc.nat() }) },
); // prettier-ignore

const JOINT = [{ type: "rotate", axis: [0, 1, 1], control: "turn" }];
const guestNodes = (prefix) => [
  { name: `${prefix}base`, position: [1, 0, 0], steps: JOINT.map((own) => ({ ...own, control: `${prefix}turn` })) },
  { name: `${prefix}tool`, parent: `${prefix}base`, position: [0, 2, 0] },
];

/** An `id` tells a node from a later one of the same name. */
const START = {
  nodes: [
    { id: 0, name: "root" },
    { id: 1, name: "arm", parent: "root", position: [1, 0, 1] },
    { id: 2, name: "hand", parent: "arm", position: [0, 2, 0] },
  ],
  clips: [{ name: "sway", tracks: [{ node: "arm", property: "position", times: [0, 1], values: [[1, 0, 1], [3, 1, 0]] }] }],
  playing: { time: 0, clip: "sway", layers: [] },
}; // prettier-ignore

const controlsOf = (nodes) => nodes.flatMap(({ steps, value }) => (steps ? { name: steps[0].control, value } : []));

function afresh({ nodes, clips, playing }) {
  return createRig({
    nodes: nodes.map(({ name, parent, position, rotation, scale, steps }) => ({
      name,
      parent,
      position,
      rotation,
      scale,
      steps,
    })),
    controls: controlsOf(nodes).map(({ name }) => ({ name })),
    clips,
    pose: {
      ...playing,
      nodes: nodes.flatMap(({ name, held }) => (held ? { name, ...held } : [])),
      controls: controlsOf(nodes),
    },
  });
}

function namesWithin({ nodes }, root) {
  const within = new Set([root]);
  for (const name of within) for (const node of nodes) if (node.parent === name) within.add(node.name);
  return within;
}

/** What plays is no edit: it only loses what the rig no longer has. */
function prune({ nodes, clips, playing }) {
  const [hasClip, hasNode] = [clips, nodes].map((list) => (wanted) => list.some(({ name }) => name === wanted));
  playing.clip = hasClip(playing.clip) ? playing.clip : null;
  for (const layer of playing.layers)
    layer.mask = Object.fromEntries(Object.entries(layer.mask).filter(([name]) => hasNode(name)));
  playing.layers = playing.layers.filter(({ clip, mask }) => hasClip(clip) && Object.keys(mask).length > 0);
}

function weightIn(mask, account, name) {
  return name === undefined
    ? 0
    : (mask[name] ?? weightIn(mask, account, account.nodes.find((node) => node.name === name).parent));
}

/** Moves a node's own transform, what is set on it and its tracks into another frame, in three.js's maths. */
function restate(account, node, parent) {
  const rig = afresh(account);
  const worldOf = (name) => (name ? new Matrix4().fromArray(rig.node(name).value.matrix) : new Matrix4());
  const change = worldOf(parent).invert().multiply(worldOf(node.parent));
  const [turn, stretch] = [new Quaternion(), new Vector3()];
  change.decompose(new Vector3(), turn, stretch);
  const moved = (position) => new Vector3(...position).applyMatrix4(change).toArray();
  const restated = ({ position, rotation, scale }) => ({
    ...(position && { position: moved(position) }),
    ...(rotation && { rotation: turn.clone().multiply(new Quaternion(...rotation)).toArray() }), // prettier-ignore
    ...(scale && { scale: scale * stretch.x }),
  });
  Object.assign(node, restated({ position: [0, 0, 0], rotation: [0, 0, 0, 1], scale: 1, ...node }));
  node.held &&= restated(node.held);
  for (const layer of account.playing.layers) {
    const [own, above] = [node.name, parent].map((name) => weightIn(layer.mask, account, name));
    if (own !== above) layer.mask = { ...layer.mask, [node.name]: own };
  }
  for (const track of account.clips.flatMap(({ tracks }) => tracks))
    if (track.node === node.name) track.values = track.values.map(moved);
}

/** Makes one write to the rig, and the same to the account. `handles` has each node's by its id. */
function perform(write, rig, account, handles) {
  const { nodes, clips, playing } = account;
  const [node, other] = [write.pick, write.other].map((pick) => nodes[pick % nodes.length]);
  const [handle, clip] = [handles[node.id], clips[write.pick % clips.length]];
  const isFree = (list, name) => !list.some((own) => own.name.startsWith(name));
  const enter = (added, own) => nodes.push({ ...added, id: handles.push(own) - 1 });
  const actions = {
    add() {
      const added = { name: `n${write.name}.`, parent: node.name, ...write.edit };
      if (isFree(nodes, added.name)) enter(added, rig.add(added));
    },
    mount() {
      const [name, prefix] = [`m${write.name}`, `m${write.name}_`];
      // In a subscriber, the handles of the nodes inside cannot be looked up until the next commit.
      if (!isFree(nodes, name) || write.isDeferred) return;
      const guest = createRig({ nodes: guestNodes(""), controls: [{ name: "turn" }] });
      guest.control("turn").set(write.value);
      enter({ name, parent: node.name }, rig.mount(guest, { name, prefix, parent: node.name }));
      for (const own of guestNodes(prefix)) enter({ parent: name, ...own, value: write.value }, rig.node(own.name));
    },
    remove() {
      const gone = namesWithin(account, node.name);
      if (gone.size === nodes.length) return;
      handle.remove();
      account.nodes = nodes.filter(({ name }) => !gone.has(name));
      for (const own of clips) own.tracks = own.tracks.filter((track) => !gone.has(track.node));
    },
    attach() {
      const parent = namesWithin(account, node.name).has(other.name) ? undefined : other.name;
      // In a subscriber, the world to keep is that of the frame in which the write's turn comes.
      handle.attach(parent ?? null, { keepWorld: write.keepWorld });
      if (write.keepWorld && parent !== node.parent) restate(account, node, parent);
      node.parent = parent;
    },
    set: () => (handle.set(write.edit), (node.held = { ...node.held, ...write.edit })),
    release: () => (handle.release(), delete node.held),
    control: () => node.steps && rig.control(node.steps[0].control).set((node.value = write.value)),
    time: () => rig.time.set((playing.time = write.time)),
    addClip() {
      const added = {
        name: `c${write.name}`,
        tracks: [{ node: node.name, property: "position", times: [0, 1], values: write.keys }],
      };
      if (isFree(clips, added.name)) (rig.addClip(added), clips.push(structuredClone(added)));
    },
    removeClip: () => clip && (rig.removeClip(clip.name), clips.splice(clips.indexOf(clip), 1)),
    play: () => rig.clip.set((playing.clip = clip?.name ?? null)),
    layer: () =>
      rig.layers.set((playing.layers = clip ? [{ clip: clip.name, weight: 0.4, mask: { [other.name]: 1 } }] : [])),
    read: () => [handle.value, rig.bones.map(({ value }) => value), rig.worldMatrices()],
  };
  actions[write.type]();
  prune(account);
}

const numbersOf = (value) => (value.matrix ? value.matrix : value.head ? [value.head, value.tail] : value);
const STREAMS = [
  (node) => node,
  (node) => node.local$,
  (node) => node.position$,
  (node, rig) => node.parent && rig.bone(`${node.parent.name}/${node.name}`),
];

function check(rig, account, handles) {
  const fresh = afresh(account);
  expect(rig.structure$.value).toEqual(fresh.structure$.value);
  expect([rig.clip.value, rig.layers.value, rig.timeline$.value]).toEqual([
    fresh.clip.value,
    fresh.layers.value,
    fresh.timeline$.value,
  ]);
  for (const { id, name } of account.nodes) expect(rig.nodes[fresh.node(name).index]).toBe(handles[id]);
  return fresh;
}

test("after any mix of tree edits, writes, batches, undo and subscriptions, a rig is as one built afresh, and its streams have kept their promises", async () => {
  const property = async (commits) => {
    let account = structuredClone(START);
    const rig = afresh(account);
    const [handles, history, body] = [[...rig.nodes], createHistory(rig), thickBones(rig)];
    const [past, future] = [[], []];
    const errors = record(rig.errors$);
    const watched = [];
    const subscribe = (node, kind) => {
      const stream = STREAMS[kind](handles[node.id], rig);
      if (!stream) return;
      // Whole frames: what a subscriber reads of the rest of the rig is what all will read once the commit is over.
      const glimpses = [];
      const glimpsing = stream.subscribe(() => glimpses.push(JSON.stringify([...rig.worldMatrices()])));
      watched.push({ id: node.id, kind, stream, values: record(stream), glimpses, glimpsing });
    };
    account.nodes.forEach((node, i) => [i, 3].forEach((kind) => subscribe(node, kind)));
    const whole = [rig.structure$, rig.clip, rig.layers, rig.timeline$, body.outline$].map(record);

    for (const { how, writes, pick, kind } of commits) {
      const [counts, wholeCounts] = [watched.map(({ values }) => values.length), whole.map(({ length }) => length)];
      const [draft, structure] = [structuredClone(account), rig.nodes];
      const writeAll = (isDeferred) =>
        writes.forEach((write) => perform({ ...write, isDeferred }, rig, draft, handles));
      if (how === "subscribe") subscribe(account.nodes[pick % account.nodes.length], kind % STREAMS.length);
      if (how === "unsubscribe" && watched.length > 0) {
        const [{ values, glimpsing }] = watched.splice(pick % watched.length, 1);
        (values.stop(), glimpsing.unsubscribe());
      }
      if (how.endsWith("subscribe")) continue;
      if (how === "fails") expect(() => batch(() => (writeAll(false), JSON.parse("{")))).toThrow(SyntaxError);
      if (how === "batch") batch(() => writeAll(false));
      if (how === "subscriber") {
        let failure;
        input(0).pipe(take(1)).subscribe(() => { try { writeAll(true); } catch (error) { failure = error; } }); // prettier-ignore
        if (failure) throw failure;
      }
      if (how === "batch" || how === "subscriber") {
        // A commit is a step if it changes an edit, or makes a tree at all, even one like the last.
        const held = ({ nodes }) =>
          JSON.stringify(
            nodes.map((own) => [own.held?.position, own.held?.rotation, own.held?.scale, !own.held, own.value]),
          );
        if (rig.nodes !== structure || held(draft) !== held(account)) (past.push(account), (future.length = 0));
        account = draft;
      }
      const [from, to] = how === "undo" ? [past, future] : how === "redo" ? [future, past] : [[]];
      if (how === "undo" || how === "redo") history[how]();
      if (from.length > 0) {
        to.push(account);
        // Which clip and layers come back is tested by example, so here they are taken from the rig.
        account = {
          ...from.pop(),
          playing: { time: account.playing.time, clip: rig.clip.value, layers: structuredClone(rig.layers.value) },
        };
      }

      const fresh = check(rig, account, handles);
      const frame = JSON.stringify([...rig.worldMatrices()]);
      const most = how === "fails" ? 0 : 1;
      const expectOnlyNews = (values, count) => {
        expect(values.length - count).toBeLessThanOrEqual(most);
        if (values.length > count) expect(JSON.stringify(values.at(-1))).not.toBe(JSON.stringify(values.at(-2)));
      };
      whole.forEach((values, i) => expectOnlyNews(values, wholeCounts[i]));
      watched.forEach(({ id, kind, stream, values, glimpses }, i) => {
        expectOnlyNews(values, counts[i]);
        if (values.length > counts[i]) expect(glimpses.at(-1)).toBe(frame);
        const node = account.nodes.find((own) => own.id === id);
        const isThere = node !== undefined && (kind < 3 || stream.index >= 0);
        if (!isThere) expect(values.completed).toBe(true);
        if (values.completed) return;
        expect(values.at(-1)).toBe(stream.value);
        expectNear(numbersOf(stream.value), numbersOf(STREAMS[kind](fresh.node(node.name), fresh).value), 1e-6);
      });
      for (const ended of watched.filter(({ values }) => values.completed)) {
        expect(ended.stream.index ?? handles[ended.id].index).toBe(-1);
        watched.splice(watched.indexOf(ended), 1);
      }
      expectNear(rig.worldMatrices(), fresh.worldMatrices(), 1e-6);
      expect(whole.at(-1).at(-1)).toEqual(thickBones(rig).outline$.value);
    }
    const saved = await parseRig((await writeRig(rig, "rig.json")).bytes);
    expect([saved.structure$.value, [...errors]]).toEqual([rig.structure$.value, []]);
    expectNear(saved.worldMatrices(), rig.worldMatrices());
  };
  await fc.assert(fc.asyncProperty(fc.array(anyCommit, { maxLength: 25, size: "max" }), property));
});
