import { compareVersions, RELEASES } from '../../../model/flux/releases.js';
import { storedObject } from '../../../model/kubernetes/cluster/stored-object.js';
import { displayKey, type ObjectKey } from '../../../model/kubernetes/object.js';
import { perform } from '../../../model/world/perform.js';
import { settingsOfProperty } from '../../../properties/settings.js';
import { Budget } from '../../engine/budget.js';
import { type Checker, simulation } from '../../engine/checker.js';
import { LimitReached, ModelMistake } from '../../engine/errors.js';
import { follow } from '../../engine/run/follow.js';
import { judgeRun } from '../../engine/run/judge-run.js';
import type { Run, RunInstant, Simulation } from '../../engine/run/simulation.js';
import { isJudgedOnLoops, type Violation, violationKey } from '../../engine/violation.js';
import type { Remedy } from '../../report/report.js';
import { dropsVersion, isRepository } from '../../scenario/on-release.js';
import type { ClusterSystem } from '../cluster-system.js';
import type { ClusterCase } from '../findings/findings.js';
import { factsIn } from '../findings/run-facts.js';
import { behaviourKey } from './behaviour-key.js';
import { dataLostWith, lastReleaseIn, type Treatment } from './remedy-catalogue.js';
import { upgradeCommand } from './upgrade-command.js';

type Outcome = Remedy['outcome'];

const MAX_PLACES = 8;
const NEAREST_RELEASES = 3;

const evenly = <Item>(items: readonly Item[], count: number): Item[] =>
  items.filter(
    (_, index) =>
      index === 0 || Math.floor((index * count) / items.length) > Math.floor(((index - 1) * count) / items.length),
  );

const someOf = (names: readonly string[]): string =>
  names.length > 3 ? `${names.slice(0, 3).join(', ')} and ${names.length - 3} more` : names.join(', ');

/** Tries remedies on one finding, from places all around its loop. */
export class Trial {
  private readonly root: Violation;
  readonly stuck: Run;
  readonly before: ReadonlySet<string>;
  readonly places: readonly Simulation[];

  constructor(
    private readonly entry: ClusterCase,
    private readonly system: ClusterSystem,
    checker: Checker,
  ) {
    const { boot, schedule } = entry.counterexample;
    const simulated = simulation(checker.fast, new Budget(checker.limits));
    this.root = entry.cause.root;
    this.stuck = follow(simulated, boot, schedule).run;
    this.before = new Set(judgeRun(this.stuck).map(violationKey));
    const { instants, loopFrom } = this.stuck;
    const loop = instants.slice(loopFrom);
    const lasts = this.root.instant === undefined || loop.some((instant) => this.isBad(instant));
    const once = this.root.property.judge ? instants.find((instant) => this.isBad(instant)) : undefined;
    const real = (lasts ? loop : once ? [once] : []).filter(({ clocks }) => clocks);
    const places = evenly(real, MAX_PLACES).map((instant) => simulated.forkAfter(instant));
    this.places = lasts && places.length === 0 ? [simulated.fork()] : places;
  }

  remedy({ action, command, steps }: Treatment): Remedy {
    let runs: (Run | undefined)[];
    try {
      runs = this.places.map((place) => this.treat(place, steps));
    } catch (error) {
      // The scenario itself never takes users' code there, so its verdict stands.
      if (error instanceof ModelMistake) return { action, outcome: 'inconclusive', command, warning: error.message };
      throw error;
    }
    const outcomes = new Set(runs.map((run) => this.outcomeOf(run)));
    const best = (['inconclusive', 'cures', 'temporary', 'no-effect'] as const).find((each) =>
      outcomes.has(each),
    ) as Outcome;
    const outcome = best === 'cures' && outcomes.size > 1 ? 'sometimes' : best;
    return { action, outcome, command, warning: runs[0] && this.costOf(action, runs[0]) };
  }

  /** Undefined if the run hit a limit. */
  treat(place: Simulation, steps: Treatment['steps']): Run | undefined {
    const simulated = place.fork();
    try {
      for (const step of steps) {
        if (typeof step === 'number') simulated.runUntil(simulated.now + step);
        else simulated.impose('remedy', (tx) => void perform({ tx, world: this.system.world }, step));
      }
      return simulated.finish();
    } catch (error) {
      if (error instanceof LimitReached) return undefined;
      throw error;
    }
  }

  private isBad({ steps, outcome }: RunInstant): boolean {
    const verdicts = outcome ? this.stuck.space.judge(outcome.settled, isJudgedOnLoops(this.root)) : [];
    return [...verdicts, ...steps.flatMap(({ move }) => move.marks)].some(
      (verdict) => verdict.status === 'bad' && violationKey(verdict) === violationKey(this.root),
    );
  }

  private outcomeOf(run: Run | undefined): Outcome {
    if (!run) return 'inconclusive';
    const { property, subject } = this.root;
    const all = judgeRun(run);
    // An object that now hangs in deletion is not required to be Ready, but is no better off.
    if (
      all.some((each) => each.subject === subject && each.instant === undefined && !this.before.has(violationKey(each)))
    )
      return 'no-effect';
    const violations = all.filter((violation) => violation.property === property);
    const persists = violations.some((each) => each.subject === subject || !this.before.has(violationKey(each)));
    const isLost = settingsOfProperty(property.name)?.needsObject && this.isLost(run, subject);
    if (isLost) return 'no-effect';
    return persists ? (this.relieves(run) ? 'temporary' : 'no-effect') : 'cures';
  }

