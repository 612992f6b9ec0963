import { createRequire } from 'node:module';
import type fc from 'fast-check';

export type FastCheck = typeof fc;

/** Only `fuzz` needs the library, so it is loaded on first use. */
export const fastCheck = (): FastCheck => createRequire(import.meta.url)('fast-check');
