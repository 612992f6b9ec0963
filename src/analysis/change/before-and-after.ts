import { fluxKindOf } from '../../../model/flux/kinds.js';
import { intentsOf } from '../../../model/flux/kustomize/intent.js';
import { storedObject } from '../../../model/kubernetes/cluster/stored-object.js';
import { displayKey, keyOf, type ObjectKey } from '../../../model/kubernetes/object.js';
import type { BudgetLimits } from '../../engine/budget.js';
import { Checker, type Counterexample } from '../../engine/checker.js';
import { withPlainCounters } from '../../engine/counters.js';
import type { Run, RunInstant } from '../../engine/run/simulation.js';
import { type Violation, violationKey } from '../../engine/violation.js';
import { remoteManifests } from '../../scenario/scenario-manifests.js';
import { ClusterSystem, type Extension } from '../cluster-system.js';
import { Mending } from '../findings/mending.js';
import { rootCauses } from '../findings/root-cause.js';
import type { RootCause } from '../result-builder.js';
import { baseOf, type Changing, withSelected } from './narrow.js';

export const READY = 'eventually-ready';

/** A message without its revisions, versions, line numbers and durations, which any commit can change. */
function gist({ detail }: Pick<Violation, 'detail'>): string {
  return withPlainCounters(String(detail)).replace(
    /\b[0-9a-f]{7,}\b|@v?\d[\w.+-]*|(?<=\.\w+):\d+|\b(\d+(\.\d+)?[hms]+)+\b/g,
    '',
  );
}

/** Whether the object fails in the same way in one of the states. One that keeps trying goes through several messages. */
function showsIn(run: Run, states: readonly RunInstant['from'][], failure: Violation): boolean {
  const verdicts = [...new Set(states)].flatMap((state) => run.space.judge(state, true));
  return verdicts.some((one) => violationKey(one) === violationKey(failure) && gist(one) === gist(failure));
}

/** The default order of a scenario without its change, and with it. */
export class BeforeAndAfter {
  readonly system: ClusterSystem;
  readonly before: Counterexample;
  readonly after: Counterexample;
  /** The root causes of what fails after the change. */
  readonly causes: readonly RootCause[];

  constructor(
    readonly scenario: Changing,
    private readonly extension: Extension | undefined,
    private readonly limits: BudgetLimits,
  ) {
    this.system = new ClusterSystem(scenario, extension);
    const checker = new Checker(this.system, limits);
    const { timeline, controllers } = baseOf(scenario);
    // One checker serves both runs if it can, so that the base's steps are worked out once.
    const earlier =
      controllers === scenario.controllers ? this.system : new ClusterSystem({ ...scenario, controllers }, extension);
    this.before = (earlier === this.system ? checker : new Checker(earlier, limits)).run(earlier.boot({ timeline }));
    this.after = scenario.repository?.change?.hasEffect === false ? this.before : checker.run(this.system.boot());
    this.causes = rootCauses(this.after.run, this.after.violations);
  }

  /** Whether the base has this failure, or hides an object that fails although the change does not touch it. */
  isOld(failure: Violation): boolean {
    const { run, violations } = this.before;
    const isViolated = violations.some((other) => violationKey(other) === violationKey(failure));
    if (failure.property.name !== READY) return isViolated || this.#wasHeldBack(failure.subject);
    if (!this.wasSound(failure.subject) && !this.scenario.change.alters.includes(failure.subject)) return true;
    return isViolated && showsIn(run, [run.last, ...run.instants.slice(run.loopFrom).map(({ from }) => from)], failure);
  }

  /** Whether the change leaves the object as it is, and an owner that fails in the base never came to apply it there. */
  #wasHeldBack(key: ObjectKey): boolean {
    if (this.scenario.change.alters.includes(key)) return false;
    const { run } = this.after;
    const view = run.space.view(run.last.state);
    const owns = (owner: ObjectKey): boolean => intentsOf(view, owner).some((manifest) => keyOf(manifest) === key);
    return this.before.violations.some(({ property, subject }) => property.name === READY && owns(subject));
  }

  /** Whether a run in another order has the failure before its change, having lost a race of the cold start. */
  isOldIn(run: Run, failure: Violation): boolean {
    const { change, repository } = this.scenario;
    const late = run.instants.filter(({ at }) => at > change.at / 2 && at <= change.at).map(({ from }) => from);
    return failure.property.name === READY && !repository?.change?.controllers && showsIn(run, late, failure);
  }

  /** Whether the base fails so in a running cluster too. That has what a cold start lacks, or it would not be running. */
  isLasting(failure: Violation): boolean {
    if (failure.property.name !== READY || !this.isOld(failure)) return false;
    const { objects, kinds } = new Mending(this.system).lackedBy(this.before, failure);
    return objects.length + kinds.length === 0;
  }

  /** Whether the base has the object, and it is Ready there. */
  wasSound(key: ObjectKey): boolean {
    const { run, violations } = this.before;
    const isStored = Boolean(storedObject(run.space.view(run.last.state), key));
    return isStored && !violations.some(({ subject, property }) => subject === key && property.name === READY);
  }

  /**
   * A controller stops at its first error, and dependents stop at their dependency, so an old failure can hide a new
   * one. This puts old failures out of the way until none is left. `passedOver` gets the objects that had to be taken
   * for Ready, so that nothing behind them is seen.
   */
  withoutOldFailures(passedOver = new Set<ObjectKey>()): BeforeAndAfter {
    const old = this.causes.filter(
      ({ root }) => root.property.name === READY && fluxKindOf(root.subject) && this.isOld(root),
    );
    const next = old.length > 0 && (this.#withoutCulprits(old) ?? this.#mended(old, passedOver));
    return next ? new BeforeAndAfter(next, this.extension, this.limits).withoutOldFailures(passedOver) : this;
  }

  /** Leaves out the objects that their appliers complain of, so that the rest of each folder is applied. */
  #withoutCulprits(old: readonly RootCause[]): Changing | undefined {
    const complaints = old.filter(({ root, circle }) => fluxKindOf(root.subject)?.installs && circle.length < 2);
    const named = new Set(
      complaints.flatMap(({ root }) =>
        String(root.detail)
          .replace(/^\S+/, '')
          .split(/[^\w./:-]+|:\s/),
      ),
    );
    const keys = remoteManifests({ ...this.scenario, chartCrds: {} }).map(keyOf);
    const culprits = keys.filter((key) => named.has(displayKey(key)));
    if (culprits.length === 0) return undefined;
    const rest = withSelected(this.scenario, (manifests) => manifests.filter((one) => !culprits.includes(keyOf(one))));
    return this.#differs(rest) ? rest : undefined;
  }

  #mended(old: readonly RootCause[], passedOver: Set<ObjectKey>): Changing | undefined {
    const mending = new Mending(this.system);
    // What an object lacks is taken from the base, so that nothing is supplied which only the change lacks.
    while (mending.mend(this.before, old)) {
      for (const key of mending.passedOver) passedOver.add(key);
      const mended = { ...mending.scenario, change: this.scenario.change };
      if (this.#differs(mended)) return mended;
    }
    return undefined;
  }

  #differs(other: Changing): boolean {
    const content = ({ cluster, remotes, timeline }: Changing): string => JSON.stringify([cluster, remotes, timeline]);
    return content(other) !== content(this.scenario);
  }
}
