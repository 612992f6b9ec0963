import { groupBy } from '../engine/collections.js';
import type { Assumption, Result } from './report.js';

type Assumptions = Pick<Result, 'assumptions' | 'assumed' | 'routine'>;

const sentenceOf = ({ text, objects }: Assumption): string =>
  objects.length > 0 ? `${objects.join(', ')}: ${text}` : text;

/** Gives each assumption once, with all the objects that it touches. It is routine if it is so for all of them. */
export function joinAssumptions(all: Iterable<Assumption>): Assumptions {
  const groups = groupBy(all, ({ text }) => text);
  const joined = [...groups].map(([text, same]) => ({
    text,
    objects: [...new Set(same.flatMap(({ objects }) => objects))].sort(),
  }));
  const assumed = joined.filter(({ objects }) => objects.length > 0);
  const routine = joined.filter(({ text }) => groups.get(text)?.every(({ isRoutine }) => isRoutine)).map(sentenceOf);
  return {
    assumptions: joined.map(sentenceOf),
    ...(assumed.length > 0 && { assumed }),
    ...(routine.length > 0 && { routine }),
  };
}

/** The reverse of `joinAssumptions`. */
export function assumptionsIn({ assumptions, assumed = [], routine = [] }: Assumptions): Assumption[] {
  const bySentence = new Map(assumed.map((assumption) => [sentenceOf(assumption), assumption]));
  return assumptions.map((text) => ({
    ...(bySentence.get(text) ?? { text, objects: [] }),
    ...(routine.includes(text) && { isRoutine: true }),
  }));
}
