import type { Scenario } from '../../model/world/scenario.js';
import type { Perturbation } from '../engine/run/perturb.js';
import type { Schedule } from '../engine/schedule.js';
import type { Interruptions, Result } from '../report/report.js';
import type { Treatment } from './remedies/remedy-catalogue.js';

export type RunMode = Exclude<Result['mode'], 'diagnose'>;

export interface AnalysisOptions {
  /** For each search. Without it, each gets a share of `DEFAULT_MAX_STATES`. */
  readonly maxStates?: number;
  /** The level that must be reached. Without it, the search goes as deep as its budget allows. */
  readonly interruptions?: Interruptions;
  /** In milliseconds. */
  readonly timeout?: number;
  readonly reduce?: boolean;
  readonly seed?: number;
  readonly runs?: number;
  readonly remedies?: boolean;
  /** Remedies to try first, beyond those of the catalogue. */
  readonly treatments?: readonly Treatment[];
  /** What `replay` follows, in place of a scenario's own schedule. */
  readonly schedule?: Schedule | Perturbation;
  /** This part of the slices or runs. `index` counts from 0. */
  readonly shard?: { readonly index: number; readonly count: number };
  /** Lets a YAML scenario start its programs. */
  readonly allowProcesses?: boolean;
  /** How many runs of real programs go side by side. */
  readonly workers?: number;
  readonly onProgress?: (text: string) => void;
  /** Called with each new finding, and with `final` once the verdict stands, before any remedy is tried. */
  readonly onResult?: (result: Result, final: boolean) => void;
}

export type CompletedOptions = AnalysisOptions &
  Required<Omit<AnalysisOptions, 'maxStates' | 'interruptions' | 'schedule' | 'allowProcesses' | 'workers'>>;

export const DEFAULT_MAX_STATES = 1_000_000;
const DEFAULT_RUNS = 1000;

/** The one place where options get their defaults. */
export function completed({
  maxStates,
  interruptions,
  schedule,
  timeout = Number.POSITIVE_INFINITY,
  reduce = true,
  seed = Math.floor(Math.random() * 2 ** 31),
  runs = DEFAULT_RUNS,
  remedies = true,
  treatments = [],
  shard = { index: 0, count: 1 },
  onProgress = () => {},
  onResult = () => {},
}: AnalysisOptions): CompletedOptions {
  return {
    maxStates,
    interruptions,
    schedule,
    timeout,
    reduce,
    seed,
    runs,
    remedies,
    treatments,
    shard,
    onProgress,
    onResult,
  };
}

export interface Analysis {
  readonly result: Result;
  /** The names of the properties that were checked. */
  readonly properties: readonly string[];
  /** The first finding, as a scenario that `replay` reproduces. */
  readonly reproduction?: Scenario;
  /** Makes `replay` repeat the first finding. Absent if that needs user actions which `fuzz` added. */
  readonly schedule?: Schedule;
  /** Gives the result with the cures that can be tried only by building a repository again. */
  readonly rebuilt?: () => Promise<Result>;
}
