import { offend } from './user-code.js';

const NEVER_RETURNS = /^[^{]*(?:=>|\))\s*\{(?![\s\S]*\breturn\b)/;

function describe(answer: unknown): string {
  const { then, test } = Object(answer) as Record<string, unknown>;
  if (typeof then === 'function') return 'a promise';
  if (typeof answer === 'function' || typeof test === 'function') return 'a function or a condition';
  if (typeof answer === 'object') return Array.isArray(answer) ? 'a list' : 'an object';
  return typeof answer === 'string' ? 'text' : `a ${typeof answer}`;
}

/**
 * What a user's condition or predicate answered. JavaScript would take the text "False" or an empty list for true.
 * A field that is absent, as in `status?.ready`, is false.
 */
export function truthOf(test: (...parameters: never[]) => unknown, answer: unknown): boolean {
  if (typeof answer === 'boolean') return answer;
  const isAbsent = answer === undefined || answer === null;
  if (isAbsent && !NEVER_RETURNS.test(String(test))) return false;
  return offend(`returns ${isAbsent ? 'nothing' : describe(answer)}, where it must return true or false`);
}
