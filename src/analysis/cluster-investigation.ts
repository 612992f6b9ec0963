import { displayKey } from '../../model/kubernetes/object.js';
import type { TimelineStep } from '../../model/world/scenario.js';
import { disturbed, type UserAction, userActions } from '../../properties/disturbances.js';
import type { Collector } from '../engine/checker.js';
import { asFarAsItGoes } from '../engine/run/counterexample.js';
import type { Run } from '../engine/run/simulation.js';
import type { Attempt } from '../engine/step/moves.js';
import type { Boot } from '../engine/system.js';
import type { Violation } from '../engine/violation.js';
import type { Result, TraceStep } from '../report/report.js';
import { misspellingsIn } from '../scenario/misspellings.js';
import { maskerOf } from '../secrets/masker.js';
import { describeFaults, faultCount } from './bounds.js';
import type { ClusterSystem } from './cluster-system.js';
import { expectationsIn } from './expectations.js';
import { type ClusterCase, findingOf } from './findings/findings.js';
import { narrateActions } from './findings/narrate.js';
import { rootCauses } from './findings/root-cause.js';
import { factsIn } from './findings/run-facts.js';
import { fuzz } from './fuzzing.js';
import { Investigation } from './investigation.js';
import type { AnalysisOptions, RunMode } from './options.js';
import type { UnbuiltEdits } from './remedies/edits/rebuild.js';
import { remediesFor } from './remedies/remedies.js';
import { ResultBuilder, type RootCause } from './result-builder.js';
import { SlicedSearch } from './slicing/sliced-search.js';
import { Slices } from './slicing/slices.js';
import { TakenForGranted } from './taken-for-granted.js';

const repeatsForEver = ({ every, until }: TimelineStep): boolean => every !== undefined && until === undefined;

/** The timeline with its repeating steps ended, two laps after its last single step. */
function withoutRepeats(timeline: readonly TimelineStep[]): TimelineStep[] {
  const end = Math.max(0, ...timeline.map(({ at, latest, until }) => until ?? latest ?? at ?? 0));
  return timeline.map((step) => (repeatsForEver(step) ? { ...step, until: end + 2 * (step.every ?? 0) } : step));
}

/** Whether it is a violation of `settles`, by changes that come at intervals. */
const keepsChanging = ({ property, isLivelock }: Violation): boolean => Boolean(property.judgeLivelock) && !isLivelock;

/** One analysis of one scenario. */
export class ClusterInvestigation extends Investigation<ClusterSystem, ClusterCase> {
  /** Whether controllers kept changing things in a run with repeating steps, which they may only be answering. */
  private mayKeepChanging = false;
  private readonly granted: TakenForGranted;
  readonly unbuilt: UnbuiltEdits[] = [];

  constructor(system: ClusterSystem, mode: RunMode, options: AnalysisOptions) {
    const { scenario, world, extension, properties } = system;
    const heading = { name: scenario.name, mode, flux: extension.withoutFlux ? null : scenario.flux };
    const known = scenario.known.map(({ property, object }) => ({ property, object: object && displayKey(object) }));
    super(system, new ResultBuilder(heading, properties, known), options);
    const { bounds, inconclusiveReasons } = this.results;
    bounds.orders = 'the default order only';
    bounds.time = 'calls and cache updates take no time, and there is no jitter';
    this.granted = new TakenForGranted(world);
    for (const part of [...(scenario.unchecked ?? []), ...world.manifests.flatMap(misspellingsIn)])
      inconclusiveReasons.add(part);
  }

  check(): void {
    const { system, checker, results } = this;
    const { timeline, faults } = system.scenario;
    if (
      faults.staleList &&
      !faults.restart &&
      !faults.any &&
      !timeline.some(({ action }) => action.type === 'restart')
    ) {
      results.notes.add('staleList strikes only an informer that starts, so allow a restart as well');
    }
    const attempted = new Set<Attempt>();
    this.runByDefault(attempted);
    const slices = new Slices(system.world, checker.fast.slots, system.extension);
    // A slice that is yet to be widened could show what never happens in the whole.
    const unseen = system.properties.find((each) => each.mode === 'sometimes' && !checker.happened.has(each));
    if (unseen) slices.tieAll(`the default order does not show ${unseen.name}`);
    slices.learn(attempted);
    const search = (steps: readonly TimelineStep[], collector: Collector): void =>
      new SlicedSearch(this, slices, steps, collector).run();
    const collector = this.collector(timeline);
    search(timeline, collector);
    // Users' code that waits for a high generation shows that only where counters are not renumbered.
    if (system.extension.models && results.cases.length === 0) collector.add(checker.confirm(system.boot()));
    if (this.mayKeepChanging) search(...this.onceRepeatsStop());
  }

