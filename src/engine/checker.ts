import { Budget, type BudgetLimits } from './budget.js';
import { memoize } from './collections.js';
import { withPlainCounters } from './counters.js';
import { isEndless, LimitReached } from './errors.js';
import { asFarAsItGoes, type Counterexample, counterexample } from './run/counterexample.js';
import { DefaultInstants } from './run/default-instants.js';
import { judgeRun } from './run/judge-run.js';
import { type Perturbation, perturb } from './run/perturb.js';
import { simplifySchedule } from './run/simplify-schedule.js';
import { Simulation } from './run/simulation.js';
import { type FaultChoice, singleFaults } from './run/single-faults.js';
import type { Schedule } from './schedule.js';
import type { Precision } from './search/instants.js';
import { type Searched, type Suspect, search } from './search/search.js';
import { describeGrowth } from './state/growth.js';
import type { Attempt } from './step/moves.js';
import { Runtime } from './step/runtime.js';
import { Space } from './step/space.js';
import type { Boot, Property, System } from './system.js';
import { type Violation, violationKey } from './violation.js';

export type { Counterexample };

/** Where violations go. It decides which are new, since one can be the mere consequence of another. */
export interface Collector {
  /** Whether it is reported already, or does not count. */
  ignores(violation: Violation): boolean;
  /** Whether the run shows something that is not reported yet. */
  isNew(counterexample: Pick<Counterexample, 'run' | 'violations'>): boolean;
  /** Takes a new run, confirmed on plain XState. */
  add(counterexample: Counterexample): void;
}

export interface Proof {
  /** Why the search proves nothing more. Empty if it finished, and all that it suspected was confirmed. */
  readonly inconclusiveReasons: readonly string[];
  readonly searched?: Searched;
  /** The limit that ended the search, or the confirmation of what it suspected. */
  readonly limit?: LimitReached['limit'];
}

export interface Reporting {
  readonly collector: Collector;
  /** The whole of which a part is searched. What is suspected is confirmed on the whole. */
  readonly whole?: Boot;
  /** There is a finding already, so further ones are not worth a long run. */
  readonly isBrief?: boolean;
}

export interface ProofOptions
  extends Reporting,
    Pick<Precision, 'reduce' | 'level' | 'isUndisturbed' | 'startsTimeless'> {
  readonly budget: Budget;
}

/** At the limit of states, so many of the runs that were cut short go on in the default order. */
const FRONTIER_RUNS = 50;
const INSTANTS_OF_A_BRIEF_RUN = 3000;
/** How many places in the graph are tried for each suspected violation. */
const CANDIDATES = 4;

export function simulation(runtime: Runtime, budget: Budget, attempted?: Set<Attempt>): Simulation {
  return new Simulation(new DefaultInstants(new Space(runtime, attempted), budget));
}

/** The two ways to run a system: memoised with ranks for counters to find things, and plain to confirm them. */
export class Checker {
  readonly fast: Runtime;
  private readonly plain: Runtime;
  /** The `sometimes` properties that a run has shown. A search alone can't, as it also explores runs that can't be. */
  readonly happened = new Set<Property>();

  constructor(
    readonly system: System,
    readonly limits: BudgetLimits = {},
  ) {
    this.fast = new Runtime(system, { counters: 'ranks' });
    this.plain = new Runtime(system, { counters: 'real', plain: true });
  }

  /** The boot of only those runs that can really happen. */
  readonly narrowed = memoize((boot: Boot): Boot => {
    const { narrow } = this.system;
    if (!narrow) return boot;
    return (tx) => {
      narrow(tx);
      boot(tx);
    };
  });

  run(boot: Boot, schedule?: Schedule, attempted?: Set<Attempt>, limits = this.limits): Counterexample {
    const made = this.exactly(() =>
      counterexample(simulation(this.fast, new Budget(limits), attempted), boot, schedule),
    );
    for (const property of made.run.space.judged) if (property.mode === 'sometimes') this.happened.add(property);
    return made;
  }

  /** The steps that a perturbation makes this system take. */
  scheduleOf(boot: Boot, perturbation: Perturbation): Schedule {
    return this.exactly(() => perturb(simulation(this.fast, new Budget(this.limits)), boot, perturbation).schedule());
  }

  /** Does work on the fast runtime, again and again until renumbering has confused no two counts in it. */
  exactly<Value>(work: () => Value): Value {
    for (;;) {
      const value = work();
      if (!this.fast.ranks.sharpen()) return value;
    }
  }

  /** In exact time, on plain XState, with real counters. */
  confirm(boot: Boot, schedule?: Schedule, limits = this.limits): Counterexample {
    return counterexample(simulation(this.plain, new Budget(limits)), boot, schedule);
  }

