import { Budget, type BudgetLimits } from './budget.js';
import { LimitReached } from './errors.js';
import { DefaultInstants } from './run/default-instants.js';
import { type Followed, follow } from './run/follow.js';
import { judgeRun } from './run/judge-run.js';
import { type Perturbation, perturb } from './run/perturb.js';
import { simplifySchedule } from './run/simplify-schedule.js';
import { Simulation } from './run/simulation.js';
import type { Schedule } from './schedule.js';
import type { Precision } from './search/instants.js';
import { searchPacked } from './search/packed/packed-search.js';
import { type Searched, type Suspect, search } from './search/search.js';
import { describeGrowth } from './state/growth.js';
import type { Attempt } from './step/moves.js';
import { Runtime } from './step/runtime.js';
import { Space } from './step/space.js';
import type { Boot, Property, System } from './system.js';
import { type Violation, violationKey } from './violation.js';

/** A run, and what it violates. */
export interface Counterexample extends Followed {
  readonly boot: Boot;
  readonly schedule?: Schedule;
  readonly violations: readonly Violation[];
}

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

export interface ProofOptions extends Pick<Precision, 'reduce' | 'hurries' | 'scouts'> {
  readonly budget: Budget;
  readonly collector: Collector;
  readonly fuses?: boolean;
  /** The whole of which a part is searched. What is suspected is confirmed on the whole. */
  readonly whole?: Boot;
}

/** How many places in the graph are tried for each suspected violation. */
const CANDIDATES = 4;

export function simulation(runtime: Runtime, budget: Budget, attempted?: Set<Attempt>): Simulation {
  return new Simulation(new DefaultInstants(new Space(runtime, attempted), budget));
}

function counterexample(simulated: Simulation, boot: Boot, schedule?: Schedule): Counterexample {
  const followed = follow(simulated, boot, schedule);
  return { ...followed, boot, schedule, violations: judgeRun(followed.run) };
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

  run(boot: Boot, schedule?: Schedule, attempted?: Set<Attempt>): Counterexample {
    const made = this.exactly(() =>
      counterexample(simulation(this.fast, new Budget(this.limits), attempted), boot, schedule),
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
  confirm(boot: Boot, schedule?: Schedule): Counterexample {
    return counterexample(simulation(this.plain, new Budget(this.limits)), boot, schedule);
  }

  /** Searches coarsely first, and again more precisely for as long as that leaves something open. */
  prove(boot: Boot, options: ProofOptions): Proof {
    const { budget, reduce, fuses = false, hurries, scouts, collector } = options;
    const explained = new Set<string>();
    const isOpen = (suspect: Suspect): boolean =>
      !this.happened.has(suspect.property) &&
      !collector.ignores(suspect) &&
      !explained.has(violationKey(suspect) + suspect.setting);
    let precision: Precision = { reduce, fuses, hurries, scouts, keepPhases: false, passesLivelocks: false };
    let searched: Searched | undefined;
    try {
      for (;;) {
        searched = (!searched && searchPacked(this.fast, boot, budget)) || search(this.fast, boot, budget, precision);
        const wasBlurred = this.fast.ranks.sharpen();
        for (const suspect of spread(searched.suspects)) {
          const shown = isOpen(suspect) ? this.tryOut(boot, suspect, options) : [];
          for (const violation of shown) explained.add(violationKey(violation) + suspect.setting);
        }
        if (searched.limit) throw searched.limit;
        const open = searched.suspects.filter(isOpen);
        if (wasBlurred) continue;
        if (searched.stoppedAtLivelock) precision = { ...precision, passesLivelocks: true };
        else if (open.length > 0 && !precision.keepPhases && !scouts) precision = { ...precision, keepPhases: true };
        else return { searched, inconclusiveReasons: [...new Set(open.map(unconfirmed))] };
      }
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      return { searched, limit: error.limit, inconclusiveReasons: [this.describe(error)] };
    }
  }

  describe({ limit, message }: LimitReached): string {
    const components = this.fast.slots.all.filter((slot) => slot.kind === 'component');
    const [largest] = components.sort((a, b) => b.seen.size - a.seen.size);
    if (limit === 'growth' || limit === 'length' || !largest) return message;
    const advice = 'try fewer faults, narrower windows or fewer objects, or raise --max-states or --timeout';
    return `${message}; the largest component, ${describeGrowth(largest)}; ${advice}`;
  }

  /** Runs the way to a suspect, and collects what is new in it. Gives the violations that this accounts for. */
  private tryOut(part: Boot, suspect: Suspect, options: ProofOptions): readonly Violation[] {
    const { whole = part, collector, scouts } = options;
    const schedule = suspect.schedule();
    if (!schedule) return [];
    const tried = this.run(part, schedule);
    if (!tried.violations.some((violation) => violationKey(violation) === violationKey(suspect))) return [];
    if (!collector.isNew(tried)) return tried.violations;
    const showsAsMuch = (plainer: Schedule): boolean => {
      const { strayed, violations } = this.run(part, plainer);
      return !strayed && tried.violations.every((each) => violations.map(violationKey).includes(violationKey(each)));
    };
    // A scout's order is full of stale reads that have no part in the violation.
    const confirmed = this.confirm(whole, scouts ? simplifySchedule(schedule, tried.run, showsAsMuch) : schedule);
    if (collector.isNew(confirmed)) collector.add(confirmed);
    return confirmed.violations;
  }
}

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