  replayScenario(): void {
    const { timeline, schedule } = this.system.scenario;
    const run = this.replay(this.system.boot(), this.collector(timeline), schedule);
    this.results.expectations = expectationsIn(run, timeline);
    this.runWithoutRepeats();
  }

  fuzz(): void {
    const { system } = this;
    const { scenario } = system;
    const boots = new Map<string, Boot>();
    const ids = new Map<UserAction, number>();
    const bootOf = (actions: readonly UserAction[]): Boot => {
      const key = actions.map((action) => ids.get(action) ?? ids.set(action, ids.size).size - 1).join();
      const boot = boots.get(key) ?? system.boot({ timeline: disturbed(scenario.timeline, actions) });
      boots.set(key, boot);
      return boot;
    };
    this.results.bounds.orders = 'random orders, delays and user actions';
    this.runByDefault();
    fuzz(this, system.boot(), {
      faults: faultCount(scenario.faults),
      inputs: userActions(scenario),
      bootOf,
      collectorFor: (actions) => this.collector(disturbed(scenario.timeline, actions), narrateActions(actions)),
    });
    this.runWithoutRepeats();
  }

  protected override causesIn(run: Run, violations: readonly Violation[]): RootCause[] {
    return rootCauses(run, violations);
  }

  protected override observe(run: Run): void {
    super.observe(run);
    this.granted.observe(run);
    for (const { object, text } of factsIn(run.instants, 'warning')) {
      this.results.notes.add(`${displayKey(object)}: ${text}`);
    }
  }

  protected override tryRemedies(): void {
    // A run that was cut has no loop to try them from.
    for (const entry of this.results.cases.filter(({ counterexample }) => !counterexample.cutBy)) {
      this.options.onProgress(`trying remedies for ${entry.finding.object}`);
      const { remedies, unbuilt } = remediesFor(entry, this.system, this.checker, this.options.treatments);
      this.results.amend(entry, { remedies });
      if (unbuilt.length > 0) this.unbuilt.push({ finding: entry.finding, edits: unbuilt });
    }
  }

  protected override report(finished: boolean): Result {
    this.results.assumptions = this.granted.all();
    return maskerOf(this.system.scenario).mask(super.report(finished));
  }

  /** Answers to a repeating step don't count against `settles`, which is judged once such steps have stopped. */
  private collector(
    timeline: readonly TimelineStep[],
    added?: readonly TraceStep[],
    only = (_: Violation) => true,
  ): Collector {
    const { scenario } = this.system;
    const counts = (violation: Violation): boolean => {
      const isExcused = keepsChanging(violation) && timeline.some(repeatsForEver);
      this.mayKeepChanging ||= isExcused && timeline === scenario.timeline;
      return !isExcused && only(violation);
    };
    return this.collecting(
      (counterexample, cause) => ({
        counterexample,
        cause,
        timeline,
        finding: findingOf(scenario, counterexample, cause, added),
      }),
      counts,
    );
  }

  private onceRepeatsStop(): [readonly TimelineStep[], Collector] {
    const timeline = withoutRepeats(this.system.scenario.timeline);
    return [timeline, this.collector(timeline, [], ({ property }) => Boolean(property.judgeLivelock))];
  }

  /** The default order finds most of what there is to find, and at once. */
  private runByDefault(attempted?: Set<Attempt>): void {
    const { timeline, faults } = this.system.scenario;
    this.results.bounds.faults = describeFaults(faults);
    this.results.expectations = expectationsIn(
      this.runOnce(timeline, this.collector(timeline), attempted),
      timeline,
      false,
    );
  }

  private runWithoutRepeats(): void {
    if (this.mayKeepChanging) this.runOnce(...this.onceRepeatsStop());
  }

  private runOnce(timeline: readonly TimelineStep[], collector: Collector, attempted?: Set<Attempt>): Run {
    const boot = this.system.boot({ timeline });
    const counterexample = asFarAsItGoes(() => this.checker.run(boot, undefined, attempted));
    this.observe(counterexample.run);
    if (collector.isNew(counterexample)) {
      const confirmed = asFarAsItGoes(() => this.checker.confirm(boot));
      collector.add(confirmed);
      if (confirmed.cutBy) throw confirmed.cutBy;
    }
    if (counterexample.cutBy) throw counterexample.cutBy;
    return counterexample.run;
  }
}
