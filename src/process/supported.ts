import type { Action } from '../../model/world/action.js';
import type { ProcessSpec } from '../../model/world/programs.js';
import type { Scenario } from '../../model/world/scenario.js';
import { PROPERTY_NAMES, type PropertyName } from '../../properties/settings.js';
import type { AnalysisOptions, RunMode } from '../analysis/options.js';
import type { Code } from '../custom/own-code.js';
import { InputError } from '../scenario/input-error.js';

/** The others need to see inside a controller, or need its remotes. */
export const JUDGED_BUILT_INS: readonly PropertyName[] = ['eventually-ready', 'deletion-completes', 'settles'];

const MODELS_ONLY: readonly Action['type'][] = [
  'commit',
  'publish',
  'issueToken',
  'setRemote',
  'upgrade',
  'kubectlGet',
];

const NO_SEARCH =
  "check can't search a real program exhaustively: it can neither copy the program's state nor choose the order of its " +
  'threads. Use fuzz, which tries a fault at each of its writes, or replay, which runs the timeline once';

/** Refuses what only a model can do. To leave it out would check another scenario than the one that was written. */
export function refuseUnsupported(
  scenario: Scenario,
  programs: readonly ProcessSpec[],
  code: Code | undefined,
  mode: RunMode,
  options: AnalysisOptions,
): void {
  const refuse = (cause: string, place: { file?: string; line?: number } = scenario): never => {
    throw new InputError(cause, place);
  };
  const names = programs.map(({ name }) => name);
  if (mode === 'check') refuse(NO_SEARCH);
  if (scenario.file && !/\.[cm]?[jt]s$/.test(scenario.file) && !options.allowProcesses) {
    const commands = programs.map(({ command }) => `"${command.join(' ')}"`).join(' and ');
    refuse(
      `it would run ${commands} with your rights. If you trust it, add --allow-processes (allowProcesses in code)`,
    );
  }
  if (process.platform === 'win32') refuse('real programs need Linux or macOS');
  const repeated = names.find((name, at) => names.indexOf(name) < at);
  if (repeated) refuse(`two processes are named ${repeated}`);
  const reserved = names.find((name) => ['user', 'cluster', 'api-server'].includes(name));
  if (reserved) refuse(`a process can't be named ${reserved}, as reports use that name`);
  const modelled = {
    'modelled controllers': code?.controllers.length || Object.keys(scenario.controllers).length,
    services: code?.services.length,
    remotes: Object.keys(scenario.remotes).length,
    disturb: scenario.disturb.length,
    'a schedule': scenario.schedule ?? options.schedule,
    'cluster.rollout': scenario.cluster.rollout,
    'cluster.loadBalancers: false': scenario.cluster.loadBalancers === false,
    'kinds in cluster.provides': scenario.cluster.provides.kinds.length,
  };
  for (const [what, isUsed] of Object.entries(modelled))
    if (isUsed) refuse(`a scenario with real programs can't have ${what}`);
  const unjudged = [
    ...PROPERTY_NAMES.filter((name) => scenario.properties[name] && !JUDGED_BUILT_INS.includes(name)),
    ...(code?.properties ?? []).flatMap(({ name, forbids }) => (forbids ? name : [])),
  ];
  if (unjudged[0]) refuse(`${unjudged[0]} can't be judged for a real program`);
  for (const { action, location } of scenario.timeline) {
    if (MODELS_ONLY.includes(action.type)) refuse(`"${action.type}" acts on models, not on real programs`, location);
    if ('expectation' in action && action.expectation.about === 'audit')
      refuse('real programs have no audit log', location);
    if ('controller' in action && action.controller && !names.includes(action.controller))
      refuse(`${action.controller} is none of the scenario's processes`, location);
  }
  for (const { process, step } of scenario.inject ?? []) {
    if (!names.includes(process)) refuse(`inject: ${process} is none of the scenario's processes`);
    if (step > scenario.timeline.length) refuse(`inject: the timeline has no step ${step}`);
  }
}
