import type { Finding, Result, TraceStep } from '../../src/report/report.js';

export const step = (time: string, text: string, rest: Partial<TraceStep> = {}): TraceStep => ({
  time,
  label: text,
  actor: 'controller',
  object: 'Widget/a',
  text,
  kind: 'event',
  ...rest,
});

export const finding = (rest: Partial<Finding> = {}): Finding => ({
  property: 'eventually-ready',
  object: 'Widget/a',
  affects: [],
  explanation: 'It never reads its Secret.',
  assumes: [],
  known: false,
  remedies: [],
  trace: { actions: [], prefix: [], loop: [] },
  ...rest,
});

export const result = (rest: Partial<Result> = {}): Result => ({
  name: 'sample',
  mode: 'check',
  flux: '2.0.1',
  verdict: rest.findings?.length ? 'violated' : 'holds',
  complete: true,
  bounds: {},
  assumptions: [],
  notes: [],
  seed: null,
  findings: [],
  expectations: { passed: 0, failed: [] },
  stats: { states: 10, transitions: 20, milliseconds: 30 },
  ...rest,
});
