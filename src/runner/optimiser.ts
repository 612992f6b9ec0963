import { setFlagsFromString } from 'node:v8';

/**
 * Node 20 optimises functions so eagerly that the compiler takes two fifths of a short check's CPU time. Later
 * releases have no such flag. It is set late, because a changed flag makes Node's own modules slower to load.
 */
export function optimiseOnlyHotCode(): void {
  if (process.versions.v8.startsWith('11.3.')) setFlagsFromString('--interrupt-budget=600000');
}
