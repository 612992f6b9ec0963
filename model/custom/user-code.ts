import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createContext, Script } from 'node:vm';
import { LimitReached, ModelMistake } from '../../src/engine/errors.js';
import type { SourceLocation } from '../world/scenario.js';

/** A stretch of users' code takes microseconds. */
const PATIENCE_MS = 1000;
const MUTATION = /read only property|not extensible|Cannot delete property|Cannot redefine/;

const sandbox = createContext({ run: undefined });
const script = new Script('run()');

/** The frames of a stack that are in a file, innermost first. */
export function framesOf(stack: string | undefined): SourceLocation[] {
  return (stack ?? '').split('\n').flatMap((frame) => {
    const [, path, line] = /^\s+at (?:.*? \(|async )?(.+?):(\d+):\d+\)?$/.exec(frame) ?? [];
    const file = path?.startsWith('file://') ? fileURLToPath(path) : path;
    return file && isAbsolute(file) ? [{ file, line: Number(line) }] : [];
  });
}

const HERE = dirname(fileURLToPath(import.meta.url));
/** The bundle is one folder. The sources are these. */
const OWN_FOLDERS = import.meta.url.endsWith('.ts')
  ? ['model', 'properties', 'src'].map((folder) => join(HERE, '../..', folder))
  : [HERE];

/** The innermost frame that is neither this package's nor a library's. */
function usersLine(stack: string | undefined): SourceLocation | undefined {
  const frame = framesOf(stack).find(
    ({ file }) => !file.includes(`${sep}node_modules${sep}`) && !OWN_FOLDERS.some((own) => file.startsWith(own + sep)),
  );
  return frame && { file: relative('.', frame.file), line: frame.line };
}

/** Where users' code is, a few calls up. Each frame costs a look-up in a source map. */
export function callersLine(): SourceLocation | undefined {
  const { stackTraceLimit } = Error;
  const holder: { stack?: string } = {};
  Error.stackTraceLimit = 3;
  Error.captureStackTrace(holder, callersLine);
  Error.stackTraceLimit = stackTraceLimit;
  return usersLine(holder.stack);
}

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

const STAND_INS: readonly (readonly [object, string, unknown])[] = [
  [Date, 'now', clock],
  [performance, 'now', clock],
  [process, 'hrtime', Object.assign(forbidden('reads the clock', 'use requeueAfter'), { bigint: clock })],
  [Math, 'random', dice],
  [crypto, 'randomUUID', dice],
  [crypto, 'getRandomValues', dice],
];

let depth = 0;

function withoutClockOrDice<Value>(run: () => Value): Value {
  if (depth > 0) return run();
  const RealDate = Date;
  const originals = STAND_INS.map(([owner, name]): unknown => Reflect.get(owner, name));
  for (const [owner, name, standIn] of STAND_INS) Reflect.set(owner, name, standIn);
  globalThis.Date = new Proxy(RealDate, { apply: clock, construct: undated });
  depth++;
  try {
    return run();
  } finally {
    depth--;
    globalThis.Date = RealDate;
    for (const [index, [owner, name]] of STAND_INS.entries()) Reflect.set(owner, name, originals[index]);
  }
}

/** Only a script's timeout can end a loop that never yields. A busy machine can trip it too, so it gets a second try. */
function withinTime<Value>(run: () => Value): Value {
  for (const timeout of [PATIENCE_MS, 2 * PATIENCE_MS]) {
    sandbox.run = run;
    try {
      return script.runInContext(sandbox, { timeout, displayErrors: false }) as Value;
    } catch (error) {
      if ((error as NodeJS.ErrnoException | undefined)?.code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    }
  }
  throw Object.assign(new ModelMistake('loops for ever'), { stack: undefined });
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

/** Runs code that must be pure, and turns whatever it does wrong into a mistake of `who`. */
export function pure<Value>(who: string, run: () => Value, { timed = false } = {}): Value {
  try {
    const value = withoutClockOrDice(timed ? () => withinTime(run) : run);
    if (offence) throw offence;
    return value;
  } catch (error) {
    if (error instanceof LimitReached) throw error;
    throw named(who, offence ?? error);
  } finally {
    offence = undefined;
  }
}
