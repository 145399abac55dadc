import { EMPTY, fromEvent, merge, Observable, Subscription, switchMap, takeUntil } from "rxjs";
import type { Targets } from "../analysis/measure.js";
import { isControlled } from "../description/queries.js";
import { html } from "../render/dom/elements.js";
import { createHistory, type History } from "../rig/history.js";
import { createPlayer } from "../rig/player.js";
import { releasePose } from "../rig/poses.js";
import type { Rig } from "../rig/rig.js";
import { input } from "../stream/input.js";
import type { Stream } from "../stream/stream.js";
import { controlPanel } from "../ui/control-panel.js";
import { clipPicker } from "../ui/inputs.js";
import { inspector } from "../ui/inspector.js";
import { nodeTree } from "../ui/node-tree.js";
import { transportBar } from "../ui/transport-bar.js";
import { downloadMenu, type DownloadOptions } from "./download-menu.js";
import { feedPanel, type FeedPanelOptions } from "./feed-panel.js";
import { button, toolbar, type Memory } from "./fields.js";
import { handleKey } from "./keys.js";
import { plotPanel } from "./plot-panel.js";
import { stagePanel } from "./stage-panel.js";

/** What one session leaves for the next, when a file is saved again. */
export interface Carried {
  readonly memories: Record<"stage" | "plots" | "feed", Memory>;
  readonly selection?: Targets;
  readonly playback?: {
    readonly clip: string | null;
    readonly time: number;
    readonly playing: boolean;
    readonly speed: number;
    readonly loop: boolean;
  };
}

export interface Session {
  readonly rig: Rig;
  readonly panels: HTMLElement;
  readonly downloads: HTMLElement;
  end(): Carried;
}

/** All the panels for one rig, linked by one selection and one time. */
export function startSession(
  rig: Rig,
  { memories, playback, ...carried }: Carried,
  options: Pick<FeedPanelOptions, "source" | "onRecord"> & Pick<DownloadOptions, "onWarnings">,
): Session {
  const kept = carried.selection?.nodes?.filter((name) => rig.core.model.nodeIndex.has(name)) ?? [];
  const selection = input<Targets>({ nodes: kept.length > 0 ? kept : [firstChoice(rig)] });
  const player = createPlayer(rig, { speed: playback?.speed, loop: playback?.loop });
  if (
    playback &&
    (playback.clip === null ? rig.clips.length > 0 : rig.clips.some(({ name }) => name === playback.clip))
  )
    rig.clip.set(playback.clip);
  rig.time.set(playback?.time ?? (rig.time.value || rig.timeline$.value.start));
  if (playback?.playing) player.play();

  const history = createHistory(rig);
  const tree = nodeTree(rig, selection);
  const stage = stagePanel(rig, { selection, memory: memories.stage });
  const feed = feedPanel(rig, { ...options, memory: memories.feed });
  const plots = plotPanel(rig, selection, {
    isLive$: feed.isLive$,
    onScrub: () => player.pause(),
    memory: memories.plots,
  });
  const [clips, transport, numbers, controls] = [
    clipPicker(rig),
    transportBar(player),
    inspector(rig, selection),
    controlPanel(rig, selection),
  ];
  const [undo, redo] = [button("Undo", () => history.undo()), button("Redo", () => history.redo())];
  const section = (title: string, content: HTMLElement): HTMLElement =>
    html("section", {}, html("h2", {}, title), content);
  const timeline = html("div", { class: "timeline" }, clips, transport);
  const panels = html(
    "div",
    { class: "panels" },
    html("nav", { class: "tree", "aria-label": "Nodes" }, tree),
    html("div", { class: "stage" }, stage),
    html(
      "aside",
      { "aria-label": "Details" },
      ...(options.source ? [section("Live data", feed)] : []),
      section(
        "Inspector",
        html(
          "div",
          { class: "stack" },
          numbers,
          toolbar(
            undo,
            redo,
            button("Release all", () => releasePose(rig)),
          ),
        ),
      ),
      ...(rig.controls.length > 0 ? [section("Controls", controls)] : []),
      ...(options.source ? [] : [section("Live data", feed)]),
    ),
    timeline,
    html("div", { class: "plots" }, plots),
  );

  const ending = new Subscription(() =>
    [tree, stage, feed, plots, clips, transport, numbers, controls, history, player].forEach((own) => own.dispose()),
  );
  ending.add(history.canUndo$.subscribe((can) => (undo.disabled = !can)));
  ending.add(history.canRedo$.subscribe((can) => (redo.disabled = !can)));
  ending.add(rig.timeline$.subscribe(({ start, end }) => (timeline.hidden = end <= start && rig.clips.length === 0)));
  ending.add(groupGestures(history, feed.isLive$, controls));
  ending.add(
    fromEvent<KeyboardEvent>(document, "keydown").subscribe((event) =>
      handleKey(event, player, history, tree.querySelector("input")!),
    ),
  );
  return {
    rig,
    panels,
    downloads: downloadMenu(rig, { stage, plots, onWarnings: options.onWarnings }),
    end() {
      const now = {
        clip: rig.clip.value,
        time: rig.time.value,
        playing: player.playing.value,
        speed: player.speed.value,
        loop: player.loop.value,
      };
      ending.unsubscribe();
      return {
        memories,
        selection: selection.value,
        playback: rig.clips.length > 0 || now.time !== 0 ? now : undefined,
      };
    },
  };
}

/** One drag of a slider is one step to undo, and so is all that a feed does. */
function groupGestures(history: History, isLive$: Stream<boolean>, sliders: HTMLElement): Subscription {
  const grouped$ = new Observable<never>(() => history.group());
  const released$ = merge(fromEvent(document, "pointerup"), fromEvent(document, "pointercancel"));
  return merge(
    isLive$.pipe(switchMap((isOn) => (isOn ? grouped$ : EMPTY))),
    fromEvent(sliders, "pointerdown").pipe(switchMap(() => grouped$.pipe(takeUntil(released$)))),
  ).subscribe();
}

/** A knee, or a machine's middle joint, or else the root. */
function firstChoice({ nodes, core }: Rig): string {
  const joints = nodes.filter(({ index }) => isControlled(core.model, index));
  return (
    nodes.find(({ name }) => /knee|(left|right)leg$|shin/i.test(name)) ??
    joints[(joints.length - 1) >> 1] ??
    nodes[0]
  ).name;
}
