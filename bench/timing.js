import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { at } from "./files.js";

const ROUNDS = 15;
const ROUND_MILLISECONDS = 100;

/** A screen's rate that is not the clip's, so that every frame is interpolated. */
export const STEP = 1 / 59.94;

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

/** Times the two in turn, so that a busy moment slows both. Each round is ours and then the peer's, in microseconds. */
export function race(ours, peer) {
  const [ourCalls, peerCalls] = [ours, peer].map(callsPerRound);
  return Array.from({ length: ROUNDS }, () => [time(ours, ourCalls), time(peer, peerCalls)]);
}

export function assertAgree(got, expected, what) {
  const size = expected.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  assert(
    size > 0 && got.length === expected.length && got.every((value, i) => Math.abs(value - expected[i]) < 1e-4 * size),
    `${what} disagree`,
  );
}

/**
 * Runs a script in `apart/` as a process of its own, with the collector exposed, and returns the JSON that it prints.
 */
export function runApart(script, ...args) {
  return JSON.parse(
    execFileSync(process.execPath, ["--expose-gc", at(`apart/${script}`), ...args], { encoding: "utf8" }),
  );
}
