import { setFlagsFromString } from 'node:v8';

const FLAGS = [
  '--interrupt-budget=1200000',
  '--max-inlined-bytecode-size=100',
  '--max-inlined-bytecode-size-cumulative=150',
];

/**
 * Node 20 optimises functions so eagerly, and inlines so much, that the compiler takes two fifths of a short check's CPU
 * time. Later releases have a cheaper compiler for warm code. Call this once all is loaded, because a changed flag
 * makes Node's own modules slower to load.
 */
export function optimiseOnlyHotCode(): void {
  if (process.versions.v8.startsWith('11.3.')) for (const flag of FLAGS) setFlagsFromString(flag);
}
