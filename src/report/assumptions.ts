import { groupBy } from '../engine/collections.js';
import type { Assumption, Result } from './report.js';

type Assumptions = Pick<Result, 'assumptions' | 'assumed'>;

const sentenceOf = ({ text, objects }: Assumption): string =>
  objects.length > 0 ? `${objects.join(', ')}: ${text}` : text;

/** Gives each assumption once, with all the objects that it touches. */
export function joinAssumptions(all: Iterable<Assumption>): Assumptions {
  const joined = [...groupBy(all, ({ text }) => text)].map(([text, same]) => ({
    text,
    objects: [...new Set(same.flatMap(({ objects }) => objects))].sort(),
  }));
  const assumed = joined.filter(({ objects }) => objects.length > 0);
  return { assumptions: joined.map(sentenceOf), ...(assumed.length > 0 && { assumed }) };
}

/** The reverse of `joinAssumptions`. */
export function assumptionsIn({ assumptions, assumed = [] }: Assumptions): Assumption[] {
  const bySentence = new Map(assumed.map((assumption) => [sentenceOf(assumption), assumption]));
  return assumptions.map((text) => bySentence.get(text) ?? { text, objects: [] });
}
