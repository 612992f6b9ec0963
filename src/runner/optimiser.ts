import { setFlagsFromString } from 'node:v8';

/** The most bytecode that is inlined at one call, and into one function. Those for `loops` are V8's own. */
const INLINING = { spread: [100, 150], loops: [460, 920] } as const;

/**
 * Node 20 optimises functions so eagerly, and inlines so much, that the compiler takes two fifths of a short check's CPU
 * time. Inlining pays only where the time goes to a few loops, as with plain machines. Later releases have a cheaper
 * compiler for warm code. Call this once all is loaded, because a changed flag makes Node's own modules slower to load.
 */
export function optimiseOnlyHotCode(work: keyof typeof INLINING = 'spread'): void {
  if (!process.versions.v8.startsWith('11.3.')) return;
  const [one, all] = INLINING[work];
  setFlagsFromString(`--interrupt-budget=${work === 'loops' ? 600_000 : 1_200_000}`);
  setFlagsFromString(`--max-inlined-bytecode-size=${one}`);
  setFlagsFromString(`--max-inlined-bytecode-size-cumulative=${all}`);
}
