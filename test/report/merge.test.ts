import { describe, expect, it } from 'vitest';
import { exitStatus } from '../../src/cli/exit-status.js';
import { mergeReports, reportOf } from '../../src/report/merge.js';
import { cutShort, mergeResults } from '../../src/report/merge-results.js';
import type { Result } from '../../src/report/report.js';
import type { Job } from '../../src/runner/run-subject.js';
import { scenarioSubject } from '../../src/runner/run-subject.js';
import { takeShard } from '../../src/runner/shard.js';
import { parseScenario } from '../../src/scenario/load.js';
import { finding, result } from './samples.js';

const holds = result();
const inconclusive = result({ verdict: 'inconclusive', complete: false });
const violated = result({ findings: [finding()] });
const known = result({ findings: [finding({ known: true })] });

function shards(names: string[], count: number, answer: Result = holds, timeline: object[] = []) {
  const jobs = names.map((name): Job => {
    return { subject: scenarioSubject(parseScenario({ name, flux: '2.0.1', timeline })), mode: 'check', limits: {} };
  });
  return Array.from({ length: count }, (_, at) => {
    const { jobs: own, info } = takeShard(jobs, { index: at + 1, count });
    const results = own.map(({ subject }) => ({ ...answer, name: subject.name }));
    return { file: `${at + 1}.json`, report: { ...reportOf(results), shard: info } };
  });
}
const verdicts = (files: ReturnType<typeof shards>) =>
  mergeReports(files).results.map(({ name, verdict }) => `${name} ${verdict}`);

describe('the parts of one result', () => {
  it.each([
    [holds, holds, 'holds'],
    [holds, inconclusive, 'inconclusive'],
    [inconclusive, violated, 'violated'],
    [holds, known, 'violated'],
  ])('give the verdict of the whole (%#)', (a, b, verdict) => {
    expect([mergeResults(a, b).verdict, mergeResults(b, a).verdict]).toEqual([verdict, verdict]);
  });

  it('say that something did not happen only if all do', () => {
    const never = finding({ property: 'a-restart-happens', object: 'sample' });
    const notes = ['nothing to judge for a, b', 'the known finding c no longer occurs'];
    const part = result({ notes, findings: [never] });
    expect(mergeResults(part, part)).toMatchObject({ verdict: 'violated', notes });
    expect(cutShort(part, 'why')).toMatchObject({ verdict: 'inconclusive', findings: [], notes: ['why'] });
    expect(mergeResults(part, result({ notes: ['nothing to judge for b, d'] }))).toMatchObject({
      verdict: 'holds',
      notes: ['nothing to judge for b'],
    });
  });

  it('claim no order that one of them left out', () => {
    const [all, fewer] = ['every order', 'every order of whole reconciles'].map((orders) =>
      result({ bounds: { orders } }),
    );
    expect([mergeResults(all, fewer), mergeResults(fewer, all)]).toMatchObject(Array(2).fill({ bounds: fewer.bounds }));
  });

  it('keep one finding per property and root cause', () => {
    const affecting = (name: string) => result({ findings: [finding({ affects: [name] })] });
    expect(mergeResults(affecting('x'), affecting('y'))).toMatchObject({
      findings: [{ affects: ['x', 'y'] }],
      stats: { states: 20 },
    });
  });
});

describe('shards', () => {
  it('are joined in the order of the whole run, whatever order they come in', () => {
    expect(verdicts(shards(['a', 'b', 'c'], 2).reverse())).toEqual(['a holds', 'b holds', 'c holds']);
  });

  it('leave inconclusive what a missing one had', () => {
    expect(verdicts(shards(['a', 'b', 'c'], 2).slice(0, 1))).toEqual(['a holds', 'b inconclusive', 'c holds']);
    expect(verdicts(shards(['a'], 3).slice(1))).toEqual(['a inconclusive']);
    expect(exitStatus(mergeReports(shards(['a'], 3, known).slice(1)))).toBe(3);
    expect(verdicts(shards(['a'], 3, violated).slice(1))).toEqual(['a violated']);
  });

  it('keep the releases that one job stands for together', () => {
    const subject = scenarioSubject(parseScenario({ timeline: [] }));
    const jobs = [['2.0.0', '2.0.1'], ['2.1.0']].map(
      (releases): Job => ({ subject, mode: 'check', limits: {}, sweep: { releases, notes: [] } }),
    );
    const { plan } = takeShard(jobs, { index: 1, count: 2 }).info;
    expect(plan.map(({ flux, shards }) => `${flux} ${shards}`)).toEqual(['2.0.0 1', '2.0.1 1', '2.1.0 2']);
  });

  it('do not complete each other across different input', () => {
    const changed = shards(['a'], 2, holds, [{ restart: 'source-controller' }]);
    expect(verdicts([...shards(['a'], 2).slice(0, 1), ...changed.slice(1)])).toEqual([
      'a inconclusive',
      'a inconclusive',
    ]);
  });

  it('are refused twice, or with a result missing', () => {
    const all = shards(['a', 'b'], 2);
    expect(() => mergeReports([...all, ...all])).toThrow('1.json: shard 1/2 is given twice');
    const emptied = all.map(({ file, report }) => ({ file, report: { ...report, results: [] } }));
    expect(() => mergeReports(emptied)).toThrow('does not hold the results of shard 1/2');
  });
});

it.each([
  [[holds, known], 0, 0],
  [[known, inconclusive], 3, 0],
  [[inconclusive, violated], 1, 1],
  [[result({ expectations: { passed: 0, failed: [{ time: '1m', message: 'no' }] } })], 1, 1],
])('exits with the first status that applies (%#)', (results, strict, lenient) => {
  expect([exitStatus(reportOf(results)), exitStatus(reportOf(results), true)]).toEqual([strict, lenient]);
});
