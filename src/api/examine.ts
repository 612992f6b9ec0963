import type { Scenario } from '../../model/world/scenario.js';
import { ClusterSystem } from '../analysis/cluster-system.js';
import { analysePlain } from '../analysis/plain-check.js';
import { isSystem, type System } from '../analysis/plain-definition.js';
import { PlainSystem } from '../analysis/plain-system.js';
import { InputError } from '../scenario/input-error.js';
import { loadModule } from './load-module.js';
import type { CheckOptions, FuzzOptions, ReplayOptions, Result } from './options.js';
import { analyseWithCode, type Code, codeOfModules, extensionOf } from './own-code.js';
import { readOwnScenario } from './read-own-scenario.js';
import { readPath } from './run-paths.js';
import type { RunMode } from './run-subject.js';
import { packSchedule, scheduleFor } from './saved-schedule.js';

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

async function examineSystem(definition: System, mode: RunMode, { schedule, ...options }: AnyOptions): Promise<Result> {
  const make = (): { system: PlainSystem; boot: PlainSystem['boot'] } => {
    const system = new PlainSystem(definition);
    return { system, boot: system.boot };
  };
  const analysis = await analysePlain(definition, mode, {
    ...options,
    schedule: schedule === undefined ? undefined : scheduleFor(schedule, make),
  });
  const result = { ...analysis.result, properties: definition.claims.map(({ name }) => name) };
  return analysis.schedule ? { ...result, schedule: packSchedule(analysis.schedule) } : result;
}

function examineScenario(given: Scenario, code: Code, mode: RunMode, { schedule, ...options }: AnyOptions): Result {
  const make = (): { system: ClusterSystem; boot: ReturnType<ClusterSystem['boot']> } => {
    const system = new ClusterSystem(given, extensionOf(given, code));
    return { system, boot: system.boot() };
  };
  const scenario = schedule === undefined ? given : { ...given, schedule: scheduleFor(schedule, make) };
  const { reproduction, properties, result: reported } = analyseWithCode(scenario, code, mode, options);
  const result = { ...reported, properties };
  const isRepeatable = reproduction && JSON.stringify(reproduction.timeline) === JSON.stringify(scenario.timeline);
  return isRepeatable ? { ...result, schedule: packSchedule(reproduction.schedule ?? { prefix: [] }) } : result;
}

async function examinePath(path: string, mode: RunMode, options: AnyOptions): Promise<Result> {
  const [subject, other] = await readPath(path, { flux: options.flux });
  if (!subject || other) throw new InputError('holds several scenarios; name one of them', { file: path });
  if (subject.kind === 'system')
    return examineSystem((await loadModule(subject.file)).default as System, mode, options);
  return examineScenario(subject.scenario, await codeOfModules(subject.scenario.modules ?? []), mode, options);
}

/** Does what `check`, `replay` and `fuzz` ask, on the calling thread. */
export async function examine(target: unknown, mode: RunMode, options: AnyOptions): Promise<Result> {
  validate(mode, options);
  if (typeof target === 'string') return examinePath(target, mode, options);
  if (isSystem(target)) return examineSystem(target, mode, options);
  if (typeof target !== 'object' || !target) throw new InputError(`${mode} takes a scenario, a path or a system`);
  const { scenario, code } = await readOwnScenario(target, { flux: options.flux });
  return examineScenario(scenario, code, mode, options);
}
