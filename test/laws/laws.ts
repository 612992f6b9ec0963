import { deepStrictEqual, notStrictEqual, ok, strictEqual } from 'node:assert';
import { ClusterInvestigation } from '../../src/analysis/cluster-investigation.js';
import { ClusterSystem } from '../../src/analysis/cluster-system.js';
import { instantsShown } from '../../src/analysis/findings/trace.js';
import type { AnalysisOptions, RunMode } from '../../src/analysis/options.js';
import { analyseWithCode, extensionOf } from '../../src/custom/own-code.js';
import { readOwnScenario } from '../../src/custom/read-own-scenario.js';
import { mergeResults } from '../../src/report/merge-results.js';
import type { Result } from '../../src/report/report.js';
import { findingsOf } from '../scenarios/outcome.js';
import { scenarioOf } from './scenarios.js';
import type { Addition, Sketch } from './sketches.js';
import { printComplaints, type Rules, type Shown, type ShownRun, timerComplaints } from './timer-checker.js';

// Each law throws if it is broken. Otherwise it gives a word for each thing that it saw, for the tests to count.

const FUZZING = { seed: 1, runs: 15 };
const BASE: AnalysisOptions = { remedies: false };

async function resultOf(given: object, mode: RunMode = 'check', options: AnalysisOptions = {}): Promise<Result> {
  const { scenario, code } = await readOwnScenario(given, {});
  return analyseWithCode(scenario, code, mode, { ...BASE, ...options }).result;
}

const missingFrom = (result: Result, other: Result): string[] =>
  findingsOf(other).filter((finding) => !findingsOf(result).includes(finding));

/** A search that finished has each finding of the other run. One that did not finish does not hold. */
function assertCovers(search: Result, other: Result, what: string): void {
  if (search.complete) deepStrictEqual(missingFrom(search, other), [], `the search misses a finding of ${what}`);
  else notStrictEqual(search.verdict, 'holds');
}

export async function additionsKeepFindings(sketch: Sketch, addition: Addition): Promise<string[]> {
  const small = await resultOf(scenarioOf(sketch));
  if (small.verdict !== 'violated') return [small.verdict];
  const large = await resultOf(scenarioOf(sketch, addition));
  deepStrictEqual(missingFrom(large, small), [], `findings are lost (${large.verdict}; ${large.notes})`);
  return [
    'violated',
    ...(small.findings.some(({ occurs }) => occurs === 'in-some-orders') ? ['race'] : []),
    ...(String(large.bounds.orders).includes('whole reconciles') ? ['past the bound'] : []),
    ...(addition.addsProperty ? ['own property'] : []),
  ];
}

/** `percents` are of the states that the full search takes. */
export async function limitsNeverMislead(
  sketch: Sketch,
  addition: Addition,
  percents: readonly number[],
): Promise<string[]> {
  const full = await resultOf(scenarioOf(sketch, addition));
  const seen: string[] = [full.verdict];
  for (const percent of percents) {
    const maxStates = Math.max(1, Math.round((full.stats.states * percent) / 100));
    const cut = await resultOf(scenarioOf(sketch, addition), 'check', { maxStates });
    ok([full.verdict, 'inconclusive'].includes(cut.verdict) || !full.complete, `${cut.verdict} with ${maxStates}`);
    assertCovers(cut, full, `the full search, with ${maxStates} states`);
    assertCovers(full, cut, `${maxStates} states`);
    if (!cut.complete) seen.push('cut short');
  }
  return seen;
}

export async function shardsJoinToTheWhole(sketch: Sketch, addition: Addition, count: number): Promise<string[]> {
  const whole = await resultOf(scenarioOf(sketch, addition));
  const parts: Result[] = [];
  for (let index = 0; index < count; index++)
    parts.push(await resultOf(scenarioOf(sketch, addition), 'check', { shard: { index, count } }));
  const joined = parts.reduce((sum, part) => mergeResults(sum, part));
  strictEqual(joined.verdict, whole.verdict, String(joined.notes));
  assertCovers(joined, whole, 'the unsharded search');
  assertCovers(whole, joined, 'the shards');
  return [whole.verdict, ...(parts.filter(({ stats }) => stats.states > 0).length > 1 ? ['shared out'] : [])];
}

