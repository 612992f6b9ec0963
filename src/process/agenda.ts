// The order of a timeline's steps. Their times only set that order, since each step waits for quiet and not for a clock.
import { CRD_KIND, groupKindOf } from '../../model/kubernetes/object.js';
import type { TimelineStep } from '../../model/world/scenario.js';

export interface Turn {
  readonly step: TimelineStep;
  /** Counted from 1. */
  readonly number: number;
  /** It ends a `stop`, a `stall`, a `reject` or a restart's time down. */
  readonly isEnd?: boolean;
  /** The steps without a time that follow one another share it. A `waitFor` holds up the rest of its chain. */
  readonly chain: number;
}

export interface Agenda {
  /** Taken before the programs start. */
  readonly setUp: readonly Turn[];
  readonly turns: readonly Turn[];
  /** One round of the steps that repeat for ever. */
  readonly lap: readonly Turn[];
  /** Whether repeats were left out. */
  readonly isShortened: boolean;
}

/** Between two other steps, a step repeats at most this often. */
export const MOST_REPEATS = 5;

type Timed = Turn & { readonly at: number };

/** Most programs need their definitions and namespaces when they start. So the first steps, up to the last of those, come first. */
function splitSetUp(turns: readonly Timed[]): [Turn[], Turn[]] {
  const isOpening = ({ at, isEnd, step }: Timed): boolean =>
    at === 0 && !isEnd && ['apply', 'stop'].includes(step.action.type);
  const isNeeded = ({ step: { action } }: Turn): boolean =>
    action.type !== 'apply' || action.manifests.some((each) => [CRD_KIND, 'Namespace'].includes(groupKindOf(each)));
  const opening = turns.findIndex((turn) => !isOpening(turn));
  const count = turns.slice(0, opening < 0 ? undefined : opening).findLastIndex(isNeeded) + 1;
  return [turns.slice(0, count), turns.slice(count)];
}

export function agendaOf(timeline: readonly TimelineStep[]): Agenda {
  let [at, chain] = [0, 0];
  const firsts = timeline.map((step, index): Timed => {
    if (step.at !== undefined) [at, chain] = [step.at, index];
    return { step, number: index + 1, at, chain };
  });
  const ends = firsts.flatMap((turn): Timed[] => {
    const { action, every, until } = turn.step;
    if (action.type === 'restart' && action.down) return [{ ...turn, at: turn.at + action.down, isEnd: true }];
    return until === undefined || every ? [] : [{ ...turn, at: until, isEnd: true, chain: -1 }];
  });
  const times = [...new Set([...firsts, ...ends].map((turn) => turn.at))].sort((a, b) => a - b);
  let isShortened = false;
  const repeats = firsts.flatMap((turn) => {
    const { every, until = times.at(-1) ?? 0 } = turn.step;
    if (!every) return [];
    const marks = [...times.filter((time) => time >= turn.at && time < until), until];
    return marks.slice(1).flatMap((to, index) => {
      const passed = (time: number): number => Math.floor((time - turn.at) / every);
      const from = passed(marks[index] ?? 0);
      isShortened ||= passed(to) - from > MOST_REPEATS;
      const length = Math.min(passed(to) - from, MOST_REPEATS);
      return Array.from({ length }, (_, count) => ({ ...turn, at: turn.at + (from + count + 1) * every }));
    });
  });
  const [setUp, turns] = splitSetUp(
    [...firsts, ...repeats, ...ends].sort((a, b) => a.at - b.at || a.number - b.number),
  );
  return {
    setUp,
    turns,
    lap: firsts.filter(({ step }) => step.every && step.until === undefined && !('expectation' in step.action)),
    isShortened,
  };
}
