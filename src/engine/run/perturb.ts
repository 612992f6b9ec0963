import { memoize } from '../collections.js';
import type { Schedule } from '../schedule.js';
import type { TimerSlot } from '../state/slots.js';
import type { Move } from '../step/moves.js';
import type { Position, Space } from '../step/space.js';
import type { Boot } from '../system.js';
import { Crossroads } from './crossroads.js';
import { BOOT, scheduleOf } from './follow.js';
import type { Script } from './play.js';
import type { Clock, Run, Simulation } from './simulation.js';

/** Lets `skip` chances go by, then takes this one of the options, counted round. */
export interface Deviation {
  readonly skip: number;
  readonly choice: number;
}

/** How a run departs from the default order. With zeros and empty lists, it doesn't. */
export interface Perturbation {
  /** Optional steps, such as a restart. */
  readonly faults: readonly Deviation[];
  /** Optional outcomes of ordinary steps. They count their own chances, which are far fewer. */
  readonly mishaps: readonly Deviation[];
  /** Steps taken out of turn. */
  readonly orders: readonly Deviation[];
  /** Idle timers that fall due at another moment. */
  readonly delays: readonly Deviation[];
  /** Seeds another ranking of the sorts of step, so that one sort lags all through the run. */
  readonly ranking: number;
  /** How far into its window each timer fires, in hundredths. */
  readonly lateness: readonly number[];
}

const MAX_INSTANTS = 60;
const LAPS_OF_A_TAIL = 16;
const MAX_STEPS = 400;

class Chances {
  private next = 0;
  private skipped = 0;

  constructor(private readonly deviations: readonly Deviation[]) {}

  get remain(): boolean {
    return this.next < this.deviations.length;
  }

  /** Counts a chance, and says whether its turn has come. */
  isUp(): boolean {
    const deviation = this.deviations[this.next];
    return deviation !== undefined && this.skipped++ >= deviation.skip;
  }

  choose<Option>(options: readonly Option[]): Option | undefined {
    if (options.length === 0) return undefined;
    this.skipped = 0;
    return options[(this.deviations[this.next++] as Deviation).choice % options.length];
  }

  take<Option>(options: readonly Option[]): Option | undefined {
    return options.length > 0 && this.isUp() ? this.choose(options) : undefined;
  }
}

const crossroadsIn = memoize((space: Space) => new Crossroads(space));

const scramble = (seed: number, value: number): number => {
  const mixed = Math.imul(seed ^ Math.imul(value + 1, 0x9e3779b1), 0x85ebca6b);
  return Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35) >>> 0;
};

class Perturbed {
  private readonly faults: Chances;
  private readonly mishaps: Chances;
  private readonly orders: Chances;
  private readonly delays: Chances;
  private readonly crossroads: Crossroads;
  private readonly reordering: Script;
  private readonly targets = new Map<string, number>();

  constructor(
    private readonly simulation: Simulation,
    private readonly plan: Perturbation,
  ) {
    this.crossroads = crossroadsIn(simulation.space);
    this.reordering = {
      pick: (position, taken) => (taken < MAX_STEPS ? this.pick(position) : undefined),
      crossroads: this.crossroads,
    };
    this.faults = new Chances(plan.faults);
    this.mishaps = new Chances(plan.mishaps);
    this.orders = new Chances(plan.orders);
    this.delays = new Chances(plan.delays);
  }

  private get reorders(): boolean {
    return this.faults.remain || this.mishaps.remain || this.orders.remain || this.plan.ranking !== 0;
  }

  get script(): Script | undefined {
    return this.reorders ? this.reordering : undefined;
  }

  /** Plays one more instant, if there is anything left to perturb. */
  step(): boolean {
    const { simulation } = this;
    const { idle, running } = simulation.defaults.byDrift(simulation.settled);
    const next = running.reduce((soonest, timer) => Math.min(soonest, this.target(timer)), Number.POSITIVE_INFINITY);
    const early = this.delays.remain && this.delays.take(idle.filter((timer) => this.clock(timer).due <= next));
    if (early) {
      const { due, drift } = this.clock(early);
      const canDriftThere = Number.isFinite(next) && (drift || next >= due + (simulation.idlePeriod(early) ?? 0));
      const at = canDriftThere && !this.faults.remain ? next : due;
      this.fire(at, [early, ...running.filter((timer) => this.target(timer) <= at)]);
    } else if (Number.isFinite(next))
      this.fire(
        next,
        running.filter((timer) => this.target(timer) <= next),
      );
    else if (this.faults.remain && this.canMoveAt(simulation.settled)) simulation.fire([], this.script);
    else return false;
    return this.reorders || this.delays.remain || this.plan.lateness.some(Boolean);
  }

  private fire(at: number, timers: readonly TimerSlot[]): void {
    this.simulation.skipTo(at, true);
    this.simulation.fire(timers, this.script);
  }

  private clock(timer: TimerSlot): Clock {
    return this.simulation.clocks.get(timer) as Clock;
  }

  /** Drawn once for each time that a timer is armed. */
  private target(timer: TimerSlot): number {
    const { due, latest } = this.clock(timer);
    if (due === latest) return due;
    const key = `${timer.index} ${latest}`;
    const { lateness } = this.plan;
    const share = (lateness[this.targets.size % lateness.length] ?? 0) / 100;
    const target = this.targets.get(key) ?? Math.round(due + (latest - due) * share);
    this.targets.set(key, target);
    return Math.max(target, due);
  }

  private canMoveAt(position: Position): boolean {
    const { ordinaryMoves, faults } = this.crossroads.at(position);
    return ordinaryMoves.fair.length + ordinaryMoves.mishaps.length + faults.length > 0;
  }

  private pick(position: Position): Move | undefined {
    if (!this.reorders) return undefined;
    const here = this.crossroads.at(position);
    const fault = here.offersFaults && this.faults.isUp() ? this.faults.choose(here.faults) : undefined;
    if (fault) return fault;
    const { fair, mishaps } = here.ordinaryMoves;
    return this.mishaps.take(mishaps) ?? (fair.length < 2 ? fair[0] : this.pickAmong(fair));
  }

  private pickAmong(fair: readonly Move[]): Move | undefined {
    const { ranking } = this.plan;
    const rankOf = ({ offer }: Move): number => (ranking === 0 ? 0 : scramble(ranking, offer.priority));
    if (this.orders.isUp()) return this.orders.choose(fair.toSorted((a, b) => rankOf(a) - rankOf(b)).slice(1));
    return fair.reduce((first, move) => (rankOf(move) < rankOf(first) ? move : first));
  }
}

/** A perturbed prefix, then a fair and fault-free tail until the state repeats. `schedule` makes it happen again. */
export function perturb(simulation: Simulation, boot: Boot, plan: Perturbation): { run: Run; schedule(): Schedule } {
  const perturbed = new Perturbed(simulation, plan);
  simulation.impose(BOOT, boot, perturbed.script);
  for (let count = 0; count < MAX_INSTANTS && perturbed.step(); count++);
  const prefix = [...simulation.instants];
  return { run: simulation.finish(LAPS_OF_A_TAIL), schedule: () => scheduleOf(prefix) };
}