/** Each list of `shares` fixes the windows, the first at its first share of the way through, and so on. */
export async function windowsCoverFixedTimes(sketch: Sketch, shares: readonly number[][]): Promise<string[]> {
  const open = await resultOf(scenarioOf(sketch));
  const verdicts = new Set<string>();
  for (const own of shares) {
    const fix = (step, index: number) => ({
      ...step,
      at: step.at + Math.round(step.width * own[index % own.length]),
      width: 0,
    });
    const secret = sketch.secret && fix(sketch.secret, sketch.events.length);
    const fixed = await resultOf(scenarioOf({ ...sketch, secret, events: sketch.events.map(fix) }));
    if (fixed.verdict === 'violated') strictEqual(open.verdict, 'violated', `violated at ${own} (${open.notes})`);
    assertCovers(open, fixed, `the times at ${own}`);
    verdicts.add(fixed.verdict);
  }
  return [open.verdict, ...(verdicts.size > 1 ? ['depends on the time'] : [])];
}

export async function checkCoversRuns(sketch: Sketch): Promise<string[]> {
  const checked = await resultOf(scenarioOf(sketch));
  const replayed = await resultOf(scenarioOf(sketch), 'replay');
  const fuzzed = await resultOf(scenarioOf(sketch), 'fuzz', FUZZING);
  assertCovers(checked, replayed, 'replay');
  assertCovers(checked, fuzzed, 'fuzz');
  return [checked.verdict, ...(missingFrom(replayed, fuzzed).length > 0 ? ['fuzz finds more than replay'] : [])];
}

/** With the laps that a jump stands for written out. */
export const shown = (instants, shift = 0): Shown[] =>
  instants.flatMap(({ at, steps, idle, laps }) =>
    laps
      ? Array.from({ length: laps.count }, (_, lap) => shown(laps.instants, shift + (lap + 1) * laps.every)).flat()
      : [{ at: at + shift, idle, steps: steps.map(({ move }) => move) }],
  );

/** Each finding's run as the checker takes it, with the steps that are printed for it. */
export async function tracesOf(sketch: Sketch, mode: 'check' | 'fuzz') {
  const { scenario, code } = await readOwnScenario(scenarioOf(sketch), {});
  const system = new ClusterSystem(scenario, extensionOf(scenario, code));
  const investigation = new ClusterInvestigation(system, mode, { ...BASE, ...FUZZING });
  investigation.run(() => investigation[mode]());
  const { processes, settingsOf } = system.world;
  const priorityQueues = processes.filter((each) => settingsOf(each, scenario.flux)?.priorityQueue);
  return investigation.results.cases.map(({ counterexample, cause, timeline, finding }) => {
    const { before, after } = instantsShown(counterexample.run, cause.root);
    const period = cause.root.instant === undefined ? counterexample.run.period : undefined;
    const run: ShownRun = { before: shown(before), loop: shown(after), period };
    const rules: Rules = { timeline, priorityQueues: priorityQueues.map(({ name }) => name) };
    return { finding, run, rules, printed: [...finding.trace.prefix, ...finding.trace.loop] };
  });
}

export async function tracesKeepTime(sketch: Sketch, mode: 'check' | 'fuzz'): Promise<string[]> {
  const traces = await tracesOf(sketch, mode);
  const seen = traces.flatMap(({ finding, run, rules, printed }) => {
    const complaints = [...timerComplaints(run, rules), ...printComplaints(run, printed)];
    ok(complaints.length === 0, `${finding.property} of ${finding.object}: ${complaints.slice(0, 3).join('; ')}`);
    const instants = [...run.before, ...run.loop];
    const has = (word: string, isThere: unknown) => (isThere ? [word] : []);
    return [
      'trace',
      ...has('loop', run.period),
      ...has(
        'late timer',
        instants.find(({ idle }) => idle?.isLate),
      ),
      ...has(
        'livelock',
        printed.find(({ label }) => label === 'livelock'),
      ),
      ...has(
        'fault',
        printed.find(({ kind }) => kind === 'fault'),
      ),
    ];
  });
  return [traces.length > 0 ? 'violated' : 'holds', ...seen];
}
