// The grammar of `helm --set`. Source: helm/helm v4.2.2 pkg/strvals/parser.go.

import { isJsonObject, type Json, type JsonObject } from '../../../src/engine/json.js';
import { isList, own, withFields } from '../../kubernetes/plain-data.js';
import { strvals } from './messages.js';

const MAX_INDEX = 65536;
const MAX_NESTING = 30;
const INT64 = 2n ** 63n;

export class StrvalsError extends Error {}

function refuse(message: string): never {
  throw new StrvalsError(message);
}

export interface SetOptions {
  /** As `--set-string`: no value is a number, a boolean or null. */
  readonly asStrings: boolean;
  /** Quotes a piece of the input for an error. */
  readonly quote: (text: string) => string;
}

function typed(text: string): Json {
  const word = text.toLowerCase();
  if (word === 'true' || word === 'false') return word === 'true';
  if (word === 'null') return null;
  const isInteger = /^(?:0|[1-9]\d*|[-+]\d+)$/.test(text) && BigInt(text) < INT64 && BigInt(text) >= -INT64;
  return isInteger ? Number(text) : text;
}

function goType(value: Json): string {
  if (value === null) return 'nil';
  if (isList(value)) return '[]interface {}';
  if (isJsonObject(value)) return 'map[string]interface {}';
  return { string: 'string', boolean: 'bool' }[typeof value as string] ?? 'float64';
}

/** Go asserts the type of what is already at a key. */
function expecting<Value extends Json>(found: Json | undefined, empty: Value): Value {
  if (found === undefined) return empty;
  const [actual, expected] = [goType(found), goType(empty)];
  return actual === expected ? (found as Value) : refuse(strvals.wrongType({ any: 'interface {}', actual, expected }));
}

class Parser {
  /** The input ended where Go's parser passes io.EOF up, which drops a list item that is half made. */
  ended = false;
  private at = 0;

  constructor(
    private readonly text: string,
    private readonly options: SetOptions,
  ) {}

  key(data: JsonObject, level: number): JsonObject {
    const [key, stop] = this.until('=[,.');
    const set = (value: Json): JsonObject => (key ? withFields(data, { [key]: value }) : data);
    const named = { key: this.options.quote(key) };
    if (stop === '=') return set(this.value());
    if (stop === ',') refuse(strvals.endsWithComma(named));
    if (stop === '[') {
      const index = this.index();
      return set(this.item(expecting<readonly Json[]>(own(data, key), []), index, level));
    }
    if (stop === '.') {
      if (level >= MAX_NESTING) refuse(strvals.tooDeep({ limit: MAX_NESTING }));
      const inner = this.key(expecting<JsonObject>(own(data, key), {}), level + 1);
      if (Object.keys(inner).length > 0) return set(inner);
      return this.ended ? data : refuse(strvals.emptyMap(named));
    }
    if (key) refuse(strvals.noValue(named));
    this.ended = true;
    return data;
  }

  private item(list: readonly Json[], index: number, level: number): readonly Json[] {
    if (index < 0) refuse(strvals.negativeIndex({ index }));
    const [extra, stop] = this.until('[.=');
    if (extra) refuse(strvals.afterIndex({ text: this.options.quote(extra) }));
    const present = list[index];
    let value: Json = null;
    if (stop === '=') value = this.value();
    if (stop === '[') value = this.item(expecting<readonly Json[]>(present ?? undefined, []), this.index(), level);
    if (stop === '.') value = this.key(isJsonObject(present) ? present : {}, level);
    if (stop === '=') this.ended = false;
    else if (stop === undefined) this.ended = true;
    if (this.ended && (stop === undefined || present === undefined)) return list;
    if (index > MAX_INDEX) refuse(strvals.indexTooLarge({ index, limit: MAX_INDEX }));
    return Array.from({ length: Math.max(list.length, index + 1) }, (_, at) =>
      at === index ? value : (list[at] ?? null),
    );
  }

  private index(): number {
    const [digits, stop] = this.until(']');
    if (stop === undefined) refuse(strvals.indexUnclosed({}));
    return /^[-+]?\d+$/.test(digits)
      ? Number(digits)
      : refuse(strvals.notAnIndex({ text: this.options.quote(digits) }));
  }

  private value(): Json {
    const read = this.options.asStrings ? String : typed;
    this.ended = this.at >= this.text.length;
    if (this.text[this.at] !== '{') return read(this.until(',')[0]);
    this.at++;
    const items: Json[] = [];
    for (let stop: string | undefined; stop !== '}'; ) {
      const [text, next] = this.until(',}');
      stop = next ?? refuse(strvals.listUnclosed({}));
      items.push(read(text));
    }
    if (this.text[this.at] === ',') this.at++;
    return items;
  }

  /** The text up to one of the characters, and that character. A backslash escapes the next. */
  private until(stops: string): [string, string | undefined] {
    let text = '';
    while (this.at < this.text.length) {
      const character = this.text[this.at++] as string;
      if (stops.includes(character)) return [text, character];
      text += character === '\\' ? (this.text[this.at++] ?? '') : character;
    }
    return [text, undefined];
  }
}

/** The values with assignments such as `a.b[0]=1,c={x,y}`. Throws a `StrvalsError`. */
export function withAssignments(values: JsonObject, text: string, options: SetOptions): JsonObject {
  const parser = new Parser(text, options);
  let result = values;
  while (!parser.ended) result = parser.key(result, 0);
  return result;
}
