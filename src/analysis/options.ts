import type { Result } from '../report/report.js';
import type { Extension } from './cluster-system.js';

export interface AnalysisOptions {
  /** For each search. Default: `DEFAULT_MAX_STATES`. */
  readonly maxStates?: number;
  /** In milliseconds. Default: none. */
  readonly timeout?: number;
  /** Default: true. */
  readonly reduce?: boolean;
  /** Default: a random one, which the result names. */
  readonly seed?: number;
  readonly runs?: number;
  /** Default: true. */
  readonly remedies?: boolean;
  /** This part of the slices or runs. `index` counts from 0. */
  readonly shard?: { readonly index: number; readonly count: number };
  readonly extension?: Extension;
  readonly onProgress?: (text: string) => void;
  /** Called with each new finding, and with `final` once the verdict stands, before any remedy is tried. */
  readonly onResult?: (result: Result, final: boolean) => void;
}

export const DEFAULT_MAX_STATES = 1_000_000;
