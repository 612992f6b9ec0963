import { parseDuration } from '../../src/engine/duration.js';
import { ModelMistake } from '../../src/engine/errors.js';
import { isJsonObject } from '../../src/engine/json.js';

/** What an option takes: a type, one of some words, or options of its own. */
type Rule = keyof typeof TESTS | readonly string[] | Rules;
export type Rules = { readonly [option: string]: Rule };

const TESTS = {
  any: () => true,
  'a text': (value: unknown) => typeof value === 'string',
  'a whole number': (value: unknown) => Number.isInteger(value),
  'a function': (value: unknown) => typeof value === 'function',
  'true or false': (value: unknown) => typeof value === 'boolean',
  'a map of texts': (value: unknown) =>
    isJsonObject(value) && Object.values(value).every((each) => typeof each === 'string'),
};

/** The command line does not type-check users' code. If an option were ignored, another design would be checked. */
export function checkOptions(what: string, given: unknown, rules: Rules): void {
  if (given === undefined) return;
  const names = Object.keys(rules).join(', ');
  if (!isJsonObject(given)) throw new ModelMistake(`${what} takes { ${names} } as its options`);
  for (const [option, value] of Object.entries(given)) {
    const rule = Object.hasOwn(rules, option) ? rules[option] : undefined;
    if (!rule) throw new ModelMistake(`${what} has no option '${option}'; it has ${names}`);
    if (value === undefined) continue;
    if (typeof rule === 'string') {
      if (!TESTS[rule](value)) throw new ModelMistake(`${what} takes ${rule} as '${option}'`);
    } else if (Array.isArray(rule)) {
      if (!rule.includes(value)) throw new ModelMistake(`${what} takes one of ${rule.join(', ')} as '${option}'`);
    } else checkOptions(`${what}, in ${option},`, value, rule as Rules);
  }
}

/** For the arguments after the last one that a function takes. */
export function checkNoMore(what: string, extra: readonly unknown[]): void {
  const [first] = extra.filter((each) => each !== undefined);
  if (first === undefined) return;
  const [option] = isJsonObject(first) ? Object.keys(first) : [];
  throw new ModelMistake(`${what} ${option ? `has no option '${option}'` : 'is given an argument too many'}`);
}

export const LIST_OPTIONS: Rules = {
  namespace: 'a text',
  labels: 'a map of texts',
  selector: 'any',
  fields: 'a map of texts',
};

/** A Go duration, or days: `30s`, `1h30m`, `90d`. */
export type Duration = string;

export function milliseconds(duration: Duration, what: string): number {
  const parsed = typeof duration === 'string' ? parseDuration(duration) : undefined;
  if (parsed === undefined) throw new ModelMistake(`${what} is ${JSON.stringify(duration)}, not a duration such as 5m`);
  return parsed;
}
