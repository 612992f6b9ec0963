import { dirname } from 'node:path';
import { hasBrand } from '../../model/custom/brand.js';
import { clockModel } from '../../model/custom/clock/clock-model.js';
import type { Controller } from '../../model/custom/controller.js';
import { kindsOf } from '../../model/custom/controller-definition.js';
import { KindNames, type KnownKind } from '../../model/custom/kind-names.js';
import { controllersModel } from '../../model/custom/model.js';
import { Modelled } from '../../model/custom/needs.js';
import { mentions } from '../../model/custom/outside-state.js';
import { inOwnTurn } from '../../model/custom/promises.js';
import { isMachine } from '../../model/custom/pure-machine.js';
import { Reach } from '../../model/custom/reach.js';
import type { Service } from '../../model/custom/service.js';
import { servicesModel } from '../../model/custom/service-model.js';
import { isFluxKind } from '../../model/flux/kinds.js';
import { displayKey, groupKindOf, type ObjectKey } from '../../model/kubernetes/object.js';
import { podsModel } from '../../model/kubernetes/workloads/pods-model.js';
import { allows } from '../../model/runtime/faults.js';
import type { Scenario } from '../../model/world/scenario.js';
import { monitored } from '../../properties/custom/judging.js';
import type { Property } from '../../properties/custom/property.js';
import { PROPERTY_NAMES } from '../../properties/settings.js';
import { analyse } from '../analysis/analyse.js';
import type { Extension } from '../analysis/cluster-system.js';
import type { Analysis, AnalysisOptions, RunMode } from '../analysis/options.js';
import { ModelMistake } from '../engine/errors.js';
import type { Extensions } from '../scenario/names.js';
import { allManifests, appliedManifests } from '../scenario/scenario-manifests.js';
import { loadModule } from './load-module.js';
import { type Process, startingFrom } from './process.js';
import { tieAmong } from './ties.js';

/** What a user has defined for one scenario. */
export interface Code {
  readonly controllers: readonly Controller[];
  readonly processes: readonly Process[];
  readonly services: readonly Service[];
  readonly properties: readonly Property[];
}

function withUniqueNames<Named extends { readonly name: string }>(
  what: string,
  all: readonly Named[],
  taken: readonly string[] = [],
): readonly Named[] {
  const names = [...taken, ...all.map(({ name }) => name)];
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated) throw new ModelMistake(`two ${what} are named ${repeated}`);
  return all;
}

/** The definitions among some values. */
export function codeAmong(values: readonly unknown[]): Code {
  const those = <Own>(brand: Parameters<typeof hasBrand>[1]): Own[] =>
    [...new Set(values)].filter((value) => hasBrand(value, brand)) as Own[];
  return {
    controllers: those<Controller>('controller'),
    processes: those<Process>('process'),
    services: withUniqueNames('services', those<Service>('service')),
    properties: withUniqueNames('properties', those<Property>('property'), PROPERTY_NAMES),
  };
}

export function valuesIn(scenario: object): unknown[] {
  return ['controllers', 'services', 'properties'].flatMap((field): unknown => Reflect.get(scenario, field));
}

/** A module gives what the scenario that it exports by default holds or, if it has none, all that it exports. */
export async function valuesOfModules(files: readonly string[]): Promise<unknown[]> {
  const modules = await Promise.all(files.map(loadModule));
  return modules.flatMap((exports, at) => {
    const values =
      'timeline' in Object(exports.default) ? valuesIn(exports.default as object) : Object.values(exports).flat();
    return [...new Set(values)].map((value) => startingFrom(dirname(files[at] ?? '.'), value));
  });
}

export const codeOfModules = async (files: readonly string[]): Promise<Code> => codeAmong(await valuesOfModules(files));

function kindsIn({ controllers, properties }: Code): (string | KnownKind)[] {
  const conditions = properties.flatMap(({ condition, consequence }) => [condition, consequence]);
  return [
    ...controllers.flatMap(kindsOf),
    ...conditions.flatMap((each) => (typeof each === 'object' ? each.kind : [])),
  ];
}

export const declaredIn = (code: Code): KnownKind[] => kindsIn(code).filter((kind) => typeof kind === 'object');

/** The names that the code lets a scenario use. */
export function namesIn(code: Code): Extensions {
  const declared = declaredIn(code);
  return {
    controllers: code.controllers.map(({ name }) => name),
    processes: code.processes.map(({ name }) => name),
    properties: code.properties.map(({ name }) => name),
    kinds: declared.map(groupKindOf),
    clusterScoped: declared.filter(({ namespaced }) => !namespaced).map(groupKindOf),
  };
}

