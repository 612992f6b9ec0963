import { createdBy } from '../../../model/flux/kinds.js';
import { displayKey, keyOf, type ObjectKey } from '../../../model/kubernetes/object.js';
import { LimitReached } from '../../engine/errors.js';
import type { Run } from '../../engine/run/simulation.js';
import { allManifests } from '../../scenario/scenario-manifests.js';
import { ClusterInvestigation } from '../cluster-investigation.js';
import { ClusterSystem, type Extension } from '../cluster-system.js';
import type { AnalysisOptions, RunMode } from '../options.js';
import type { RootCause } from '../result-builder.js';
import { BeforeAndAfter, READY } from './before-and-after.js';
import { ChangeInvestigation } from './change-investigation.js';
import { baseOf, type Changing, narrowed } from './narrow.js';
import { evidentFindings, summaryOf } from './summary.js';

/** An investigation, and how it explores. */
export interface Prepared {
  readonly investigation: ClusterInvestigation;
  explore(): void;
}

export function inMode(investigation: ClusterInvestigation, mode: RunMode): Prepared {
  return { investigation, explore: () => (mode === 'replay' ? investigation.replayScenario() : investigation[mode]()) };
}

/**
 * Judges a change in two parts. The changed objects, with all that they need, are searched. What lies around them is
 * run in the default order, which shows what was wrong before, and any failure that the change causes further off.
 */
export class ChangeJudge {
  readonly #deadline: number;

  constructor(
    private readonly given: Changing,
    private readonly mode: RunMode,
    private readonly options: AnalysisOptions,
    private readonly extension?: Extension,
  ) {
    this.#deadline = performance.now() + (options.timeout ?? Number.POSITIVE_INFINITY);
  }

  prepare(): Prepared {
    const facts = this.given.repository?.change;
    const isIdle = facts?.hasEffect === false;
    let around: BeforeAndAfter | undefined;
    let prepared: Prepared;
    try {
      around = this.#run('around');
      prepared = isIdle ? this.#nothing() : this.#judge(around);
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      prepared = this.#nothing();
      const { results, checker } = prepared.investigation;
      if (isIdle) results.notes.add(`the base was not run to its end: ${error.message}`);
      else results.inconclusiveReasons.add(checker.describe(error));
    }
    if (facts)
      prepared.investigation.results.judgeChange(
        summaryOf(this.given, facts, around),
        evidentFindings(this.given, facts, around),
      );
    return prepared;
  }

  get #remaining(): AnalysisOptions {
    return { ...this.options, timeout: Math.max(0, this.#deadline - performance.now()) };
  }

  #run(part: 'near' | 'around'): BeforeAndAfter {
    const scenario = narrowed(this.given, this.given.repository?.change?.[part]);
    return new BeforeAndAfter(scenario, this.extension, { deadline: this.#deadline });
  }

  #nothing(): Prepared {
    const system = new ClusterSystem(narrowed(this.given, this.given.repository?.change?.near), this.extension);
    return { investigation: new ClusterInvestigation(system, this.mode, this.#remaining), explore: () => {} };
  }

  #judge(around: BeforeAndAfter): Prepared {
    const passedOver = new Set<ObjectKey>();
    const near = this.#run('near').withoutOldFailures(passedOver);
    const failsNear = near.causes.some(({ root }) => !near.isOld(root));
    const further = failsNear
      ? undefined
      : (this.#failureIn(around, true) ?? this.#failureIn(around.withoutOldFailures(), false));
    if (further) return further;
    const isBrought = ({ root }: RootCause, run: Run): boolean => !near.isOld(root) && !near.isOldIn(run, root);
    const investigation = new ChangeInvestigation(near, isBrought, this.mode, this.#remaining);
    const { repository, change } = this.given;
    for (const key of (repository?.change?.carriers ?? change.alters).filter((one) => passedOver.has(one))) {
      investigation.results.inconclusiveReasons.add(
        `the change to ${displayKey(key)} was not checked: it fails in the base already, which would hide another failure`,
      );
    }
    for (const { root, affects } of around.causes) {
      const isInTheWay = [root.subject, ...affects].some((key) => repository?.change?.carriers.includes(key));
      if (!isInTheWay || !around.isLasting(root)) continue;
      investigation.results.notes.add(
        `the change may not land until ${displayKey(root.subject)} is mended, which fails in the base too`,
      );
    }
    return inMode(investigation, this.mode);
  }

  /** The investigation of these runs, if an object fails in them that is new or was sound. */
  #failureIn(runs: BeforeAndAfter, countsWaiting: boolean): Prepared | undefined {
    const creates = this.#creates();
    const hasNoExcuse = (key: ObjectKey): boolean => runs.wasSound(key) || creates.includes(key);
    const waiting = ({ root, affects }: RootCause): ObjectKey[] =>
      countsWaiting && runs.isLasting(root) ? affects.filter(hasNoExcuse) : [];
    // An object that failed before and now fails otherwise may only have come to its next old fault.
    const isNew = ({ root }: RootCause): boolean =>
      !runs.isOld(root) && (root.property.name !== READY || hasNoExcuse(root.subject));
    const isBrought = (cause: RootCause): boolean => isNew(cause) || waiting(cause).length > 0;
    if (!runs.causes.some(isBrought)) return undefined;
    const investigation = new ChangeInvestigation(runs, isBrought, this.mode, this.#remaining);
    const explore = (): void => {
      investigation.replayScenario();
      investigation.explainWaiting(waiting);
    };
    return { investigation, explore };
  }

  /** A saved scenario does not say what its change creates, but its commits show it. */
  #creates(): readonly ObjectKey[] {
    const { repository, change } = this.given;
    if (repository?.change) return repository.change.creates;
    const earlier = new Set(allManifests(baseOf(this.given)).flatMap((one) => [keyOf(one), ...createdBy(one)]));
    return change.alters.filter((key) => !earlier.has(key));
  }
}
