import { distance } from 'fastest-levenshtein';
import { refuse } from './input-error.js';

const MOST_LISTED = 20;

/** The end of a message about an unknown name: the nearest known one or, if none is near, all of them. */
export function suggest(name: string, known: Iterable<string>): string {
  const candidates = [...new Set(known)];
  const [nearest] = candidates
    .map((candidate) => ({ candidate, edits: distance(name.toLowerCase(), candidate.toLowerCase()) }))
    .sort((a, b) => a.edits - b.edits);
  if (!nearest) return '';
  if (nearest.edits <= Math.max(2, name.length / 3)) return `; did you mean "${nearest.candidate}"?`;
  return candidates.length <= MOST_LISTED ? `; expected one of: ${candidates.join(', ')}` : '';
}

/** The name if it is a known one. Otherwise it is refused, with a suggestion. */
export function choose<Name extends string>(
  noun: string,
  name: string,
  known: readonly Name[],
  ...path: string[]
): Name {
  return known.find((each) => each === name) ?? refuse(`unknown ${noun} "${name}"${suggest(name, known)}`, ...path);
}

/** The known name of which this one is all but certainly a misspelling. */
export function meantFor(name: string, known: readonly string[]): string | undefined {
  const most = name.length > 5 ? 2 : 1;
  return known.includes(name)
    ? undefined
    : known.find((each) => distance(name.toLowerCase(), each.toLowerCase()) <= most);
}
