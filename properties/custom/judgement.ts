import type { Fact, Judgement } from '../../src/engine/system.js';

/** The fact in which a monitor passes its judgement. */
export const JUDGED = 'judgement';

export const judgementsOn =
  (property: string) =>
  (fact: Fact): Judgement[] =>
    fact.kind === JUDGED && fact.property === property ? [fact as unknown as Judgement] : [];
