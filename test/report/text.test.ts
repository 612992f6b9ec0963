import { stripVTControlCharacters } from 'node:util';
import picocolors from 'picocolors';
import { expect, it } from 'vitest';
import { renderJson } from '../../src/report/json.js';
import { reportOf } from '../../src/report/merge.js';
import type { TraceStep } from '../../src/report/report.js';
import { PLAIN } from '../../src/report/terminal.js';
import { renderText } from '../../src/report/text.js';
import { TextStream } from '../../src/report/text-stream.js';
import { Storyteller } from '../../src/report/text-timeline.js';
import { finding, result, step } from './samples.js';

const timelineLines = (prefix: TraceStep[], loop: TraceStep[] = []) =>
  new Storyteller(PLAIN)
    .tell({ actions: [], prefix, loop })
    .filter((line) => line.startsWith('    '))
    .map((line) => line.trim().replace(/ +controller +/, ' '));

const stuck = result({
  bounds: { faults: 'none' },
  findings: [
    finding({
      affects: ['Widget/b'],
      trace: {
        actions: [],
        prefix: [
          step('0s', 'applies Widget/a', { actor: 'user', kind: 'action' }),
          step('0s', 'queues', { kind: 'detail' }),
        ],
        loop: [step('15m', 'fails with 403', { kind: 'error', repeats: { every: '15m' } })],
      },
      remedies: [
        { action: 'reconcile', outcome: 'no-effect', command: 'flux reconcile' },
        { action: 'upgrade', outcome: 'cures', to: '2.1.0', command: 'flux install', warning: 'Restarts Flux.' },
      ],
    }),
  ],
});

it('leads with the verdict, the object and the cause, and ends with the remedies', () => {
  expect(renderText(reportOf([stuck]))).toMatchInlineSnapshot(`
    "sample: violated (check, Flux 2.0.1)
      Widget/a violates eventually-ready
      It never reads its Secret.
      Also affects: Widget/b

      How it gets there:
        0s  user  applies Widget/a

      Then, for ever:
        15m  controller  fails with 403 (every 15m)

      Faults: none
      Effort: 10 states, 0.03 s

      Remedies for Widget/a (eventually-ready):
        cures         upgrade to 2.1.0
                        $ flux install
                        Warning: Restarts Flux.
        no-effect     reconcile
    "
  `);
});

it('folds repeats, but not across news', () => {
  const failure = (time: string) => step(time, 'fails', { kind: 'error' });
  const steps = [
    ...['1m', '2m', '3m'].map(failure),
    step('4m', 'restarts', { kind: 'fault', object: undefined }),
    ...['5m', '7m', '20m'].map(failure),
    step('21m', 'is Ready'),
    failure('22m'),
    step('23m', 'reads Widget/a', { kind: 'detail', stale: true }),
  ];
  expect(timelineLines(steps)).toEqual([
    '1m fails (3 times, every 1m)',
    '4m restarts',
    '5m fails (3 times, until 20m)',
    '21m is Ready',
    '22m fails',
    '23m reads Widget/a (stale read)',
  ]);
});

it("folds a user's routine across news, but not an action taken twice", () => {
  const user = (time: string, text: string) => step(time, text, { kind: 'action', object: `Widget/${text}` });
  const steps = [user('1m', 'renews'), user('1m', 'deletes'), user('2m', 'renews'), step('2m', 'refuses')];
  expect(timelineLines([...steps, user('3m', 'renews'), user('4m', 'deletes')])).toEqual([
    '1m renews (3 times, every 1m)',
    '1m deletes',
    '2m refuses',
    '4m deletes',
  ]);
});

it('does not fold a routine across another action on its object', () => {
  const steps = ['applies', 'applies', 'deletes', 'applies'].map((text, at) =>
    step(`${at + 1}m`, text, { kind: 'action' }),
  );
  expect(timelineLines(steps)).toEqual(['1m applies (2 times, until 2m)', '3m deletes', '4m applies']);
});

it('gives a loop its pace, and a quiet one as its passes', () => {
  const thrice = ['20m', '25m', '30m'].map((time) => step(time, 'replaces', { repeats: { every: '5m' } }));
  expect(timelineLines([], thrice)).toEqual(['20m replaces (every 5m)']);
  expect(timelineLines([], [step('1h', 'fails', { repeats: { average: '34m' } })])).toEqual([
    '1h fails (every 34m on average)',
  ]);
  const quiet = { kind: 'detail', repeats: { every: '1m' } } as const;
  const pass = [step('1h', 'reads', quiet), step('1h', 'ends', { ...quiet, queue: { failures: 0 } })];
  expect(timelineLines([], pass)).toEqual(['1h reconciles Widget/a (every 1m)']);
});

