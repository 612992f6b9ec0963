import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { AnalysisOptions, RunMode } from '../analysis/options.js';
import { isSystem } from '../custom/plain/definition.js';
import { readOwnScenario } from '../custom/read-own-scenario.js';
import type { Schedule } from '../engine/schedule.js';
import { InputError } from '../scenario/input-error.js';
import { analyseLoaded, type Loaded, loadSubject } from './run-job.js';
import { readPath } from './run-paths.js';
import type { Limits } from './run-subject.js';

type AnyOptions = Limits & { readonly flux?: string; readonly schedule?: string | AnalysisOptions['schedule'] };

const COMMON = ['flux', 'timeout', 'remedies', 'allowProcesses'];
const OPTIONS: Readonly<Record<RunMode, readonly string[]>> = {
  check: [...COMMON, 'maxStates', 'interruptions', 'reduce'],
  fuzz: [...COMMON, 'seed', 'runs', 'workers'],
  replay: [...COMMON, 'schedule'],
};

function validate(mode: RunMode, options: AnyOptions): void {
  const unknown = Object.keys(options).find((name) => !OPTIONS[mode].includes(name));
  if (unknown) throw new InputError(`${mode} has no option "${unknown}"; it has ${OPTIONS[mode].join(', ')}`);
  for (const name of ['timeout', 'maxStates', 'runs', 'workers'] as const) {
    const value = options[name];
    if (value !== undefined && !(typeof value === 'number' && value >= 1)) {
      throw new InputError(`the option ${name} must be a number from 1 up`);
    }
  }
  const { interruptions = 'all' } = options;
  if (interruptions !== 'all' && !(Number.isSafeInteger(interruptions) && interruptions >= 0))
    throw new InputError(`the option interruptions must be a whole number from 0 up, or 'all'`);
  if (!Number.isSafeInteger(options.seed ?? 0)) throw new InputError('the option seed must be a whole number');
}

async function load(target: unknown, mode: RunMode, flux: string | undefined): Promise<Loaded> {
  if (isSystem(target)) return { system: target };
  if (typeof target === 'object' && target) return readOwnScenario(target, { flux });
  if (typeof target !== 'string') throw new InputError(`${mode} takes a scenario, a path or a system`);
  const [subject, other] = await readPath(target, { flux });
  if (!subject || other) throw new InputError('holds several scenarios; name one of them', { file: target });
  return loadSubject(subject);
}

/** Runs the library's `check`, `replay` or `fuzz`, on the calling thread. */
export async function examine(target: unknown, mode: RunMode, options: AnyOptions) {
  validate(mode, options);
  const loaded = await load(target, mode, options.flux);
  const given = typeof options.schedule === 'string' ? unpackSchedule(options.schedule) : options.schedule;
  const { result, properties, schedule } = await analyseLoaded(loaded, mode, { ...options, schedule: given });
  return { ...result, properties, ...(schedule && { schedule: packSchedule(schedule) }) };
}

const MAX_SCHEDULE_BYTES = 64 * 1024 * 1024;

/** A schedule as one word, which a user can paste into a test. */
const packSchedule = (schedule: Schedule): string =>
  deflateRawSync(JSON.stringify(schedule), { level: 9 }).toString('base64url');

function unpackSchedule(text: string): Schedule {
  try {
    const schedule = JSON.parse(
      String(inflateRawSync(Buffer.from(text, 'base64url'), { maxOutputLength: MAX_SCHEDULE_BYTES })),
    );
    if (Array.isArray(schedule.prefix)) return schedule;
  } catch {
    // Whatever went wrong, the text is not ours.
  }
  throw new InputError('the schedule is not one that a result gave, or is cut short');
}
