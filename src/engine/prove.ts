import { Budget, type Limits } from './budget.js';
import { LimitReached } from './errors.js';
import { describeGrowth } from './growth.js';
import type { Attempt } from './moves.js';
import { DefaultInstants } from './run/default-instants.js';
import { type Followed, follow } from './run/follow.js';
import { judgeRun } from './run/judge-run.js';
import { Simulation } from './run/simulation.js';
import { straighten } from './run/straighten.js';
import { Runtime } from './runtime.js';
import type { Schedule } from './schedule.js';
import type { Hurries } from './search/fuse.js';
import { type Searched, type Suspect, search } from './search/search.js';
import { Space } from './space.js';
import type { Boot, System } from './system.js';
import { type Breach, breachKey, type Violation } from './violation.js';

/** A run, and what it violates. */
export interface Witness extends Followed {
  readonly boot: Boot;
  readonly schedule?: Schedule;
  readonly violations: readonly Violation[];
}

export interface Proof {
  /** Runs on plain XState, each with a violation that the earlier ones lack. */
  readonly witnesses: readonly Witness[];
  /** Why the search proves nothing more. Empty if it finished, and all that it suspected was confirmed. */
  readonly doubts: readonly string[];
  readonly searched?: Searched;
}

export interface ProofOptions {
  readonly budget: Budget;
  readonly reduce: boolean;
  /** Explores fewer orders: see `fuse`. */
  readonly fuses?: boolean;
  readonly hurries?: Hurries;
  /** Only looks for violations: see `Precision`. Its doubts and their absence mean nothing. */
  readonly scouts?: readonly string[];
  /** The whole of which a part is searched. What is suspected is confirmed on the whole. */
  readonly whole?: Boot;
  /** Violations that are already known, by `breachKey`. */
  readonly known?: ReadonlySet<string>;
  /** Whether a suspected violation is of interest at all. */
  readonly counts?: (breach: Breach) => boolean;
  readonly onWitness?: (witness: Witness) => void;
}

/** How many places in the graph are tried for each suspected violation. */
const CANDIDATES = 4;

export function simulation(runtime: Runtime, budget: Budget, attempted?: Set<Attempt>): Simulation {
  return new Simulation(new DefaultInstants(new Space(runtime, attempted), budget));
}

function witness(simulated: Simulation, boot: Boot, schedule?: Schedule): Witness {
  const followed = follow(simulated, boot, schedule);
  return { ...followed, boot, schedule, violations: judgeRun(followed.run) };
}

/** The two ways to run a system: memoised with ranks for counters to find things, and plain to confirm them. */
export class Prover {
  readonly fast: Runtime;
  private readonly plain: Runtime;

  constructor(
    readonly system: System,
    readonly limits: Limits = {},
  ) {
    this.fast = new Runtime(system, { counters: 'ranks' });
    this.plain = new Runtime(system, { counters: 'real', plain: true });
  }

  run(boot: Boot, schedule?: Schedule, attempted?: Set<Attempt>): Witness {
    return witness(simulation(this.fast, new Budget(this.limits), attempted), boot, schedule);
  }

  /** In exact time, on plain XState, with real counters. */
  confirm(boot: Boot, schedule?: Schedule): Witness {
    return witness(simulation(this.plain, new Budget(this.limits)), boot, schedule);
  }

  /** Searches with idle timers' phases forgotten, and again with them kept if that leaves a suspect unconfirmed. */
  prove(boot: Boot, options: ProofOptions): Proof {
    const { budget, reduce, fuses = false, hurries, scouts } = options;
    const { whole = boot, known, counts = () => true, onWitness } = options;
    const witnesses: Witness[] = [];
    const shown = new Set(known);
    const isShown = (suspect: Suspect): boolean => {
      const key = breachKey(suspect);
      // A loop within an instant has no subject until it is run.
      return (
        !counts(suspect) ||
        shown.has(key) ||
        (suspect.subject === '' && [...shown].some((each) => each.startsWith(key)))
      );
    };
    let searched: Searched | undefined;
    try {
      for (const keepPhases of scouts ? [false] : [false, true]) {
        searched = search(this.fast, boot, budget, { reduce, keepPhases, fuses, hurries, scouts });
        for (const suspect of spread(searched.suspects)) {
          const found = isShown(suspect) ? undefined : this.tryOut(whole, suspect, shown, scouts !== undefined);
          if (!found) continue;
          for (const violation of found.violations) shown.add(breachKey(violation));
          witnesses.push(found);
          onWitness?.(found);
        }
        if (searched.limit) return { witnesses, searched, doubts: [this.describe(searched.limit)] };
        if (searched.suspects.every(isShown)) return { witnesses, searched, doubts: [] };
      }
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      return { witnesses, searched, doubts: [this.describe(error)] };
    }
    const unconfirmed = (searched?.suspects ?? []).filter((suspect) => !isShown(suspect));
    const doubts = unconfirmed.map(
      ({ property, subject }) => `a suspected violation of ${property.name} by ${subject} could not be confirmed`,
    );
    return { witnesses, searched, doubts: [...new Set(doubts)] };
  }

  describe({ limit, message }: LimitReached): string {
    const components = this.fast.slots.all.filter((slot) => slot.kind === 'component');
    const [largest] = components.sort((a, b) => b.seen.size - a.seen.size);
    if (limit === 'growth' || limit === 'length' || !largest) return message;
    const advice = 'try fewer faults, narrower windows or fewer objects, or raise --max-states or --timeout';
    return `${message}; the largest component, ${describeGrowth(largest)}; ${advice}`;
  }

  private tryOut(boot: Boot, suspect: Suspect, shown: ReadonlySet<string>, scouted = false): Witness | undefined {
    const isNews = ({ violations }: Witness): boolean =>
      violations.some((violation) => !shown.has(breachKey(violation)));
    const schedule = suspect.schedule();
    const tried = schedule && this.run(boot, schedule);
    if (!schedule || !tried || !isNews(tried)) return undefined;
    const showsAsMuch = (plainer: Schedule): boolean => {
      const { strayed, violations } = this.run(boot, plainer);
      return !strayed && tried.violations.every((each) => violations.map(breachKey).includes(breachKey(each)));
    };
    // A scout's order is full of stale reads that have no part in the violation.
    const confirmed = this.confirm(boot, scouted ? straighten(schedule, tried.run, showsAsMuch) : schedule);
    return isNews(confirmed) ? confirmed : undefined;
  }
}

/** For each violation its first few places, and its last: a late one leaves idle timers time to reach any phase. */
function spread(suspects: readonly Suspect[]): Suspect[] {
  const groups = new Map<string, Suspect[]>();
  for (const suspect of suspects) {
    const group = groups.get(breachKey(suspect)) ?? [];
    groups.set(breachKey(suspect), group);
    group.push(suspect);
  }
  return [...groups.values()].flatMap((group) => [
    ...group.slice(0, CANDIDATES),
    ...group.slice(CANDIDATES).slice(-CANDIDATES),
  ]);
}
