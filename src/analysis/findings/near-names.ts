import { distance } from 'fastest-levenshtein';

const MOST = 2;
const letters = (name: string): string => [...name].sort().join('');
const withoutNumbers = (name: string): string => name.replace(/\d+/g, '0');

/** The names of which this one may be a slip of the keyboard, the nearest first. `db-1` is no slip for `db-2`. */
export function nearNames(name: string, known: readonly string[]): string[] {
  const written = name.toLowerCase();
  return [...new Set(known)]
    .map((other) => ({ other, edits: distance(written, other.toLowerCase()) }))
    .filter(({ other, edits }) => {
      // Two swapped letters count as two edits.
      const most = written.length > 6 || letters(written) === letters(other) ? 2 : Number(written.length > 2);
      return edits <= most && withoutNumbers(other) !== withoutNumbers(name);
    })
    .sort((a, b) => a.edits - b.edits)
    .slice(0, MOST)
    .map(({ other }) => other);
}
