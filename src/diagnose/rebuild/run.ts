import type { KubeObject, ObjectKey } from '../../../model/kubernetes/object.js';
import type { Scenario } from '../../../model/world/scenario.js';
import type { AnalysisOptions } from '../../analysis/options.js';
import type { Result } from '../../report/report.js';

export interface Logged {
  readonly time: number;
  readonly object?: ObjectKey | undefined;
  readonly actor: string;
  readonly failed: boolean;
  readonly message: string;
  readonly error?: string | undefined;
}

/** A simulated cluster once an instant has settled. */
export interface Moment {
  readonly time: number;
  readonly objects: ReadonlyMap<ObjectKey, KubeObject>;
  /** What was logged about each object in its latest reconcile. */
  readonly lastLogged: ReadonlyMap<ObjectKey, readonly Logged[]>;
}

/** What somebody watching a simulated cluster could have seen. */
export interface Run {
  readonly moments: readonly Moment[];
  readonly logs: readonly Logged[];
  readonly audits: readonly string[];
  /** The `kubectl get` commands that reached another resource than the one meant. */
  readonly strayLookups: number;
  readonly deleted: readonly ObjectKey[];
}

export interface Simulator {
  /** Undefined if the models refuse the scenario, as they may one that was put together from fragments. */
  watch(scenario: Scenario, until: number): Run | undefined;
  /** The findings of a replay. */
  judge(scenario: Scenario, options: Pick<AnalysisOptions, 'remedies' | 'treatments'>): Result;
}
