import * as z from 'zod';
import { formatDuration, parseDuration } from '../../engine/duration.js';
import { isJsonObject, type Json } from '../../engine/json.js';
import { refuse } from '../input-error.js';
import { choose } from '../suggest.js';
import { originalOf } from './parse.js';
import { convert, same } from './shapes.js';

/** A single value, read from the text that it is written as. `forEditors` is its JSON Schema. */
export function scalar<T, Written = string>(
  what: string,
  read: (text: string) => T | undefined,
  write: (value: T) => Written,
  forEditors: z.GlobalMeta = { type: ['string', 'number', 'boolean'] },
): z.ZodType<T, Written> {
  const isScalar = (value: unknown) => value !== '' && ['string', 'number', 'boolean', 'symbol'].includes(typeof value);
  const textOf = (value: unknown) => (typeof value === 'symbol' ? `${value.description}` : String(value));
  const written = z.custom<Written>(isScalar, `must be ${what}`);
  z.globalRegistry.add(written, forEditors);
  return convert(written, (value): T => read(textOf(value)) ?? refuse(`must be ${what}`), write);
}

export const text = scalar<string>('a text', same, same);

export const oneOf = <const Name extends string>(noun: string, names: readonly Name[]) =>
  scalar<Name, Name>(`one of ${names.join(', ')}`, (name) => choose(noun, name, names), same, { enum: [...names] });

const BOOLEANS = new Map(Object.entries({ true: true, yes: true, on: true, false: false, no: false, off: false }));
export const readBoolean = (word: string): boolean | undefined => BOOLEANS.get(word.toLowerCase());
export const boolean = scalar<boolean, boolean>('true or false', readBoolean, same, { type: 'boolean' });

export function integer(minimum: number, maximum: number): z.ZodType<number, number> {
  const read = (text: string) => (/^\d+$/.test(text) && +text >= minimum && +text <= maximum ? +text : undefined);
  return scalar(`a whole number from ${minimum} to ${maximum}`, read, same, { type: 'integer', minimum, maximum });
}
export const errorCode = integer(400, 599);

export const readDuration = (written: string, ...path: PropertyKey[]): number =>
  parseDuration(written.trim()) ?? refuse(`"${written}" is not a duration such as 30s, 1h30m or 90d`, ...path);

/** The JSON Schema of durations, and of windows between two. */
export const DURATION = { anyOf: [{ type: 'string', pattern: '^0$|^[0-9.][0-9. nuµμmshd]*[smhd]$' }, { const: 0 }] };
export const duration = scalar('a duration', readDuration, formatDuration, DURATION);
export const positiveDuration = duration.refine((length) => length > 0, 'must be at least 1ms');

/** Any value, with its numbers and nulls as YAML reads them. */
export const json = convert(z.unknown(), (value): Json => originalOf(value).json(), same);

/** A value that kubectl sends. */
const asSent = <Written>(written: z.ZodType<unknown, Written>) =>
  convert(written, (value): Json => originalOf(value).sent(), same);
export const sentJson = asSent(z.unknown());
export const sentMapping = asSent(z.custom<object>(isJsonObject, 'must be a mapping').meta({ type: 'object' }));
