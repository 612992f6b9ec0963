import type { Scenario } from '../../model/world/scenario.js';
import type { RunMode } from '../analysis/options.js';
import type { Result } from '../report/report.js';

export interface Overrides {
  readonly flux?: string | undefined;
  readonly set?: readonly string[] | undefined;
  /** This many faults of any kind, in place of the scenario's budgets. */
  readonly faults?: number | undefined;
  /** The Git commit that a cluster's folder starts from. */
  readonly base?: string | undefined;
  /** How long each subject may take to read, in milliseconds. */
  readonly timeout?: number | undefined;
}

/** A file or a folder that gives one subject. */
export interface Input {
  readonly kind: 'scenario' | 'module' | 'cluster';
  readonly path: string;
}

/** One thing that gets a result. It is plain data, because it crosses to a worker thread. */
export type Subject = {
  readonly name: string;
  readonly flux: string | null;
  /** In milliseconds. It counts towards the time limit. */
  readonly readingTime?: number;
} & (
  | { readonly kind: 'scenario'; readonly scenario: Scenario }
  /** The default export of a module. */
  | { readonly kind: 'system'; readonly file: string }
);

/** One of `count` equal shares, counted from 1. */
export interface Share {
  readonly index: number;
  readonly count: number;
}

export interface Limits {
  readonly maxStates?: number | undefined;
  /** In milliseconds. */
  readonly timeout?: number | undefined;
  readonly reduce?: boolean | undefined;
  readonly seed?: number | undefined;
  readonly runs?: number | undefined;
  readonly remedies?: boolean | undefined;
}

/** What one worker does at a time: a subject, or a share of its slices or seeds. */
export interface Job {
  readonly subject: Subject;
  readonly mode: RunMode;
  readonly limits: Limits;
  readonly share?: Share | undefined;
  /** The releases that its result stands for, and why a sweep left others out. */
  readonly sweep?: { readonly releases: readonly string[]; readonly notes: readonly string[] } | undefined;
}

export interface Outcome {
  readonly result: Result;
  /** The first finding, as a scenario that replays it. */
  readonly reproduction?: Scenario | undefined;
}

/** What a job says while it runs. `verdict` is its result but for the remedies. */
export type JobEvent =
  | { readonly type: 'progress'; readonly text: string }
  | { readonly type: 'partial' | 'verdict'; readonly result: Result };

export const isModule = (path: string): boolean => /\.[cm]?[jt]s$/.test(path);

export function scenarioSubject(scenario: Scenario): Subject {
  return { kind: 'scenario', name: scenario.name, flux: scenario.flux, scenario };
}

/** With this many faults of any kind in place of its own budgets. */
export function withFaults(scenario: Scenario, faults: number | undefined): Scenario {
  return faults === undefined ? scenario : { ...scenario, faults: faults > 0 ? { any: faults } : {} };
}
