import { posix } from 'node:path';
import type { Manifests } from '../world/action.js';

// A remote's files are manifests, so the text of a .sourceignore travels in an object that no server ever sees.

const CARRIER = { apiVersion: 'stuckcheck/v1', kind: 'IgnoreRules', metadata: { name: 'sourceignore' } };

export const isIgnoreFile = (path: string): boolean => posix.basename(path) === '.sourceignore';

export const ignoreFile = (rules: string): Manifests => [{ ...CARRIER, rules }];

/** The text of a .sourceignore. Undefined for any other file. */
export function rulesIn(file: Manifests | null | undefined): string | undefined {
  const [first] = file ?? [];
  return first?.apiVersion === CARRIER.apiVersion && first.kind === CARRIER.kind ? String(first.rules) : undefined;
}
