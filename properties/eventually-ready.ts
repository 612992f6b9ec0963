import type { BuiltInProperty } from './built-in.js';
import { judgeReadiness } from './readiness.js';

/** Each object becomes Ready at its current generation, and stays so. */
export const eventuallyReady: BuiltInProperty = {
  name: 'eventually-ready',
  judging: (world) => ({ mode: 'eventually-always', judge: (tx) => judgeReadiness({ tx, world }) }),
};