  /** Searches coarsely first, and again more precisely for as long as that leaves something open. */
  prove(boot: Boot, options: ProofOptions): Proof {
    const { budget, reduce, level, isUndisturbed, startsTimeless, collector } = options;
    const explained = new Set<string>();
    const isOpen = (suspect: Suspect): boolean =>
      !this.happened.has(suspect.property) &&
      !collector.ignores(suspect) &&
      !explained.has(violationKey(suspect) + suspect.setting);
    let precision: Precision = {
      ...{ reduce, level, isUndisturbed, startsTimeless },
      ...{ mergesZones: reduce, keepPhases: false, passesLivelocks: false },
    };
    // Without interruptions, no delivery is late.
    const narrow = level?.interruptions === 0 ? boot : this.narrowed(boot);
    const reporting = { ...options, whole: options.whole ?? boot };
    let part = boot;
    let searched: Searched | undefined;
    try {
      for (;;) {
        searched = search(this.fast, part, budget, precision);
        const wasBlurred = this.fast.ranks.sharpen();
        for (const suspect of spread(searched.suspects)) {
          const shown = isOpen(suspect) ? this.tryOut(narrow, suspect.schedule(), reporting, suspect) : [];
          for (const violation of shown) explained.add(violationKey(violation) + suspect.setting);
        }
        if (searched.limit?.limit === 'states' && !options.isBrief) {
          for (const way of searched.frontier.slice(-FRONTIER_RUNS)) this.tryOut(narrow, way(), reporting);
        }
        if (searched.limit) throw searched.limit;
        const open = searched.suspects.filter(isOpen);
        if (wasBlurred) continue;
        if (searched.stoppedAtLivelock) precision = { ...precision, passesLivelocks: true };
        else if (part !== narrow && spread(open).some((suspect) => this.shows(boot, suspect))) part = narrow;
        else if (open.length === 0 || precision.keepPhases)
          return { searched, inconclusiveReasons: [...new Set(open.map(unconfirmed))] };
        else precision = { ...precision, mergesZones: false, keepPhases: !searched.hasMerged };
      }
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      return { searched, limit: error.limit, inconclusiveReasons: [this.describe(error)] };
    }
  }

  /** Tries each fault at each step of the default run, for as long as `goesOn` says. Returns the number of runs. */
  sweep(boot: Boot, faults: FaultChoice, options: Reporting, goesOn: (instants: number) => boolean): number {
    const tried = new Set<string>();
    return this.exactly(() => {
      let [runs, instants] = [0, 0];
      for (const { tail, schedule } of singleFaults(simulation(this.fast, new Budget(this.limits)), boot, faults)) {
        runs++;
        instants += tail.instants.length;
        const fresh = judgeRun(tail).filter((each) => !options.collector.ignores(each) && !tried.has(gist(each)));
        for (const violation of fresh) tried.add(gist(violation));
        if (fresh.length > 0) this.tryOut(boot, schedule(), options);
        if (!goesOn(instants)) break;
      }
      return runs;
    });
  }

  describe({ limit, message }: LimitReached): string {
    const components = this.fast.slots.all.filter((slot) => slot.kind === 'component');
    const [largest] = components.sort((a, b) => b.seen.size - a.seen.size);
    if (limit === 'growth' || limit === 'length' || !largest) return message;
    const advice = { states: 'raise --max-states', time: 'raise --timeout', memory: 'try a smaller system' }[limit];
    return `${message}; the largest component, ${describeGrowth(largest)}; ${advice}`;
  }

  private shows(boot: Boot, suspect: Suspect): boolean {
    const schedule = suspect.schedule();
    return (
      schedule !== undefined && this.run(boot, schedule).violations.map(violationKey).includes(violationKey(suspect))
    );
  }

  /** Runs a schedule, and collects what is new in it, if it shows what is `wanted`. Gives the violations that it shows. */
  private tryOut(
    part: Boot,
    schedule: Schedule | undefined,
    { whole = part, collector, isBrief }: Reporting,
    wanted?: Violation,
  ): readonly Violation[] {
    if (!schedule) return [];
    const limits = isBrief ? this.brief : this.limits;
    const tried = asFarAsItGoes(() => this.run(part, schedule, undefined, limits));
    const isWanted = !wanted || tried.violations.map(violationKey).includes(violationKey(wanted));
    let shown = isWanted ? tried.violations : [];
    if (isWanted && collector.isNew(tried)) {
      const confirm = (as: Schedule): Counterexample => asFarAsItGoes(() => this.confirm(whole, as, limits));
      const plainest = tried.cutBy
        ? schedule
        : simplifySchedule(schedule, tried.run, (plainer) => this.showsAsMuch(part, plainer, tried));
      let confirmed = confirm(plainest);
      // In the whole, other objects can change what the default order does.
      if (whole !== part && !collector.isNew(confirmed)) confirmed = confirm(schedule);
      if (collector.isNew(confirmed)) collector.add(confirmed);
      if (confirmed.cutBy) throw confirmed.cutBy;
      shown = confirmed.violations;
    }
    if (tried.cutBy) throw tried.cutBy;
    return shown;
  }

  private showsAsMuch(boot: Boot, schedule: Schedule, { violations }: Counterexample): boolean {
    try {
      const again = this.run(boot, schedule, undefined, this.brief);
      return !again.strayed && violations.every((each) => again.violations.map(gist).includes(gist(each)));
    } catch (error) {
      if (isEndless(error)) return false;
      throw error;
    }
  }

  private get brief(): BudgetLimits {
    return { ...this.limits, maxInstants: INSTANTS_OF_A_BRIEF_RUN };
  }
}

const gist = (violation: Violation): string => violationKey(violation) + withPlainCounters(String(violation.detail));

const unconfirmed = ({ property, subject }: Violation): string =>
  property.mode === 'sometimes'
    ? `${property.name} may happen, but no run could be found that shows it`
    : `a suspected violation of ${property.name} by ${subject} could not be confirmed`;

/** For each violation its first few places, and its last: a late one leaves idle timers time to reach any phase. */
function spread(suspects: readonly Suspect[]): Suspect[] {
  const groups = new Map<string, Suspect[]>();
  for (const suspect of suspects) {
    const key = violationKey(suspect) + suspect.setting;
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(suspect);
  }
  return [...groups.values()].flatMap((group) => [
    ...group.slice(0, CANDIDATES),
    ...group.slice(CANDIDATES).slice(-CANDIDATES),
  ]);
}
