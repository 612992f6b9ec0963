import type { ObjectKey } from '../../../model/kubernetes/object.js';
import type { LimitReached } from '../../engine/errors.js';
import { ALL, type Task } from '../plan.js';
import type { Slice } from './slices.js';

/** A search that was made. */
export interface Entry extends Task {
  readonly states: number;
  /** The most states that it was given. */
  readonly allowance: number;
  readonly isFinished: boolean;
  readonly limit?: LimitReached['limit'];
  /** It suspected nothing and widened no slice, so the same is true of a slice that differs only in its names. */
  readonly isUneventful: boolean;
  /** The informers that objects outside it were known to start. */
  readonly informers?: string;
}

/** One more interruption multiplies the states by about this for each object, until two levels have been measured. */
const GROWTH = 2;

const sets = new WeakMap<Slice, ReadonlySet<ObjectKey>>();

function isWithin(part: Slice, whole: Slice): boolean {
  if (part.length > whole.length) return false;
  const members = sets.get(whole) ?? new Set(whole);
  sets.set(whole, members);
  return part === whole || part.every((key) => members.has(key));
}

/** Whether a finished search of `wide` leaves nothing for one of `narrow` to find. */
export function covers(wide: Task, narrow: Task): boolean {
  return (
    wide.interruptions >= narrow.interruptions &&
    (!wide.isFaultless || narrow.isFaultless) &&
    isWithin(narrow.slice, wide.slice) &&
    (narrow.isFaultless || !wide.spared.includes(narrow.subject)) &&
    wide.hurried.every((source) => !narrow.slice.includes(source) || narrow.hurried.includes(source))
  );
}

/** The searches made so far, and what follows from them for one that is yet to be made. */
export class Ledger {
  readonly entries: Entry[] = [];

  constructor(private readonly hasOwnActors: boolean) {}

  /** Drops the searches that rested on something that has turned out otherwise. */
  keep(isValid: (entry: Entry) => boolean): void {
    this.entries.splice(0, this.entries.length, ...this.entries.filter(isValid));
  }

  covering(task: Task): Entry | undefined {
    return this.entries.find((entry) => entry.isFinished && covers(entry, task));
  }

  /** Whether a search that asks no more has failed with as many states. */
  rulesOut(task: Task, allowance: number): boolean {
    return this.entries.some((entry) => {
      if (entry.isFinished) return false;
      if (entry.limit === 'time' || entry.limit === 'memory') return true;
      if (entry.limit === 'states') return entry.allowance >= allowance && covers(task, entry);
      return covers(task, entry) && entry.slice.length === task.slice.length;
    });
  }

  /** A guess at the states that it will take, from the slice's lower levels. It is 0 if there are none. */
  estimate(task: Task): number {
    const lower = this.entries
      .filter(({ isFinished, slice }) => isFinished && slice.length === task.slice.length)
      .filter((entry) => covers(task, entry) && entry.isFaultless === task.isFaultless)
      .sort((a, b) => b.interruptions - a.interruptions);
    const [last, before] = lower;
    if (!last) return 0;
    const growth = before ? Math.max(1, last.states / before.states) : GROWTH * Math.max(3, task.slice.length);
    const at = (level: number): number => last.states * growth ** Math.max(0, level - last.interruptions);
    if (task.interruptions !== ALL) return at(task.interruptions);
    // Most events wake none of Flux's controllers. Every order then only doubles one interruption for each further object.
    return this.hasOwnActors ? at(3) : Math.min(at(3), at(1) * GROWTH ** (task.slice.length - 1));
  }
}
