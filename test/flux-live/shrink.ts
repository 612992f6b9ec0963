import type { Subject } from './subjects.js';
import { type Compared, differs, type Trials } from './trials.js';

/** A real run takes minutes. So several candidates run side by side, and the rounds are few. */
const [CANDIDATES, ROUNDS] = [8, 5];

function take<T>(values: Iterator<T>, count: number): T[] {
  return Array.from({ length: count }, () => values.next()).flatMap((next) => (next.done ? [] : [next.value]));
}

/** The simplest timeline found that still differs, and in its verdict if the first one did. */
export async function shrunk(trials: Trials, subject: Subject, first: Compared): Promise<Compared | undefined> {
  let best: Compared | undefined;
  let candidates = (subject.simpler?.() ?? [])[Symbol.iterator]();
  for (let round = 0; round < ROUNDS; round++) {
    const tried = await Promise.all(
      take(candidates, CANDIDATES).map(async (it) => [it, await trials.of(it, 1)] as const),
    );
    for (const [candidate, outcome] of tried) {
      if (!differs(outcome) || (first.verdict && !outcome.verdict)) continue;
      [best, candidates] = [outcome, (candidate.simpler?.() ?? [])[Symbol.iterator]()];
      break;
    }
  }
  return best;
}
