import { expect } from 'vitest';
import { reportOf } from '../report/merge.js';
import { renderText } from '../report/text.js';
import type { Result } from './types.js';

interface StuckcheckMatchers<Returned> {
  /** The search finished, with no finding but `known` ones, and no failed `expect`. Inconclusive is a failure. */
  toHold(): Returned;
  /** Some run violates the property, and with `object` it is that object's finding. */
  toViolate(property: string, object?: string): Returned;
}

declare module 'vitest' {
  // biome-ignore lint/suspicious/noExplicitAny: a merged declaration must repeat vitest's own parameter.
  interface Matchers<T = any> extends StuckcheckMatchers<T> {}
}

function resultIn(received: unknown): Result {
  if (received instanceof Promise)
    throw new TypeError('This is a promise of a result: write expect(await check(...)).');
  if (!Array.isArray((received as Partial<Result> | undefined)?.findings)) {
    throw new TypeError('This matcher takes what check, replay, fuzz or diagnose gives.');
  }
  return received as Result;
}

/** As in a scenario, the name may have the kind's group, and may leave out the namespace `default`. */
function isNamed(object: string, name = object): boolean {
  const plain = name.replace(/^(\w+)\.[^/]+\//, '$1/');
  return [name, plain, plain.replace(/^([^/]+)\/([^/]+)$/, '$1/default/$2')].includes(object);
}

function howToRepeat({ schedule, seed, findings }: Result): string {
  if (findings.length === 0) return '';
  if (schedule) return `\nTo run this again, step for step:\n  replay(scenario, { schedule: '${schedule}' })\n`;
  return seed === null ? '' : `\nTo run this again:\n  fuzz(scenario, { seed: ${seed} })\n`;
}

function outcome(pass: boolean, expected: string, result: Result): { pass: boolean; message(): string } {
  return { pass, message: () => `Expected ${expected}.\n\n${renderText(reportOf([result]))}${howToRepeat(result)}` };
}

// A search that was cut short supports neither a matcher nor its negation, so then `pass` is whatever fails.
expect.extend({
  toHold(received: unknown) {
    const result = resultIn(received);
    const fails = result.findings.some(({ known }) => !known) || result.expectations.failed.length > 0;
    const pass = !fails && (result.complete || Boolean(this.isNot));
    return outcome(pass, `${result.name} ${this.isNot ? 'to be violated' : 'to hold'}`, result);
  },
  toViolate(received: unknown, property: string, object?: string) {
    const result = resultIn(received);
    if (typeof property !== 'string') throw new TypeError('toViolate takes the name of a property.');
    if (result.properties && !result.properties.includes(property)) {
      throw new TypeError(`No property named ${property} was checked, only: ${result.properties.join(', ')}.`);
    }
    const found = result.findings.some((each) => each.property === property && isNamed(each.object, object));
    const pass = found || (!result.complete && Boolean(this.isNot));
    return outcome(pass, `${object ?? result.name} ${this.isNot ? 'never to' : 'to'} violate ${property}`, result);
  },
});
