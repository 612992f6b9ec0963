// The operations that helm-controller counts when it describes drift. Source: wI2L/jsondiff differ.go, with Rationalize.

import { isJsonObject, type Json, jsonEqual } from '../../../src/engine/json.js';
import { entriesOf, isList, own } from '../../kubernetes/plain-data.js';

export type Operation = { readonly op: 'add' | 'replace' | 'remove'; readonly path: string; readonly value?: Json };

const below = (path: string, key: string): string => `${path}/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`;

/** The library prices an addition as if its value were the whole parent. */
function partsOf(path: string, from: Json, to: Json): Operation[] | undefined {
  const add = (at: string): Operation => ({ op: 'add', path: at, value: to });
  if (isList(from) && isList(to)) {
    return [
      ...from.slice(to.length).map((): Operation => ({ op: 'remove', path: `${path}/${to.length}` })),
      ...to.flatMap((item, index) =>
        index < from.length ? jsonDiff(from[index] as Json, item, `${path}/${index}`) : [add(`${path}/-`)],
      ),
    ];
  }
  if (!isJsonObject(from) || !isJsonObject(to)) return undefined;
  const keys = new Set([...entriesOf(from), ...entriesOf(to)].map(([key]) => key));
  return [...keys].flatMap((key): Operation[] => {
    const [before, after, at] = [own(from, key), own(to, key), below(path, key)];
    if (after === undefined) return [{ op: 'remove', path: at }];
    return before === undefined ? [add(at)] : jsonDiff(before, after, at);
  });
}

/** One replacement stands for several operations wherever it is shorter. */
export function jsonDiff(from: Json, to: Json, path = ''): Operation[] {
  if (jsonEqual(from, to)) return [];
  const whole: Operation[] = [{ op: 'replace', path, value: to }];
  const parts = partsOf(path, from, to);
  return parts && JSON.stringify(parts).length <= JSON.stringify(whole).length ? parts : whole;
}
