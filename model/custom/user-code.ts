import { LimitReached, ModelMistake } from '../../src/engine/errors.js';
import { withinTime } from './endless-loop.js';
import { watchOutsideState } from './outside-state.js';
import { usersLine } from './source-location.js';

const MUTATION = /read only property|not extensible|Cannot delete property|Cannot redefine/;

export const KEEP_NO_STATE =
  "keep no state outside the function. Use api.recall and api.remember for a controller's memory, and defineService for the world outside the cluster";

/** Kept here as well as thrown, so that no `catch` in users' code can hide it. */
let offence: ModelMistake | undefined;

function forbidden(what: string, advice: string): () => never {
  return () => {
    offence = new ModelMistake(`${what}, so no run of it could be repeated: ${advice}`);
    throw offence;
  };
}

/** Names a mistake that the code which is running must not catch. */
export function offend(what: string): never {
  offence = new ModelMistake(what);
  throw offence;
}

const clock = forbidden('reads the clock', 'let time pass with requeueAfter, or with `after` in a machine');
const dice = forbidden('draws a random number', 'use a fixed value, or one made from a name');
const undated = (target: DateConstructor, parameters: [number]): object =>
  parameters.length > 0 ? new target(...parameters) : clock();

interface Sources {
  readonly Date: DateConstructor;
  readonly now: typeof Date.now;
  readonly elapsed: typeof performance.now;
  readonly hrtime: typeof process.hrtime;
  readonly random: typeof Math.random;
  readonly randomUUID: typeof crypto.randomUUID;
  readonly getRandomValues: typeof crypto.getRandomValues;
}

const sources = (): Sources => ({
  Date,
  now: Date.now,
  elapsed: performance.now,
  hrtime: process.hrtime,
  random: Math.random,
  randomUUID: crypto.randomUUID,
  getRandomValues: crypto.getRandomValues,
});

function install(given: Sources): void {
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
  elapsed: clock,
  hrtime: Object.assign(forbidden('reads the clock', 'use requeueAfter'), { bigint: clock }),
  random: dice,
  randomUUID: dice,
  getRandomValues: dice,
};
const DATE_TRAPS = { apply: clock, construct: undated };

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
