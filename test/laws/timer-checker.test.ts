import { expect, it } from 'vitest';
import { tracesOf } from './laws.js';
import type { Sketch } from './sketches.js';
import { printComplaints, type Shown, timerComplaints } from './timer-checker.js';

const firstTrace = async (sketch: Partial<Sketch>, property: string) =>
  (await tracesOf(sketch as Sketch, 'check')).find(({ finding }) => finding.property === property);

// The source retries until its Secret comes, and is healthy for a while. Then its remote goes down for good.
const stuck = await firstTrace(
  { family: 'git', interval: 300, secret: { at: 40, width: 0 }, events: [{ what: 'down', at: 700, width: 0 }] },
  'eventually-ready',
);
// A healthy controller's period is 60s, and a slow call makes it late for an edit.
const slow = await firstTrace(
  { family: 'own', period: 60, within: 20, fault: 'slowCall', events: [{ what: 'edit', at: 300, width: 0 }] },
  'copied-soon',
);

const has = (pattern: RegExp) => (instant: Shown) => instant.steps.some(({ label }) => pattern.test(label));
const isRetry = (instant: Shown) => has(/GitRepository.*requeue/)(instant) && instant.at > 5000;
const isIdle = ({ idle }: Shown) => idle !== undefined;

/** The complaints once the first instant that `isIt` picks is replaced. */
function doctored(trace, isIt: (instant: Shown) => boolean, change: (instant: Shown) => Shown[]): string {
  const { run, rules } = trace;
  const target = run.before.find(isIt);
  expect(target).toBeDefined();
  const before = run.before.flatMap((instant) => (instant === target ? change(instant) : [instant]));
  return timerComplaints({ ...run, before }, rules).join('\n');
}
const dropped = () => [];
const movedBy = (shift: number) => (instant: Shown) => [{ ...instant, at: instant.at + shift }];

it('accepts the runs as they are', () => {
  for (const { run, rules, printed } of [stuck, slow])
    expect([...timerComplaints(run, rules), ...printComplaints(run, printed)]).toEqual([]);
});

it('rejects a retry that is dropped, early or late', () => {
  expect(doctored(stuck, isRetry, dropped)).toMatch(/GitRepository.* was skipped/);
  expect(doctored(stuck, isRetry, movedBy(-1))).toMatch(/GitRepository.* is early/);
  expect(doctored(stuck, isRetry, movedBy(1))).toMatch(/GitRepository.* was skipped/);
});

it('rejects a late retry that is passed off as idle', () => {
  const idle = { every: 6000, count: 1, isLate: true };
  expect(doctored(stuck, isRetry, (retry) => [{ ...retry, at: retry.at + 1, idle }])).toMatch(/taken for idle/);
  const isPoll = (instant: Shown) => has(/Kustomization.*requeue/)(instant) && isIdle(instant);
  const late = (poll: Shown) => [{ ...poll, at: poll.at + 1, idle: { ...poll.idle, isLate: true } }];
  expect(doctored(stuck, isPoll, late)).toMatch(/Kustomization.* is a retry, but is late/);
});

it('rejects an idle timer that is early, or late and not marked so', () => {
  expect(doctored(stuck, isIdle, movedBy(-1))).toMatch(/is early/);
  expect(doctored(stuck, isIdle, movedBy(1))).toMatch(/was skipped/);
});

it('rejects a step of the timeline that is dropped or early', () => {
  expect(doctored(stuck, has(/step 3: setRemote/), dropped)).toMatch(/step 3 never comes/);
  expect(doctored(stuck, has(/step 3: setRemote/), movedBy(-1))).toMatch(/step 3 is early/);
});

it('rejects a fault that lasts too long', () => {
  const { run, rules } = slow;
  const before = [...run.before, { at: run.before.at(-1).at + 61_000, steps: [] }];
  const neverEnding = before.filter((instant) => !has(/^fault slowCall/)(instant));
  expect(timerComplaints({ ...run, before: neverEnding }, rules).join()).toMatch(/fault slowCall was skipped/);
});

it('rejects a loop whose second lap does not fit its first', () => {
  const { run, rules } = stuck;
  const retry = run.loop.find(isRetry);
  const loop = run.loop.map((instant) => (instant === retry ? { ...retry, idle: undefined } : instant));
  const withPeriod = (period: number) => timerComplaints({ ...run, loop, period }, rules).join();
  const cap = 15 * 60_000;
  expect(withPeriod(cap)).toEqual('');
  expect(withPeriod(cap - 1)).toMatch(/is early/);
  expect(withPeriod(cap + 1)).toMatch(/was skipped/);
});

it('rejects printed times and repeats that are not those of the run', () => {
  const { run, finding } = stuck;
  const step = finding.trace.loop.find(({ kind }) => kind === 'error');
  expect(printComplaints(run, [{ ...step, time: '1s' }]).join()).toMatch(/does not happen then/);
  expect(printComplaints(run, [{ ...step, repeats: { every: '7s' } }]).join()).toMatch(/does not repeat/);
});
