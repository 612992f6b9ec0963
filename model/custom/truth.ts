import { offend } from './user-code.js';

const NEVER_RETURNS = /^[^{]*(?:=>|\))\s*\{(?![\s\S]*\breturn\b)/;

/** What a user's test answered. Without a type check, these would pass for true or for false whatever the case. */
export function truthOf(test: (...parameters: never[]) => unknown, answer: unknown): boolean {
  if (typeof answer === 'boolean') return answer;
  const { then, test: inner } = Object(answer) as Record<string, unknown>;
  if (typeof then === 'function') offend('returns a promise: it must not be async');
  if (typeof answer === 'function' || typeof inner === 'function') {
    offend('returns a function or a condition, where it must return true or false');
  }
  if (answer === undefined && NEVER_RETURNS.test(String(test)))
    offend('returns nothing, where it must return true or false');
  return Boolean(answer);
}
