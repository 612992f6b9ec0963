import type { Schedule, ScheduledInstant } from '../schedule.js';
import type { TimerSlot } from '../state/slots.js';
import type { Move, Offer } from '../step/moves.js';
import type { Position, Space } from '../step/space.js';
import type { Boot } from '../system.js';
import type { Picker, Script } from './play.js';
import type { Clock, Run, RunInstant, Simulation } from './simulation.js';

export const BOOT = 'boot';
const MAX_LAPS = 6;

export interface Followed {
  readonly run: Run;
  /** The schedule asked for something impossible, and the run went on from there in the default order. */
  readonly strayed: boolean;
}

class Follower {
  strayed = false;

  constructor(private readonly simulation: Simulation) {}

  script({ steps, livelock: cycle = [] }: ScheduledInstant): Script {
    const pick: Picker = (position, taken) => {
      const label = steps[taken] ?? cycle[(taken - steps.length) % cycle.length];
      if (label === undefined || this.strayed) return undefined;
      const move = moveNamed(this.simulation.space, position, label);
      this.strayed = !move;
      const { space } = this.simulation;
      // Only a confirmed run is shown, and only there is each move an object of its own.
      return move && space.slots.plain && overtakes(space, position, move, steps.slice(taken + 1))
        ? { ...move, isOutOfTurn: true }
        : move;
    };
    return cycle.length > 0 ? { pick, cycle: { from: steps.length, length: cycle.length } } : { pick };
  }

  /** Plays the instant if no timer has to fire before it, and each of its own may fire then. */
  play(instant: ScheduledInstant): void {
    const { simulation } = this;
    const { at, timers: labels, steps } = instant;
    simulation.approach(at);
    this.strayed ||= at < simulation.now;
    if (this.strayed) return;
    simulation.skipTo(at, true);
    const timers = simulation.settled.timers.filter(
      (timer) => labels.includes(timer.label) && (simulation.clocks.get(timer) as Clock).earliest <= at,
    );
    this.strayed = timers.length !== labels.length;
    if (this.strayed) return;
    const [only, other] = timers;
    const period = only && !other && steps.length === 0 ? simulation.driftPeriod(only) : undefined;
    if (only && period) simulation.idle(only, period);
    else simulation.fire(timers, this.script(instant));
  }

  /** Equal at the start of two laps in a row, it stays so in all later ones. */
  signature(start: number, lapFrom: number): string {
    const { simulation } = this;
    const clock = (timer: TimerSlot): string => {
      const { earliest, latest } = simulation.clocks.get(timer) as Clock;
      const hasNoPhase = simulation.driftPeriod(timer) || simulation.staysIdle(timer, lapFrom);
      return hasNoPhase ? 'idle' : `${Math.max(earliest, simulation.now) - start}..${latest - start}`;
    };
    return `${simulation.defaults.canonical(simulation.settled)} ${simulation.settled.timers.map(clock)}`;
  }
}

/** Whether the default order would first have taken a step that the schedule leaves for later. */
function overtakes(space: Space, { state, offers }: Position, move: Move, later: readonly string[]): boolean {
  if (move.optional || move.offer.isDelivery) return false;
  return offers
    .slice(0, offers.indexOf(move.offer))
    .filter(({ role, isDelivery, label }) => role === 'fair' && !isDelivery && later.includes(label))
    .some((offer) => space.attempt(state, offer, false).moves.length > 0);
}

function moveNamed(space: Space, position: Parameters<Picker>[0], label: string): ReturnType<Picker> {
  const offers = position.offers.filter((offer) => label.startsWith(offer.label));
  const among = (tried: readonly Offer[], isFull: boolean): Move | undefined =>
    tried.flatMap((offer) => space.attempt(position.state, offer, isFull).moves).find((move) => move.label === label);
  // A step that makes no choice is found without trying all that could go wrong in it.
  return (
    among(
      offers.filter((offer) => offer.label === label),
      false,
    ) ?? among(offers, true)
  );
}

/** Boots and runs as a schedule says, checking that the machines and their timers allow each part of it. */
export function follow(simulation: Simulation, boot: Boot, { prefix, loop }: Schedule = { prefix: [] }): Followed {
  const follower = new Follower(simulation);
  const instants = prefix.map((instant, index) =>
    loop?.period === 0 && index === prefix.length - 1 ? { ...instant, livelock: loop.instants[0]?.steps } : instant,
  );
  const [first = { at: 0, timers: [], steps: [] }, ...later] = instants;
  simulation.impose(BOOT, boot, follower.script(first));
  for (const instant of later) if (!follower.strayed) follower.play(instant);
  let previous: { signature: string; instant: number } | undefined;
  for (let lap = 0; loop?.period && lap < MAX_LAPS && !follower.strayed; lap++) {
    const [shift, lapFrom] = [lap * loop.period, simulation.instants.length];
    for (const instant of loop.instants) follower.play({ ...instant, at: instant.at + shift });
    if (follower.strayed) break;
    const signature = follower.signature(shift, lapFrom);
    if (previous?.signature === signature)
      return { run: simulation.close(previous.instant, loop.period), strayed: false };
    previous = { signature, instant: simulation.instants.length };
  }
  return { run: simulation.finish(), strayed: follower.strayed };
}

/** The schedule that makes these instants happen again. */
export function scheduleOf(instants: readonly RunInstant[]): Schedule {
  const prefix = instants
    .filter(({ idle, laps }) => !idle && !laps)
    .map(({ at, timers, steps, outcome }) => {
      const labels = steps.map(({ move }) => move.label).filter((label) => label !== BOOT);
      const lap = labels.splice(labels.length - (outcome?.settled.livelock?.steps.length ?? 0));
      return { at, timers: timers.map(({ label }) => label), steps: labels, ...(lap.length > 0 && { livelock: lap }) };
    });
  return { prefix };
}
