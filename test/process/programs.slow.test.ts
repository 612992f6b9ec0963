import {
  defineProcess,
  eventuallyAlways,
  fuzz,
  leadsTo,
  never,
  objects,
  type Result,
  replay,
  requests,
} from 'stuckcheck';
import 'stuckcheck/vitest';
import { describe, expect, it } from 'vitest';
import { configMap, copyIs, operator, withHabits, write } from './scenarios.js';

const faultsOf = ({ findings }: Result) => findings[0]?.trace.actions.map(({ text }) => text);
const isCopied = eventuallyAlways('copied', (cluster) => cluster.get('ConfigMap', { name: 'a-copy' }) !== undefined);
const script = (text: string) => [defineProcess({ name: 'script', command: [process.execPath, '-e', text] })];

describe('replay', () => {
  it('takes the steps in the order of their times, without waiting for those', async () => {
    const timeline = [
      write('one'),
      { at: '90d', ...write('three') },
      { expect: copyIs('three') },
      { at: '1h', ...write('two') },
      { expect: copyIs('two') },
    ];
    const result = await replay(withHabits('', { timeline }));
    expect(result).toHold();
    expect(result.expectations.passed).toBe(2);
  });

  it('stops, restarts, rejects and stalls as the timeline says', async () => {
    const timeline = [
      write('one'),
      { at: '1m', until: '2m', stop: 'copier' },
      write('two'),
      { expect: copyIs('one') },
      { at: '3m', expect: copyIs('two') },
      { at: '4m', until: '5m', reject: { object: 'ConfigMap/a-copy', verb: 'patch' } },
      write('three'),
      { expect: copyIs('two') },
      { expect: { log: 'admission denied' } },
      { at: '6m', expect: copyIs('three') },
      { stall: { kind: 'ConfigMap', controller: 'copier' } },
      write('four'),
      { expect: copyIs('three') },
      { restart: 'copier' },
      { expect: copyIs('four') },
    ];
    expect((await replay(withHabits('', { timeline }))).expectations).toEqual({ passed: 7, failed: [] });
  });

  it('fails an expectation that two runs miss', async () => {
    const result = await replay(withHabits('', { timeline: [write('one'), { expect: copyIs('two') }] }));
    expect(result.expectations.failed).toMatchObject([{ message: expect.stringContaining('expected "two"') }]);
    expect(result.stats.runs).toBe(2);
  });

  it('does not take a program that computes for a quiet one', async () => {
    expect(await replay(withHabits('computes', { quiet: '100ms', properties: [isCopied] }))).toHold();
  });

  it('waits for a slow program where the timeline says so', async () => {
    const timeline = [write('one'), { waitFor: copyIs('one') }];
    expect(await replay(withHabits('dawdles', { timeline, properties: [isCopied] }))).toHold();
  });

  it('judges properties of states, of requests and of what must follow', async () => {
    const properties = [
      never(
        'no-copy',
        requests('ConfigMap', ({ actor, verb }) => actor === 'copier' && verb === 'create'),
      ),
      eventuallyAlways(
        'all-two',
        objects('ConfigMap', ({ metadata }) => metadata.name !== 'a'),
      ),
      leadsTo(
        'answered',
        () => true,
        (cluster) => cluster.list('Secret').length > 0,
        { within: '1h' },
      ),
      isCopied,
    ];
    const result = await replay(withHabits('', { properties }));
    expect(result.findings.map(({ property, object }) => `${property} ${object}`)).toEqual([
      'no-copy ConfigMap/default/a-copy',
      'all-two ConfigMap/default/a',
      'answered cluster',
    ]);
  });

  it('finds a deletion that never completes', async () => {
    const held = { ...configMap('held', ''), metadata: { name: 'held', finalizers: ['example.com/never'] } };
    const timeline = [write('one'), { apply: [held] }, { delete: 'ConfigMap/held' }];
    expect(await replay(withHabits('', { timeline }))).toViolate('deletion-completes', 'ConfigMap/held');
  });

  it('judges the end while a step goes on repeating', async () => {
    const timeline = [write('one'), { at: '1m', every: '1m', delete: 'ConfigMap/a-copy' }];
    expect(await replay(withHabits('', { timeline, properties: [isCopied] }))).toViolate('copied');
  });

  it('gives a program its whole time, however often a step repeats', async () => {
    const timeline = [
      { every: '10ms', apply: [configMap('other', '')] },
      { ...write('one'), every: '10ms' },
    ];
    expect(await replay(withHabits('dawdles', { timeline, quiet: '1s', properties: [isCopied] }))).toHold();
  });

  it('runs several programs', async () => {
    const controllers = [operator(''), operator('two-writes', {}, 'second')];
    const timeline = [{ stop: 'copier' }, write('one'), { expect: { object: 'ConfigMap/a-extra', exists: true } }];
    expect(await replay(withHabits('', { controllers, timeline }))).toHold();
  });
});

