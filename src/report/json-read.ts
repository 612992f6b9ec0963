import * as z from 'zod';
import { InputError } from '../scenario/input-error.js';
import { readText } from '../scenario/read-text.js';
import type { ShardReport } from './merge.js';

const MAX_REPORT_BYTES = 256 * 1024 * 1024;
const MAX_SHARDS = 10_000;

// Objects are loose, so that what a later version adds to a report passes through.
const texts = z.array(z.string());
const location = z.looseObject({ file: z.string(), line: z.number() }).optional();
const shardNumber = z.int().min(1).max(MAX_SHARDS);
const identity = {
  name: z.string(),
  mode: z.enum(['check', 'replay', 'fuzz', 'diagnose']),
  flux: z.string().nullable(),
};

const steps = z.array(
  z.looseObject({
    time: z.string(),
    label: z.string(),
    actor: z.string(),
    text: z.string(),
    kind: z.enum(['action', 'fault', 'event', 'error', 'detail']),
  }),
);

const remedy = z.looseObject({
  action: z.string(),
  outcome: z.enum(['cures', 'sometimes', 'temporary', 'no-effect', 'inconclusive']),
  command: z.string(),
  to: z.string().optional(),
  warning: z.string().optional(),
});

const finding = z.looseObject({
  property: z.string(),
  object: z.string(),
  affects: texts,
  explanation: z.string(),
  assumes: texts,
  known: z.boolean(),
  location,
  remedies: z.array(remedy),
  trace: z.looseObject({ actions: steps, prefix: steps, loop: steps }),
});

const diagnosedCase = z.looseObject({
  object: z.string(),
  affects: texts,
  outcome: z.enum(['stuck', 'recovers', 'recovered', 'harmless', 'undecided']),
  summary: z.string(),
  evidence: z.array(z.looseObject({ file: z.string(), line: z.number(), text: z.string() })),
  candidates: z.array(
    z.looseObject({ object: z.string(), cause: z.string(), flux: z.string(), outcome: z.enum(['stuck', 'recovers']) }),
  ),
  next: texts,
});

const result = z.looseObject({
  ...identity,
  verdict: z.enum(['holds', 'violated', 'inconclusive']),
  file: z.string().optional(),
  complete: z.boolean(),
  bounds: z.record(z.string(), z.union([z.string(), z.number()])),
  assumptions: texts,
  notes: texts,
  seed: z.number().nullable(),
  findings: z.array(finding),
  expectations: z.looseObject({
    passed: z.number(),
    failed: z.array(z.looseObject({ time: z.string(), message: z.string(), location })),
  }),
  coverage: z.looseObject({ proved: texts, sampled: texts }).optional(),
  diagnosis: z.looseObject({ cases: z.array(diagnosedCase), healthy: texts }).optional(),
  stats: z.looseObject({
    states: z.number(),
    transitions: z.number(),
    runs: z.number().optional(),
    milliseconds: z.number(),
  }),
});

const report: z.ZodType<ShardReport> = z.looseObject({
  apiVersion: z.literal('stuckcheck/v1'),
  kind: z.literal('Report'),
  results: z.array(result),
  shard: z
    .looseObject({
      index: shardNumber,
      count: shardNumber,
      run: z.string(),
      plan: z.array(z.looseObject({ ...identity, shards: z.array(shardNumber).min(1) })),
    })
    .optional(),
});

/** @throws InputError */
export function readReport(file: string): ShardReport {
  const value = parseJson(readText(file, MAX_REPORT_BYTES), file);
  const [issue] = report.safeParse(value).error?.issues ?? [];
  if (issue) throw new InputError(`is not a report: ${issue.path.join('.') || 'its top'}: ${issue.message}`, { file });
  // As written, since parsing would put the keys in another order.
  return value as ShardReport;
}

function parseJson(text: string, file: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const [, position] = /at position (\d+)/.exec(String(error)) ?? [];
    const line = position === undefined ? undefined : text.slice(0, Number(position)).split('\n').length;
    throw new InputError('is not whole JSON; write reports with --format json', { file, line });
  }
}
