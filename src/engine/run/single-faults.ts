import type { Schedule } from '../schedule.js';
import { isWipedBy, type Move, type Offer, type Sparing } from '../step/moves.js';
import type { Position, Space } from '../step/space.js';
import type { Boot } from '../system.js';
import { Crossroads } from './crossroads.js';
import { BOOT, scheduleOf } from './follow.js';
import type { Picker } from './play.js';
import type { Run, Simulation } from './simulation.js';

const LAPS_OF_A_TAIL = 16;

/** The default run with one fault in it. */
export interface FaultedRun {
  /** From the fault's instant on. */
  readonly tail: Run;
  schedule(): Schedule;
}

interface Chance {
  readonly instant: number;
  readonly step: number;
  readonly fault: Move;
}

/** An optional outcome of an ordinary step, such as a failed call; or an optional step, such as a crash. */
export type FaultSort = 'outcomes' | 'steps';

export interface FaultChoice {
  readonly sort: FaultSort;
  readonly isSpared?: Sparing;
}

/** What can go wrong between two steps: the next one itself, or a crash of whoever made the last lasting change. */
function faultsAt(space: Space, { state, offers }: Position, sort: FaultSort, last?: Move, next?: Move): Move[] {
  const isDurable = ({ wipes }: Offer): boolean =>
    last !== undefined &&
    isWipedBy(space.slots, wipes, last.offer.actor) &&
    ![...last.writes.keys()].every((slot) => isWipedBy(space.slots, wipes, slot));
  return offers
    .filter(({ role }) => (role === 'optional') === (sort === 'steps'))
    .filter((offer) => (next ? offer.actor === next.offer.actor || isDurable(offer) : offer.wipes))
    .flatMap((offer) => space.attempt(state, offer).moves.filter(({ optional }) => optional));
}

/** Each fault of one sort at each step of the default run, finished in the default order. */
export function* singleFaults(
  simulation: Simulation,
  boot: Boot,
  { sort, isSpared }: FaultChoice,
): Generator<FaultedRun> {
  const { space } = simulation;
  const crossroads = new Crossroads(space);
  const unbooted = simulation.fork();
  simulation.impose(BOOT, boot);
  const { instants } = simulation.finish(LAPS_OF_A_TAIL);
  const stepsOf = (index: number): Move[] =>
    (instants[index]?.steps ?? []).map(({ move }) => move).filter(({ label }) => label !== BOOT);
  const replay = (index: number, pick: Picker): Simulation | undefined => {
    const { at = 0, timers = [], from } = instants[index] ?? {};
    const before = instants.slice(0, index).findLast(({ clocks }) => clocks);
    const fork = before ? simulation.forkAfter(before) : unbooted.fork();
    if (before && (fork.settled !== from || at < fork.now)) return undefined;
    if (before) fork.skipTo(at);
    if (before) fork.fire(timers, { pick, crossroads });
    else fork.impose(BOOT, boot, { pick, crossroads });
    return fork;
  };

  function* chances(): Generator<Chance> {
    const seen = new Set<unknown>();
    for (const [instant, { steps: played, idle }] of instants.entries()) {
      if (seen.has(played) || idle?.every === 0) continue;
      seen.add(played);
      const steps = stepsOf(instant);
      const positions: Position[] = [];
      replay(instant, (position, step) => {
        if (step <= steps.length) positions.push(position);
        return steps[step];
      });
      for (const [step, position] of positions.entries()) {
        const near = steps[step] ?? steps[step - 1];
        if (near && isSpared?.(near.offer)) continue;
        for (const fault of faultsAt(space, position, sort, steps[step - 1], steps[step]))
          yield { instant, step, fault };
      }
    }
  }

  const met = new Set<string>();
  for (const { instant, step, fault } of chances()) {
    const steps = [...stepsOf(instant).slice(0, step), fault];
    const fork = replay(instant, (_, taken) => steps[taken]);
    if (!fork) continue;
    const prefix = [...fork.instants];
    const waits = fork.settled.timers.map((timer) => (fork.clocks.get(timer)?.due ?? 0) - fork.now);
    const key = `${fork.settled.state} ${waits} ${prefix.at(-1)?.steps.flatMap(({ move }) => move.marks.map((mark) => mark.index))}`;
    if (met.has(key)) continue;
    met.add(key);
    yield { tail: fork.finish(LAPS_OF_A_TAIL), schedule: () => scheduleOf([...instants.slice(0, instant), ...prefix]) };
  }
}
