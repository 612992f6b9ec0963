import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Scenario } from '../../model/world/scenario.js';
import { formatDuration, SECOND } from '../../src/engine/duration.js';
import { InputError } from '../../src/scenario/input-error.js';
import type { Cluster } from './cluster/cluster.js';
import type { Measurement } from './judge/measure.js';
import type { Comparison } from './model/compare.js';
import { type Model, ModelFailure } from './model/model.js';
import { lastStepOf } from './model/plan.js';
import { whySkipped } from './prepare/skips.js';
import { runForReal } from './run/run.js';
import type { Subject } from './subjects.js';

export type Compared = Comparison & {
  readonly kind: 'compared';
  readonly measured: Measurement;
  readonly runs: number;
};
export type Outcome =
  Compared | { readonly kind: 'skipped' | 'void' | 'crashed'; readonly why: string; readonly last?: Compared };

const SLOWEST_REQUEST = 500;
const MOST_RUNS = 3;
/** Timelines do most of their work at the start, so they do not start together. */
const STAGGER = 1.2 * SECOND;

export const differs = (outcome: Outcome): outcome is Compared =>
  outcome.kind === 'compared' && (outcome.verdict !== undefined || outcome.differences.length > 0);

/** Runs timelines side by side on one cluster, and compares each with the model. */
export class Trials {
  private readonly slots: LimitFunction;
  private nextStart = 0;

  constructor(
    private readonly cluster: Cluster,
    private readonly model: Model,
    private readonly limits: { readonly parallel: number; readonly longest: number },
    private readonly onRepeat: (name: string, run: Compared, why: string) => void,
  ) {
    this.slots = pLimit(limits.parallel);
  }

  /** A difference counts once it has shown `confirmations` times, in runs that were not slow. */
  async of(subject: Subject, confirmations = 2): Promise<Outcome> {
    try {
      const scenario = subject.read();
      const why = whySkipped(scenario, this.cluster) ?? this.whyTooLong(scenario);
      return why ? { kind: 'skipped', why } : await this.repeated(scenario, confirmations);
    } catch (error) {
      if (error instanceof InputError) return { kind: 'skipped', why: `it is not valid: ${error.message}` };
      return { kind: error instanceof ModelFailure ? 'crashed' : 'void', why: String(error) };
    }
  }

  private whyTooLong(scenario: Scenario): string | undefined {
    const last = lastStepOf(scenario);
    return last > this.limits.longest
      ? `its last step is at ${formatDuration(last)}; raise --speed or --longest`
      : undefined;
  }

  private async repeated(scenario: Scenario, confirmations: number): Promise<Outcome> {
    const plan = await this.model.ask('plan', scenario);
    const differing: Compared[] = [];
    let why = '';
    let last: Compared | undefined;
    for (let runs = 1; runs <= MOST_RUNS && differing.length < confirmations; runs++) {
      const measured = await this.slots(() =>
        this.staggered().then(() => runForReal(this.cluster, scenario, plan.end)),
      );
      const comparison = await this.model.ask('compare', scenario, measured, plan);
      const outcome: Compared = { kind: 'compared', ...comparison, measured, runs };
      why = measured.faults[0] ?? `a request took ${Math.round(measured.latency)} ms`;
      last = outcome;
      if (measured.faults.length > 0) continue;
      if (!differs(outcome)) return outcome;
      const isSlow = measured.latency > SLOWEST_REQUEST;
      if (!isSlow) differing.push(outcome);
      if (confirmations > 1) this.onRepeat(scenario.name, outcome, isSlow ? `is void: ${why}` : 'differs');
    }
    return differing.at(-1) ?? { kind: 'void', why, last };
  }

  private staggered(): Promise<void> {
    this.nextStart = Math.max(performance.now(), this.nextStart + STAGGER);
    return sleep(this.nextStart - performance.now());
  }
}
