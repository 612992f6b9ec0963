import type { RunMode } from '../analysis/options.js';
import { isSystem } from '../custom/plain/definition.js';
import { readOwnScenario } from '../custom/read-own-scenario.js';
import { analyseLoaded, type Loaded, loadSubject } from '../runner/run-job.js';
import { readPath } from '../runner/run-paths.js';
import { InputError } from '../scenario/input-error.js';
import type { CheckOptions, FuzzOptions, ReplayOptions, Result } from './options.js';
import { packSchedule, unpackSchedule } from './saved-schedule.js';

type AnyOptions = CheckOptions & FuzzOptions & ReplayOptions;

const COMMON = ['flux', 'timeout', 'remedies'];
const OPTIONS: Readonly<Record<RunMode, readonly string[]>> = {
  check: [...COMMON, 'maxStates', 'reduce'],
  fuzz: [...COMMON, 'seed', 'runs'],
  replay: [...COMMON, 'schedule'],
};

function validate(mode: RunMode, options: AnyOptions): void {
  const unknown = Object.keys(options).find((name) => !OPTIONS[mode].includes(name));
  if (unknown) throw new InputError(`${mode} has no option "${unknown}"; it has ${OPTIONS[mode].join(', ')}`);
  for (const name of ['timeout', 'maxStates', 'runs'] as const) {
    const value = options[name];
    if (value !== undefined && !(typeof value === 'number' && value >= 1)) {
      throw new InputError(`the option ${name} must be a number from 1 up`);
    }
  }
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

/** Does what `check`, `replay` and `fuzz` ask, on the calling thread. */
export async function examine(target: unknown, mode: RunMode, options: AnyOptions): Promise<Result> {
  validate(mode, options);
  const loaded = await load(target, mode, options.flux);
  const given = typeof options.schedule === 'string' ? unpackSchedule(options.schedule) : options.schedule;
  const { result, properties, schedule } = await analyseLoaded(loaded, mode, { ...options, schedule: given });
  return { ...result, properties, ...(schedule && { schedule: packSchedule(schedule) }) };
}
