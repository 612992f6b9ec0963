export * from '../custom/definitions.js';
export type { Candidate, DiagnosedCase, Diagnosis, Finding, Quote, Remedy, TraceStep } from '../report/report.js';
export type { StepInput as Step } from '../scenario/schema/step.js';
export * as arbitraries from './arbitraries.js';
export { type DiagnoseOptions, diagnose } from './diagnose.js';
export { check, fuzz, replay, type Target } from './modes.js';
export type { CheckOptions, FuzzOptions, ReplayOptions, Result, Schedule } from './options.js';
export type { Scenario } from './scenario.js';
