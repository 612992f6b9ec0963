import { isJsonObject, type Json, valueAt } from '../../../src/engine/json.js';

type Selector = (value: Json) => readonly (Json | undefined)[];

const SEGMENT =
  /\.?((?:\\.|[^.[\\])+)|\.?\[(?:(-?\d+)|(\*)|'([^']*)'|"([^"]*)"|\?\(\s*@((?:\\.|[^=!\s])+)\s*(==|!=)\s*(?:'([^']*)'|"([^"]*)"|([^)\s]+))\s*\))\]/y;

const children: Selector = (value) => (Array.isArray(value) ? value : isJsonObject(value) ? Object.values(value) : []);

/** The part of kubectl's JSONPath that selects fields: names, indexes, `*` and `[?(@.a=="b")]`. */
function parse(path: string): Selector[] | undefined {
  const text = path
    .trim()
    .replace(/^\{(.*)\}$/s, '$1')
    .replace(/^\$/, '');
  const selectors: Selector[] = [];
  for (let at = 0; at < text.length; ) {
    SEGMENT.lastIndex = at;
    const match = SEGMENT.exec(text);
    if (!match) return undefined;
    at = SEGMENT.lastIndex;
    const [, name, index, star, single, double, field, operator, ...literals] = match;
    if (star || name === '*') selectors.push(children);
    else if (index) selectors.push((value) => [Array.isArray(value) ? value.at(Number(index)) : undefined]);
    else if (field) {
      const wanted = literals.find((literal) => literal !== undefined);
      const matches = (item: Json | undefined): boolean =>
        select(item, field).some((found) => String(found) === wanted);
      selectors.push((value) => children(value).filter((item) => matches(item) === (operator === '==')));
    } else selectors.push((value) => [valueAt(value, (name ?? single ?? double ?? '').replace(/\\(.)/g, '$1'))]);
  }
  return selectors;
}

export const isJsonPath = (path: string): boolean => (parse(path)?.length ?? 0) > 0;

export function select(value: Json | undefined, path: string): Json[] {
  let found = value === undefined ? [] : [value];
  for (const selector of parse(path) ?? [() => []])
    found = found.flatMap(selector).filter((item) => item !== undefined);
  return found;
}
