import type { Scenario } from '../../model/world/scenario.js';
import type { AnalysisOptions, RunMode } from '../analysis/options.js';
import type { Result } from '../report/report.js';

export interface Overrides {
  readonly flux?: string;
  readonly set?: readonly string[];
  /** This many faults of any kind, in place of the scenario's budgets. */
  readonly faults?: number;
  /** The Git commit that a cluster's folder starts from. */
  readonly base?: string;
  /** A cluster's remote bases, other repositories and charts are fetched. */
  readonly fetch?: boolean;
  /** How long each subject may take to read, in milliseconds. */
  readonly timeout?: number;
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

export type Limits = Pick<
  AnalysisOptions,
  'maxStates' | 'interruptions' | 'timeout' | 'reduce' | 'seed' | 'runs' | 'remedies' | 'allowProcesses' | 'workers'
>;

/** What one worker does at a time: a subject, or a share of its slices or seeds. */
export interface Job {
  readonly subject: Subject;
  readonly mode: RunMode;
  readonly limits: Limits;
  readonly share?: Share;
  /** The releases that its result stands for, and why a sweep left others out. */
  readonly sweep?: { readonly releases: readonly string[]; readonly notes: readonly string[] } | undefined;
}

export interface Outcome {
  readonly result: Result;
  /** The first finding, as a scenario that replays it. */
  readonly reproduction?: Scenario;
}

/** What a job says while it runs. `verdict` is its result before remedies are looked for. */
export type JobEvent =
  | { readonly type: 'progress'; readonly text: string }
  | { readonly type: 'partial' | 'verdict'; readonly result: Result };

export const isModule = (path: string): boolean => /\.[cm]?[jt]s$/.test(path);

export function scenarioSubject(scenario: Scenario): Subject {
  return { kind: 'scenario', name: scenario.name, flux: scenario.processes?.length ? null : scenario.flux, scenario };
}