describe('fuzz', () => {
  it('finds what a crash leaves undone, and shows the requests and the log', async () => {
    const result = await fuzz(withHabits('two-writes', { faults: { restart: 1 } }));
    expect(result).toViolate('same-end-state', 'ConfigMap/a-extra');
    expect(faultsOf(result)).toEqual(['is killed just after create ConfigMap/default/a-copy, and starts again']);
  });

  it('finds an error that is not retried, and prefers a property to a difference', async () => {
    const result = await fuzz(withHabits('gives-up', { faults: { apiError: 1 }, properties: [isCopied] }));
    expect(result.findings.map(({ property }) => property)).toEqual(['copied']);
    expect(result.findings[0]?.trace.prefix.map(({ text }) => text)).toContainEqual(
      expect.stringMatching(/^logs: failed: /),
    );
  });

  it('finds a write that was stored although it timed out', async () => {
    const inject = [{ fault: 'timeout', process: 'copier', step: 1, request: 'create ConfigMap/default/a-*' }] as const;
    expect(await replay(withHabits('two-writes', { inject }))).toViolate('same-end-state', 'ConfigMap/a-extra');
  });

  it('finds a state that a watch skips', async () => {
    const timeline = [write('paused'), write('going')];
    const result = await fuzz(withHabits('remembers-pause', { timeline, faults: { stall: 1 } }));
    expect(result).toViolate('same-end-state', 'ConfigMap/was-paused');
    expect(faultsOf(result)?.at(-1)).toContain('ends with 410');
  });

  it('serves a stale list only to a program that accepts one', async () => {
    const timeline = [write('old'), write('new'), { apply: [configMap('made-later', '')] }];
    const scenario = (habits: string) => withHabits(habits, { timeline, faults: { staleList: 1 } });
    expect(await fuzz(scenario('cleans-up any-version'), { runs: 1 })).toViolate(
      'same-end-state',
      'ConfigMap/made-later',
    );
    const inject = [{ fault: 'staleList', process: 'copier', step: 1, lasts: 2 }] as const;
    expect(await replay({ ...scenario('cleans-up'), inject })).toHold();
  });

  it('waits out a pause that the program is known to make', async () => {
    expect(await fuzz(withHabits('slow-to-err'), { runs: 1 })).toViolate('same-end-state', 'ConfigMap/again-*');
  });

  it('finds a difference that a later step hides', async () => {
    const timeline = [write('one'), { apply: [configMap('a-extra', 'by hand')] }, { delete: 'ConfigMap/a-extra' }];
    const result = await fuzz(withHabits('two-writes', { timeline }), { runs: 1 });
    expect(result.findings).toMatchObject([
      { explanation: expect.stringMatching(/a-extra is missing.*without step 2/) },
    ]);
  });

  it('shrinks to the faults that are needed', async () => {
    const at = { process: 'copier', step: 1 };
    const inject = [
      { ...at, fault: 'fail', request: 'get ConfigMap/default/a-copy' },
      { ...at, fault: 'kill', request: 'create ConfigMap/default/a-copy' },
    ] as const;
    expect(faultsOf(await replay(withHabits('two-writes', { inject })))).toEqual([
      expect.stringContaining('is killed'),
    ]);
  });

  it('raises no alarm for leases, events, random names, passwords, times, uids and ports', async () => {
    const result = await fuzz(withHabits('leads random', { faults: { restart: 1 } }));
    expect(result).toHold();
    expect(result.bounds.faults).toBe('2 single faults (kill)');
    expect(result.assumptions).toEqual([
      'ConfigMap/default/random-*: data.password differs between runs without faults, so it is not compared',
    ]);
    expect(result.notes.join()).not.toContain('never struck');
  });

  it('accepts a known difference', async () => {
    const known = [{ property: 'same-end-state', object: 'ConfigMap/a-extra' }];
    const result = await fuzz(withHabits('two-writes', { known }), { runs: 1 });
    expect(result).toHold();
    expect(result.findings).toMatchObject([{ known: true }]);
  });
});

describe('what is never a pass', () => {
  const notesOf = ({ verdict, notes }: Result) => `${verdict}\n${notes.join('\n')}`;

  it('a program that exits', async () => {
    const result = await replay(
      withHabits('', { controllers: script('console.error("no licence"); process.exit(0)') }),
    );
    expect(notesOf(result)).toMatch(/^inconclusive\nscript exited with status 0, .*\nscript wrote: no licence/);
  });

  it('a program that exits after a fault', async () => {
    const result = await fuzz(withHabits('panics', { faults: { apiError: 1 } }), { runs: 1 });
    expect(notesOf(result)).toMatch(
      /^inconclusive\ncopier exited with status 2, in a run with timeout at copier's "create/,
    );
  });

  it('a program that changes nothing', async () => {
    const result = await replay(withHabits('', { timeline: [{ apply: [configMap('other', '')] }] }));
    expect(notesOf(result)).toMatch(/^inconclusive\nthe programs changed nothing/);
  });

  it('a program that makes no request', async () => {
    const controllers = script('console.log("waiting"); setInterval(() => {}, 1000)');
    expect(notesOf(await replay(withHabits('', { controllers })))).toMatch(
      /^inconclusive\nscript made no request.*\n.*waiting/,
    );
  });

  it('a program that never goes quiet', async () => {
    expect(await replay(withHabits('counts'))).toViolate('settles', 'ConfigMap/a');
  });

  it('a saved fault that does not strike', async () => {
    const inject = [{ fault: 'kill', process: 'copier', step: 1, request: 'delete Secret/default/x' }] as const;
    expect(notesOf(await replay(withHabits('', { inject })))).toMatch(/^inconclusive\nthe saved fault never struck/);
  });

  it('a request that fails for ever', async () => {
    expect(notesOf(await replay(withHabits('misnames')))).toMatch(
      /^inconclusive\na request still fails.*configmaps gets 422/,
    );
  });

  it('a time limit', async () => {
    expect(notesOf(await fuzz(withHabits(''), { timeout: 300 }))).toMatch(/^inconclusive\nthe time limit/);
  });
});