export function usesFlux(scenario: Scenario, code: Code): boolean {
  const isFlux = (kind: string | Pick<KnownKind, 'apiVersion'>): boolean =>
    typeof kind === 'string'
      ? isFluxKind(kind) || kind.endsWith('.toolkit.fluxcd.io')
      : /\.fluxcd\.io\//.test(String(kind.apiVersion));
  const own = code.controllers.map(({ name }) => name);
  return (
    [...appliedManifests(scenario), ...kindsIn(code)].some(isFlux) ||
    Object.keys({ ...scenario.remotes, ...scenario.controllers }).length > 0 ||
    scenario.cluster.provides.kinds.some(isFlux) ||
    scenario.timeline.some(
      ({ action }) =>
        action.type === 'upgrade' || ('controller' in action && action.controller && !own.includes(action.controller)),
    )
  );
}

/** To follow the order of creation multiplies the states. Code that reads that field must name it. */
function readsCreation({ controllers, properties }: Code): boolean {
  const reconcilers = controllers.flatMap(({ reconcile }): object[] =>
    isMachine(reconcile) ? [reconcile.config, reconcile.implementations] : [reconcile],
  );
  const others = [
    ...controllers.flatMap(({ predicate, watches, indexes }) => [predicate, watches, indexes]),
    ...properties.flatMap(({ condition, consequence }) => [condition, consequence]),
  ];
  return [...reconcilers, ...others].some((each) => each && mentions(each, 'creationTimestamp'));
}

/** Without a leader that can be paused, such a property would hold of any design. */
function checkLeaseCanBeLost({ faults, properties: switches }: Scenario, { controllers, properties }: Code): void {
  const property = properties.find(({ forbids, name }) => forbids === 'unleased' && switches[name] !== false);
  if (!property) return;
  if (!controllers.some(({ leaderElection }) => leaderElection))
    throw new ModelMistake(`property ${property.name} needs a controller with leaderElection`);
  if (!allows(faults, 'pause'))
    throw new ModelMistake(`property ${property.name} needs faults: { pause: 1 }, or no leader ever loses its lease`);
}

export function extensionOf(scenario: Scenario, code: Code, modelled = new Modelled()): Extension | undefined {
  if (Object.values(code).flat().length === 0) return undefined;
  checkLeaseCanBeLost(scenario, code);
  const kinds = new KindNames(allManifests(scenario), declaredIn(code), modelled);
  const checked = code.properties.filter(({ name }) => scenario.properties[name] !== false);
  const [withoutFlux, reach] = [!usesFlux(scenario, code), new Reach()];
  const isSliced = withoutFlux && code.controllers.length > 0;
  const { model, properties, reads } = monitored(checked, kinds, isSliced ? reach : undefined);
  const controllers = controllersModel(code.controllers, { kinds, modelled, reach });
  const tie = (keys: readonly ObjectKey[]) => tieAmong(keys, scenario, { ...code, properties: checked }, kinds);
  return {
    withoutFlux,
    code: isSliced ? { reach, modelled, tie } : undefined,
    models: [
      controllers,
      servicesModel(code.services),
      clockModel(modelled, readsCreation(code)),
      ...(modelled.needs.pods ? [podsModel] : []),
      model,
    ],
    actors: [...(controllers.processes ?? []), ...code.services].map(({ name }) => name),
    properties,
    reads,
  };
}

/** Without Flux, these built-in properties have nothing to judge, so the result should not list them as checked. */
function withoutFluxProperties(scenario: Scenario): Scenario {
  const looksUp = scenario.timeline.some(({ action }) => action.type === 'kubectlGet');
  const defaults = { 'converges-to-source': false, 'fresh-credentials': false, 'names-resolve': looksUp };
  return { ...scenario, properties: { ...defaults, ...scenario.properties } };
}

/** It starts again whenever the design turns out to need more of the world than was modelled. */
export function analyseWithCode(
  scenario: Scenario,
  code: Code,
  mode: RunMode,
  options: AnalysisOptions,
  modelled = new Modelled(),
): Analysis {
  try {
    const extension = extensionOf(scenario, code, modelled);
    return analyse(extension?.withoutFlux ? withoutFluxProperties(scenario) : scenario, mode, options, extension);
  } catch (error) {
    if (modelled.revised) return analyseWithCode(scenario, code, mode, options, new Modelled(modelled.revised));
    if (!(error instanceof ModelMistake)) throw error;
    // The engine names a worker by its address.
    const worker = /^worker (\S+) \S+ (\S+):/;
    error.message = error.message.replace(worker, (_, name, key) => `${name}, on ${displayKey(key)}:`);
    throw error;
  }
}

/** As `analyseWithCode`, for code that may have async reconcilers. */
export const analyseInOwnTurn = (...given: Parameters<typeof analyseWithCode>): Promise<Analysis> =>
  inOwnTurn(() => analyseWithCode(...given));
