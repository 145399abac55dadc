import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const ROUNDS = 15;
const ROUND_MILLISECONDS = 100;

/** Microseconds a call. */
function time(work, calls) {
  const start = performance.now();
  for (let call = 0; call < calls; call++) work(call);
  return ((performance.now() - start) * 1000) / calls;
}

/** Warms `work` up, and returns how many calls fill a round. */
function callsPerRound(work) {
  let calls = 1;
  for (let warmUp = 0; warmUp < 6; warmUp++) {
    calls = Math.min(100 * calls, Math.ceil((ROUND_MILLISECONDS * 1000) / time(work, calls)));
  }
  return calls;
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Times the two in turn, so that a busy moment slows both. The ratio is the median over the rounds. */
export function compare(ours, peer) {
  const [ourCalls, peerCalls] = [ours, peer].map(callsPerRound);
  const rounds = Array.from({ length: ROUNDS }, () => [time(ours, ourCalls), time(peer, peerCalls)]);
  const ratios = rounds.map(([ourTime, peerTime]) => peerTime / ourTime);
  return {
    ourTime: median(rounds.map(([ourTime]) => ourTime)),
    peerTime: median(rounds.map(([, peerTime]) => peerTime)),
    ratio: median(ratios),
    low: Math.min(...ratios),
    high: Math.max(...ratios),
  };
}

/** Runs a script of this folder in a process of its own, with the collector exposed, and returns the JSON that it prints. */
export function runApart(script, ...args) {
  const path = fileURLToPath(new URL(script, import.meta.url));
  return JSON.parse(execFileSync(process.execPath, ["--expose-gc", path, ...args], { encoding: "utf8" }));
}
