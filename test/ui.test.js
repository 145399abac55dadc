import "@angular/compiler";
import { AsyncPipe } from "@angular/common";
import { ChangeDetectorRef, Injector, ɵINTERNAL_APPLICATION_ERROR_HANDLER as ERROR_HANDLER } from "@angular/core";
import { readFileSync } from "node:fs";
import { parseHTML } from "linkedom";
import { act, createElement, StrictMode } from "react";
import { renderToString } from "react-dom/server";
import { derive, input, latest } from "rigstream";
import { loadRig } from "rigstream/node";
import { useStream } from "rigstream/react";
import { bindObject } from "rigstream/three";
import { Observable, throwError } from "rxjs";
import { derived, get } from "svelte/store";
import { Group, Object3D, Vector3 } from "three";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { computed, reactive, shallowRef } from "vue";
import { expectNear } from "./support/checks.js";
import { data, describeWithData } from "./support/files.js";
import { createArm } from "./support/rigs.js";
import { loadWithThree } from "./support/three-gltf.js";

/** A stream that counts how often it is computed. It is computed on a change only while something listens. */
function spied(source) {
  const spy = vi.fn((value) => value);
  return [derive([source], spy), spy];
}

describe("React", () => {
  const page = (rig, renders = []) => {
    const Bone = ({ name }) =>
      createElement(
        "i",
        null,
        (renders.push(name), useStream(rig.bone(name), ({ tail }) => ({ y: Math.round(tail[1]) })).y),
      );
    return createElement(StrictMode, null, ...rig.bones.map(({ name }) => createElement(Bone, { name })));
  };

  async function mount(element) {
    const { window, document } = parseHTML("<html><body><main></main></body></html>");
    for (const [name, value] of Object.entries({
      window,
      document,
      navigator: { userAgent: "" },
      IS_REACT_ACT_ENVIRONMENT: true,
    }))
      vi.stubGlobal(name, value);
    onTestFinished(() => vi.unstubAllGlobals());
    const root = (await import("react-dom/client")).createRoot(document.querySelector("main"));
    act(() => root.render(element));
    return { root, text: () => document.querySelector("main").textContent };
  }

  test("renders on the server", () => {
    const rig = createArm();
    rig.node("fore").set({ rotation: 90 });
    expect(renderToString(page(rig))).toBe("<i>0</i><i>2</i><i>3</i>");
  });

  test("renders only the changed bone's component, in strict mode, and only where what it selects has changed", async () => {
    const [rig, renders] = [createArm(), []];
    const { text } = await mount(page(rig, renders));
    renders.length = 0;
    act(() => rig.node("hand").set({ rotation: 1 }));
    expect(renders).toEqual([]);
    act(() => rig.node("hand").set({ rotation: 90 }));
    expect([text(), new Set(renders)]).toEqual(["001", new Set(["hand"])]);
  });

  test("follows another stream when it is given one, and lets go when it unmounts", async () => {
    const [first, second] = [input(1), input(5)];
    const [watched, spy] = spied(first);
    const Show = ({ stream }) => useStream(stream);
    const { root, text } = await mount(createElement(StrictMode, null, createElement(Show, { stream: watched })));
    act(() => first.set(2));
    expect(text()).toBe("2");
    act(() => root.render(createElement(StrictMode, null, createElement(Show, { stream: second }))));
    act(() => (first.set(3), second.set(6)));
    expect([text(), spy.mock.calls.flat()]).toEqual(["6", [1, 2]]);
    act(() => root.unmount());
  });

  test.each([null, undefined])(
    "gives %s back in place of a stream, and follows one while it has it",
    async (absent) => {
      const count = input(1);
      const [watched, spy] = spied(count);
      const Show = ({ stream }) => `${useStream(stream)} ${useStream(stream, (value) => value.toFixed(1))}`;
      const showing = (stream) => createElement(StrictMode, null, createElement(Show, { stream }));
      expect(renderToString(showing(absent))).toBe(`${absent} ${absent}`);
      const { root, text } = await mount(showing(absent));
      expect(text()).toBe(`${absent} ${absent}`);
      act(() => root.render(showing(watched)));
      act(() => count.set(2));
      expect(text()).toBe("2 2.0");
      act(() => root.render(showing(absent)));
      act(() => count.set(3));
      expect([text(), spy.mock.calls.flat()]).toEqual([`${absent} ${absent}`, [1, 2]]);
    },
  );
});

