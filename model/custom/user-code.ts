import { LimitReached, ModelMistake } from '../../src/engine/errors.js';
import type { SourceLocation } from '../world/scenario.js';
import { withinTime } from './endless-loop.js';
import { watchOutsideState } from './outside-state.js';
import { usersLine } from './source-location.js';

const MUTATION = /read only property|not extensible|Cannot delete property|Cannot redefine/;

export const KEEP_NO_STATE =
  "keep no state outside the function. Use api.recall and api.remember for a controller's memory, and defineService for the world outside the cluster";

/** Kept here as well as thrown, so that no `catch` in users' code can hide it. */
let offence: ModelMistake | undefined;

const forbidden = (what: string, advice: string) => (): never =>
  offend(`${what}, so no run of it could be repeated: ${advice}`);

/** Throws a mistake that is reported even if users' code catches it. */
export function offend(what: string): never {
  offence = new ModelMistake(what);
  throw offence;
}

/** For a mistake that shows only after the line that made it. */
export function offendAt(what: string, location: SourceLocation | undefined): never {
  const where = location ? ` (${location.file}:${location.line})` : '';
  offence = Object.assign(new ModelMistake(what + where), { stack: undefined });
  throw offence;
}

const noClock = forbidden('reads the clock', 'only a reconciler that is a function can, with api.now() or Date');
let readClock: () => number = noClock;
const clock = (): number => readClock();

export function withClock<Value>(read: () => number, run: () => Value): Value {
  readClock = read;
  try {
    return run();
  } finally {
    readClock = noClock;
  }
}

const dice = forbidden('draws a random number', 'use a fixed value, or one made from a name');
const undated = (target: DateConstructor, parameters: [number]): object =>
  parameters.length > 0 ? new target(...parameters) : new target(clock());

/** Everything through which code could read the clock or draw a random number. */
const sources = () => ({
  Date,
  now: Date.now,
  elapsed: performance.now,
  hrtime: process.hrtime,
  random: Math.random,
  randomUUID: crypto.randomUUID,
  getRandomValues: crypto.getRandomValues,
});

function install(given: ReturnType<typeof sources>): void {
  globalThis.Date = given.Date;
  Date.now = given.now;
  performance.now = given.elapsed;
  process.hrtime = given.hrtime;
  Math.random = given.random;
  crypto.randomUUID = given.randomUUID;
  crypto.getRandomValues = given.getRandomValues;
}

const STAND_INS = {
  now: clock,
  elapsed: noClock,
  hrtime: Object.assign(forbidden('reads the clock', 'use api.now()'), { bigint: noClock }),
  random: dice,
  randomUUID: dice,
  getRandomValues: dice,
};
const DATE_TRAPS = { apply: noClock, construct: undated };

let depth = 0;

function withoutClockOrDice<Value>(run: () => Value): Value {
  if (depth > 0) return run();
  const originals = sources();
  install({ ...STAND_INS, Date: new Proxy(Date, DATE_TRAPS) });
  depth++;
  try {
    return run();
  } finally {
    depth--;
    install(originals);
  }
}

function named(who: string, thrown: unknown): ModelMistake {
  const { name, message, stack } = Object(thrown) as Partial<Error>;
  const place = usersLine(stack);
  const where = place ? ` (${place.file}:${place.line})` : '';
  if (name === 'ModelMistake') return new ModelMistake(`${who} ${message}${where}`);
  const what = MUTATION.test(message ?? '')
    ? `mutates its input, which is shared: change a copy, such as structuredClone gives. ${message}`
    : `throws by accident: ${name ? `${name}: ${message}` : String(thrown)}`;
  return new ModelMistake(`${who} ${what}${where}`, { cause: thrown });
}

interface Guarding {
  /** Users' functions that may run, or objects that hold them. They must change no variable outside themselves. */
  readonly code?: readonly object[];
  /** Whether to end a loop that never returns. */
  readonly timed?: boolean;
}

/** Runs code that must be pure, and turns whatever it does wrong into a mistake of `who`. */
export function pure<Value>(who: string, run: () => Value, { code = [], timed = false }: Guarding = {}): Value {
  const watches = code.map(watchOutsideState);
  try {
    const value = withoutClockOrDice(timed ? () => withinTime(run) : run);
    if (offence) throw offence;
    const variable = watches.map((changed) => changed()).find(Boolean);
    if (variable)
      throw Object.assign(new ModelMistake(`changes '${variable}': ${KEEP_NO_STATE}`), { stack: undefined });
    return value;
  } catch (error) {
    if (error instanceof LimitReached) throw error;
    throw named(who, offence ?? error);
  } finally {
    offence = undefined;
  }
}

const NEVER_RETURNS = /^[^{]*(?:=>|\))\s*\{(?![\s\S]*\breturn\b)/;

function describeAnswer(answer: unknown): string {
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
  return offend(`returns ${isAbsent ? 'nothing' : describeAnswer(answer)}, where it must return true or false`);
}
