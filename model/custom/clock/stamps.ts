// A time in the state is a stamp: a counter for the moment at which the clock was read, and an offset from that moment.
// So times keep their order, and two laps of a loop are still equal states. Users' code sees ordinary dates and numbers.
import { countOf, familyOf, firstCounter } from '../../../src/engine/counters.js';
import { formatDuration, SECOND } from '../../../src/engine/duration.js';
import { isJsonObject, type Json } from '../../../src/engine/json.js';
import { NOW } from '../../kubernetes/cluster/stored-object.js';

export const EPOCH = Date.parse(NOW);

/** How the design wrote the time: as a date with or without milliseconds, or since 1970, as a text or a number. */
export type Form = 'date' | 'second' | 'ms' | 's' | 'ms.number' | 's.number';

/** Stands for the running reconcile's own moment, until a call gives that a counter. */
export const PRESENT = 'present';
export type Moment = number | typeof PRESENT;

/** A moment that a reconcile has seen. It is at least `age` old, and younger than the next age that matters. */
export type SeenMoment = { readonly moment: number; readonly age: number; readonly holder: string };

const AS_DATE = /(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)\.(86\d{14}|present)(Z|\+00:00)/;
const AS_NUMBER = /time-(86\d{14}|present)-(-?\d+)-(m?s(?:\.number)?)/;
const STAMP = new RegExp(`${AS_DATE.source}|${AS_NUMBER.source}`, 'g');
export const WHOLE_NUMBER = /time-(?:86\d{14})--?\d+-m?s\.number/;

let family: number | undefined;

export function firstMoment(): number {
  const first = firstCounter('time');
  family = familyOf(first);
  return first;
}

/** False until some design has stored a time. */
export const mayHoldTimes = (): boolean => family !== undefined;
export const isMoment = (counter: number): boolean => familyOf(counter) === family;

/** A date's stamp is a valid date too, and a number's is a valid label. */
export function stampOf(moment: Moment, offset: number, form: Form): string {
  const seconds = Math.round(offset / SECOND);
  if (form !== 'date' && form !== 'second') return `time-${moment}-${seconds}-${form}`;
  const date = new Date(EPOCH + seconds * SECOND).toISOString().slice(0, 19);
  return `${date}.${moment}${form === 'date' ? 'Z' : '+00:00'}`;
}

/** The value with each text in it replaced. What stays the same is shared. */
function mapTexts(value: Json, map: (text: string) => Json): Json {
  if (typeof value === 'string') return map(value);
  if (!Array.isArray(value) && !isJsonObject(value)) return value;
  const before = Object.entries(value) as [string, Json][];
  const after = before.map(([key, item]) => [key, mapTexts(item, map)] as const);
  if (after.every(([, item], index) => item === before[index]?.[1])) return value;
  return Object.freeze(Array.isArray(value) ? after.map(([, item]) => item) : Object.fromEntries(after));
}

function written(time: number, form: Form): string {
  if (form !== 'date' && form !== 'second') return String(form.startsWith('ms') ? time : Math.floor(time / SECOND));
  const date = new Date(time).toISOString();
  return form === 'second' ? date.replace('.000Z', 'Z') : date;
}

/** The value with an ordinary time in place of each stamp. */
export function withTimes<Value extends Json>(value: Value, timeOf: (moment: number) => number): Value {
  if (!mayHoldTimes()) return value;
  return mapTexts(value, (text) => {
    const plain = text.replace(STAMP, (_, date, ofDate, zone, ofNumber, seconds, form) => {
      if (!date) return written(timeOf(Number(ofNumber)) + seconds * SECOND, form);
      return written(timeOf(Number(ofDate)) + Date.parse(`${date}Z`) - EPOCH, zone === 'Z' ? 'date' : 'second');
    });
    return plain !== text && WHOLE_NUMBER.exec(text)?.[0] === text ? Number(plain) : plain;
  }) as Value;
}

/** For code that can't read the clock, and so sees only the order of times. */
export const withTimesInOrder = <Value extends Json>(value: Value, apart: number): Value =>
  withTimes(value, (moment) => EPOCH + countOf(moment) * apart);

export function momentsIn(value: Json | undefined): Moment[] {
  const stamps = [...JSON.stringify(value ?? null).matchAll(STAMP)];
  const moments = new Set(stamps.map(([, , ofDate, , ofNumber]) => ofDate ?? ofNumber));
  return [...moments].map((moment) => (moment === PRESENT ? PRESENT : Number(moment)));
}

export const withPresent = <Value extends Json>(value: Value, moment: number): Value =>
  mapTexts(value, (text) => text.replace(STAMP, (stamp) => stamp.replace(PRESENT, String(moment)))) as Value;

/** For reports: `<time>`, or `<time + 1h>` for one that is so long after the clock was read. */
export function withTimesInWords(text: string): string {
  return text.replace(STAMP, (_, date, _ofDate, _zone, _ofNumber, seconds) => {
    const offset = date ? Date.parse(`${date}Z`) - EPOCH : seconds * SECOND;
    return offset === 0 ? '<time>' : `<time ${offset < 0 ? '-' : '+'} ${formatDuration(Math.abs(offset))}>`;
  });
}
