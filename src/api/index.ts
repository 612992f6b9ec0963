import { investigate } from '../diagnose/diagnosis.js';
import { examine } from '../runner/examine.js';
import type { CheckOptions, DiagnoseOptions, FuzzOptions, ReplayOptions, Result, Target } from './types.js';

export * from '../custom/definitions.js';
export type {
  Assumption,
  Candidate,
  DiagnosedCase,
  Diagnosis,
  Finding,
  Quote,
  Remedy,
  TraceStep,
} from '../report/report.js';
export type { StepInput as Step } from '../scenario/schema/step.js';
export * as arbitraries from './arbitraries.js';
export type {
  CheckOptions,
  DiagnoseOptions,
  FuzzOptions,
  ReplayOptions,
  Result,
  Scenario,
  Schedule,
  Target,
} from './types.js';

/** Tries every order of events, and every moment for each fault. Rejects on bad input, and on a mistake in the model. */
export function check(target: Target, options: CheckOptions = {}): Promise<Result> {
  return examine(target, 'check', options);
}

/** Runs once, in the default order or as a schedule says. */
export function replay(target: Target, options: ReplayOptions = {}): Promise<Result> {
  return examine(target, 'replay', options);
}

/** Tries random orders, faults and user actions, and shrinks a run that fails. */
export function fuzz(target: Target, options: FuzzOptions = {}): Promise<Result> {
  return examine(target, 'fuzz', options);
}

/** What a pasted bug report or a cluster dump shows to be stuck, and why. */
export async function diagnose(evidence: string, options: DiagnoseOptions = {}): Promise<Result> {
  return investigate([{ file: 'evidence', text: evidence }], options).result;
}