  /** Whether the remedy deleted the object for good. */
  private isLost({ space, last }: Run, key: ObjectKey): boolean {
    const wasThere = storedObject(space.view(this.stuck.last.state), key) !== null;
    return wasThere && !storedObject(space.view(last.state), key);
  }

  /** Whether the object was well for a while. */
  private relieves({ space, instants }: Run): boolean {
    const start = instants[0]?.at ?? 0;
    if (this.root.property.judge) {
      const isWell = (instant: RunInstant): boolean =>
        instant.at > start &&
        space
          .judge(instant.from, isJudgedOnLoops(this.root))
          .some((each) => each.status === 'ok' && violationKey(each) === violationKey(this.root));
      return instants.some(isWell);
    }
    const { instants: earlier, loopFrom, period } = this.stuck;
    const gaps = earlier
      .slice(loopFrom)
      .flatMap((instant) => (this.isBad(instant) ? [instant.idle?.every ?? period] : []));
    return (instants.find((instant) => this.isBad(instant))?.at ?? start) - start > Math.min(...gaps);
  }

  costOf(action: string, run: Run, isEdit = false): string | undefined {
    const { subject } = this.root;
    const exists = (key: ObjectKey): boolean => storedObject(run.space.view(run.last.state), key) !== null;
    const some = (keys: readonly ObjectKey[]): string =>
      someOf([...new Set(keys)].filter((key) => key !== subject).map(displayKey));
    const made = factsIn(this.stuck.instants, 'write').filter(({ by, before }) => by === subject && !before);
    const orphans = exists(subject) ? '' : some(made.map(({ object }) => object).filter(exists));
    const deleted = some(factsIn(run.instants, 'write').flatMap(({ object, after }) => (after ? [] : [object])));
    const stuck = run.space.view(this.stuck.last.state);
    const removed = factsIn(run.instants, 'write').filter(({ after }) => !after || after.metadata.deletionTimestamp);
    const lost = [...new Set(removed.map(({ object }) => object))].flatMap((key) => {
      const object = storedObject(stuck, key);
      return (object && !object.metadata.deletionTimestamp && dataLostWith(object, this.system.world)) || [];
    });
    const costs = [
      lost.length > 0 && `deletes data: ${someOf(lost)}`,
      orphans && `leaves ${orphans} behind, with nothing to manage or delete them`,
      !orphans && action === 'remove-finalizer' && 'skips the clean-up that the finalizer stands for',
      deleted && (action === 'recreate' || isEdit) && `also deletes ${deleted}`,
      action === 'reset-managed-fields' && 'credits every field to before-first-apply, so that no apply can remove one',
      this.brokenIn(run),
    ];
    return costs.filter(Boolean).join('; ') || undefined;
  }

  /** A lasting violation that was not there before. */
  private brokenIn(run: Run): string | undefined {
    const broken = judgeRun(run).find((each) => each.instant === undefined && !this.before.has(violationKey(each)));
    return broken && `then ${displayKey(broken.subject)} violates ${broken.property.name}`;
  }

  /** The first release that cures: looked for among the nearest, then by bisection. */
  upgrade(): Remedy[] {
    const { scenario, world } = this.system;
    const isFlux = (actor: string): boolean =>
      world.models.some((model) => !model.isUsers && model.processes?.some(({ name }) => name === actor));
    const busy = new Set(
      factsIn(this.stuck.instants, 'result')
        .map(({ actor }) => actor)
        .filter(isFlux),
    );
    const current = lastReleaseIn(this.entry, world);
    const converts = !isRepository(scenario);
    // A repository is not converted, so a release that drops one of its API versions would only break it.
    const versions = [
      current,
      ...RELEASES.map(({ flux }) => flux).filter((flux) => compareVersions(flux, current) > 0),
    ].filter((flux) => converts || !dropsVersion(scenario, current, flux));
    const keys = versions.map((flux) => behaviourKey(scenario, flux, busy));
    const later = versions.filter((_, index) => index > 0 && keys[index] !== keys[index - 1]);
    const tryAt = (index: number): Remedy => {
      const to = later[index] as string;
      const { command } = upgradeCommand(world, to);
      return { ...this.remedy({ action: 'upgrade', command, steps: [{ type: 'upgrade', flux: to, converts }] }), to };
    };
    if (later.length === 0) return [];
    let low = 0;
    for (; low < Math.min(NEAREST_RELEASES, later.length); low++) {
      const remedy = tryAt(low);
      if (remedy.outcome === 'cures') return [remedy];
    }
    let high = later.length - 1;
    let best = tryAt(high);
    if (best.outcome !== 'cures') return [{ ...best, to: undefined }];
    while (low < high) {
      const middle = (low + high) >> 1;
      const remedy = tryAt(middle);
      if (remedy.outcome === 'cures') [high, best] = [middle, remedy];
      else low = middle + 1;
    }
    return [best];
  }
}
