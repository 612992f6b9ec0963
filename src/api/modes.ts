import type { System } from '../custom/plain/definition.js';
import { examine } from './examine.js';
import type { CheckOptions, FuzzOptions, ReplayOptions, Result } from './options.js';
import type { Scenario } from './scenario.js';

/** A scenario, a system, or the path of a scenario, a module or a cluster's folder. */
export type Target = Scenario | System | string;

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
