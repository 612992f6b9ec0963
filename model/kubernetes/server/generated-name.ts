const CHARACTERS = 'bcdfghjklmnpqrstvwxz2456789';
const LONGEST_PREFIX = 58;

/** The name for a `generateName`. Its suffix comes from the revision, so that runs repeat. */
export function generatedName(prefix: string, revision: number): string {
  const { length } = CHARACTERS;
  const suffix = [4, 3, 2, 1, 0].map((place) => CHARACTERS[Math.floor(revision / length ** place) % length]);
  return prefix.slice(0, LONGEST_PREFIX) + suffix.join('');
}