test("a stream is a Svelte store", () => {
  const rig = createArm();
  const heights = [];
  const stop = derived(rig.bone("hand"), ({ tail }) => Math.round(tail[1])).subscribe((height) => heights.push(height));
  rig.node("fore").set({ rotation: 90 });
  stop();
  rig.node("fore").release();
  expect([heights, get(rig.time)]).toEqual([[0, 3], 0]);
});

test("a stream drives a Vue ref, and a rig in reactive state is not proxied", () => {
  const rig = createArm();
  const [state, hand] = [reactive({ rig, time: rig.time }), shallowRef()];
  const height = computed(() => Math.round(hand.value.tail[1]));
  state.rig.bone("hand").subscribe((pose) => (hand.value = pose));
  state.rig.node("fore").set({ rotation: 90 });
  expect([height.value, state.rig === rig, state.time === rig.time]).toEqual([3, true, true]);
});

test("Angular's async pipe gives a stream's value at once, and asks for a check on each change", () => {
  const rig = createArm();
  const markForCheck = vi.fn();
  const providers = [
    { provide: ChangeDetectorRef, useValue: { markForCheck } },
    { provide: ERROR_HANDLER, useValue: () => {} },
  ];
  const pipe = Injector.create({
    providers: [
      ...providers,
      { provide: AsyncPipe, useFactory: (ref) => new AsyncPipe(ref), deps: [ChangeDetectorRef] },
    ],
  }).get(AsyncPipe);
  expect(pipe.transform(rig.time)).toBe(0);
  rig.time.set(2);
  expect([pipe.transform(rig.time), markForCheck.mock.calls.length]).toEqual([2, 1]);
});

describe("for await", () => {
  test("gets the latest value, with nothing queued, and ends with the rig", async () => {
    const [rig, seen] = [createArm(), []];
    for await (const time of rig.time) {
      seen.push(time);
      if (time === 0) for (let i = 1; i <= 1000; i++) rig.time.set(i);
      else if (time === 1000) setTimeout(() => (rig.time.set(-1), rig.dispose()));
    }
    expect(seen).toEqual([0, 1000, -1]);
  });

  test("unsubscribes at once when it is ended while it waits, as a cell that runs again is, and passes on a failure", async () => {
    const teardown = vi.fn();
    const values = latest(new Observable(() => teardown));
    const waiting = values.next();
    values.return();
    expect([teardown.mock.calls.length, (await waiting).done]).toEqual([1, true]);
    await expect(latest(throwError(() => new Error("gone"))).next()).rejects.toThrow("gone");
  });
});

test("a binding drives objects by name, locally or in the world, until it is disposed of", () => {
  const rig = createArm();
  const named = (name) => Object.assign(new Object3D(), { name });
  const [tree, flat] = [named("upper").add(named("Elbow").add(named("hand"))), new Group().add(named("hand"))];
  flat.position.set(0, 0, 9);
  const bindings = [bindObject(rig, tree, { names: { fore: "Elbow" } }), bindObject(rig, flat, { space: "world" })];
  rig.node("fore").set({ rotation: 90 });
  for (const binding of bindings) binding.dispose();
  rig.node("fore").release();
  expectNear(
    [tree, flat].map((root) => root.getObjectByName("hand").getWorldPosition(new Vector3())),
    [
      [4, 2, 0],
      [4, 2, 9],
    ],
  );
  expect(bindings.map(({ unbound }) => unbound)).toEqual([[], ["upper", "fore"]]);
  expect(() => bindObject(rig, tree, { names: { fore: "Elbo" } })).toThrow('there is no object "Elbo"');
  expect(() => bindObject(rig, named("cat"))).toThrow("is named as a node is");
});

describeWithData("real files", () => {
  test.each(["Fox.glb", "rigged_simple.gltf", "AnimatedMorphCube.gltf"])(
    "a mesh of %s that is bound moves as three.js's own mixer moves it",
    async (file) => {
      const load = () =>
        loadWithThree(readFileSync(data(`gltf/${file}`)), {
          "AnimatedMorphCube.bin": readFileSync(data("gltf/AnimatedMorphCube.bin")),
        });
      const [rig, bound, played] = await Promise.all([loadRig(data(`gltf/${file}`)), load(), load()]);
      const [ours, theirs] = [bound, played].map(({ objects }) => [...objects.values()].find(({ isMesh }) => isMesh));
      bindObject(rig, ours);
      rig.time.set(0.9);
      played.pose(played.animations[0], 0.9);
      bound.objects.get(undefined).updateMatrixWorld();
      const vertices = (mesh) => [0, 5, 11, 23].map((i) => mesh.getVertexPosition(i, new Vector3()));
      expectNear(vertices(ours), vertices(theirs), 1e-4 * vertices(theirs)[0].length());
    },
  );
});