it('prints a long error, and a run that two findings share, once', () => {
  const error = 'chart pull error: failed to get chart version for remote reference: 403 denied';
  const prefix = [
    step('1m', `is not Ready: ${error}`, { kind: 'error' }),
    step('2m', `fails: ${error}`, { kind: 'error' }),
  ];
  expect(timelineLines(prefix)).toEqual([`1m is not Ready: ${error}`, '2m fails: ... 403 denied']);
  const story = new Storyteller(PLAIN);
  story.tell({ actions: [], prefix, loop: [] });
  expect(story.tell({ actions: [], prefix: prefix.slice(0, 1), loop: [] })).toEqual([
    '  The run above shows it, by 1m.',
  ]);
});

it('shortens a long timeline in the middle', () => {
  const lines = timelineLines(Array.from({ length: 100 }, (_, at) => step(`${at}s`, `step ${at}`)));
  expect(lines).toHaveLength(24);
  expect(lines.join('\n')).toMatch(/step 0\n.*77 more steps.*step 99$/s);
});

it("keeps a user's text from steering the terminal or starting a line", () => {
  const text = 'a\u001b[2J\u009b\u202e\r\n::error::b';
  const steps = [step('0s', text, { actor: text })];
  const remedies = [{ action: text, outcome: 'cures' as const, command: text, warning: text }];
  const found = finding({
    object: text,
    explanation: text,
    affects: [text],
    remedies,
    trace: { actions: steps, prefix: steps, loop: steps },
  });
  const report = reportOf([result({ name: text, notes: [text], assumptions: [text], findings: [found] })]);
  for (const output of [renderText(report), renderJson(report)]) {
    expect(output.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
    expect(output).not.toMatch(/^\s*::error/m);
  }
  expect(JSON.parse(renderJson(report))).toEqual(report);
});

it('wraps and colours for a terminal', () => {
  const long = result({ findings: [finding({ explanation: 'word '.repeat(40).trim() })] });
  const output = renderText(reportOf([long]), { colours: picocolors.createColors(true), width: 60 });
  expect(output).toContain('\u001b[31mviolated');
  expect(
    stripVTControlCharacters(output)
      .split('\n')
      .filter((line) => line.length > 60),
  ).toEqual([]);
});

it('shows releases as ranges, and a gap between releases as a gap', () => {
  const on = (flux: string, findings = [finding()]) => result({ flux, findings });
  const results = [on('0.30.2', []), on('0.31.0'), on('0.31.1'), on('0.31.2'), on('0.31.3', []), on('2.0.0', [])];
  const output = renderText(reportOf(results));
  expect(output.split('\n').slice(1, 5)).toEqual([
    '  0.30.2            holds',
    '  0.31.0 to 0.31.2  violated: eventually-ready of Widget/a',
    '  0.31.3            holds',
    '  2.0.0             holds',
  ]);
  expect(output.match(/It never reads/g)).toHaveLength(1);
});

it('streams the same text, in order, each verdict ahead of its remedies', () => {
  const other = result({ name: 'other' });
  let written = '';
  const stream = new TextStream((text) => (written += text), PLAIN);
  stream.add(1, 'done', other);
  expect(written).toBe('');
  stream.add(0, 'verdict', { ...stuck, findings: stuck.findings.map((one) => ({ ...one, remedies: [] })) });
  expect(written).toContain('sample: violated');
  expect(written).not.toContain('Remedies');
  stream.add(0, 'done', stuck);
  stream.end(reportOf([stuck, other]));
  expect(written).toBe(renderText(reportOf([stuck, other])));
});

it('is quiet about what holds or is known, and about nothing else', () => {
  const quiet = { ...PLAIN, quiet: true };
  const known = result({ findings: [finding({ known: true })] });
  const gone = result({ notes: ['the known finding settles no longer occurs'] });
  const loud = [stuck, gone, { ...known, complete: false }];
  const report = reportOf([result(), known, ...loud]);
  const output = renderText(report, quiet);
  expect(output.split('\n').slice(0, 3)).toEqual([
    'sample: holds (check, Flux 2.0.1)',
    'sample: violated (check, Flux 2.0.1), known: eventually-ready',
    '',
  ]);
  expect(renderText(reportOf(loud), quiet)).toBe(renderText(reportOf(loud)));
  let written = '';
  const stream = new TextStream((text) => (written += text), quiet);
  for (const [position, one] of report.results.entries()) stream.add(position, 'done', one);
  stream.end(report);
  expect(written).toBe(output);
});

it('starts each sentence of a cause on a line, and shortens digests', () => {
  const explained = result({ findings: [finding({ explanation: 'It wants 1.2.3, e.g. this. helm waits.' })] });
  expect(renderText(reportOf([explained]))).toContain('\n  It wants 1.2.3, e.g. this.\n  helm waits.\n');
  expect(timelineLines([step('0s', `applies main/${'ab'.repeat(20)}`)])).toEqual(['0s applies main/abababab']);
});
