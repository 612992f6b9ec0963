import type { Perturbation } from '../engine/run/perturb.js';
import type { Result as ReportedResult } from '../report/report.js';

export interface Options {
  /** Runs on this release of Flux, whatever the scenario says. */
  readonly flux?: string;
  /** Milliseconds after which the result is inconclusive. Default: none. */
  readonly timeout?: number;
  /** Whether to look for what gets it unstuck. Default: true. */
  readonly remedies?: boolean;
}

export interface CheckOptions extends Options {
  /** After this many the result is inconclusive. */
  readonly maxStates?: number;
  /** Whether to skip orders that make no difference. Default: true. */
  readonly reduce?: boolean;
}

export interface FuzzOptions extends Options {
  /** Default: a random one, which the result names. */
  readonly seed?: number;
  /** Default: 1000. */
  readonly runs?: number;
}

/** Departures from the default order, as `arbitraries.schedules` draws them. */
export type Schedule = Perturbation;

export interface ReplayOptions extends Options {
  /** A result's `schedule`, or one from `arbitraries.schedules`. Default: the scenario's own, else the default order. */
  readonly schedule?: string | Schedule;
}

export interface Result extends ReportedResult {
  /** The names of the properties that were checked. Absent after `diagnose`. */
  readonly properties?: readonly string[];
  /** Makes `replay` repeat the first finding. Absent if `fuzz` added user actions: its seed repeats those. */
  readonly schedule?: string;
}
