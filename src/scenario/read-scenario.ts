import { existsSync } from 'node:fs';
import { basename, dirname, extname, resolve } from 'node:path';
import { ASSUMPTIONS, NEWEST } from '../../model/flux/releases.js';
import { DISTURBANCES, FAULT_KINDS, type Scenario } from '../../model/world/scenario.js';
import { PROPERTY_NAMES } from '../../properties/settings.js';
import { compact, type Field } from './field.js';
import { type Extensions, type Names, readProvides, ScenarioNames, UNRESOLVED } from './names.js';
import { readFlags } from './read-flags.js';
import { ManifestReader } from './read-manifests.js';
import { readRelease } from './read-release.js';
import { readRemote } from './read-remote.js';
import { readSchedule } from './read-schedule.js';
import { readStep } from './read-step.js';
import { Reading } from './reading.js';

export const API_VERSION = 'stuckcheck/v1';
const MAX_FAULTS = 1000;

const KEYS = [
  ...(['apiVersion', 'kind', 'name', 'description', 'source', 'flux', 'cluster', 'controllers', 'assume'] as const),
  ...(['remotes', 'timeline', 'faults', 'disturb', 'properties', 'known', 'modules', 'schedule', 'compiled'] as const),
];

/** Reads twice: first to learn what the scenario holds, then to resolve its names against that. */
export function readScenario(root: Field, file: string | undefined, extensions: Extensions | undefined): Scenario {
  const reader = new ManifestReader(dirname(file ?? '.'));
  const draft = readOnce(root, file, new Reading(UNRESOLVED, reader));
  const provides = root.get('cluster').get('provides').list();
  const hasModules = root.get('modules').list().length > 0;
  const names = new ScenarioNames(draft, provides, extensions ?? (hasModules ? 'unloaded' : {}));
  return readOnce(root, file, new Reading(names, reader));
}

function readOnce(root: Field, file: string | undefined, reading: Reading): Scenario {
  root.get('kind').optional?.oneOf('kind', ['Scenario']);
  root.get('apiVersion').optional?.oneOf('apiVersion', [API_VERSION]);
  const fields = root.shape(...KEYS);
  const { names } = reading;
  if (!fields.timeline.present) fields.timeline.expected('a list of steps');
  return compact({
    name: fields.name.optional?.text() ?? (file === undefined ? 'scenario' : basename(file, extname(file))),
    description: fields.description.optional?.text(),
    source: fields.source.optional?.text(),
    file,
    flux: fields.flux.ifPresent(readRelease) ?? NEWEST.flux,
    cluster: readCluster(fields.cluster, names),
    controllers: fields.controllers.record((settings, name) => readController(settings, name, names)),
    assume: unique(fields.assume.list().map((name) => name.oneOf('assumption', Object.keys(ASSUMPTIONS)))),
    remotes: fields.remotes.record((remote) => readRemote(remote, reading)),
    timeline: fields.timeline.list().map((step) => readStep(step, reading)),
    faults: fields.faults.record(readBudget),
    disturb: unique(fields.disturb.list().map((name) => name.oneOf('user action', DISTURBANCES))),
    properties: fields.properties.record((setting, name) => readSetting(setting, names.property(name))),
    known: fields.known.list().map((entry) => readKnown(entry, names)),
    modules: fields.modules.optional?.list().map((path) => readModulePath(path, dirname(file ?? '.'))),
    schedule: fields.schedule.ifPresent(readSchedule),
    ...fields.compiled.ifPresent((compiled) => readCompiled(compiled, reading)),
    locations: reading.locations,
  });
}

function unique<T>(items: readonly T[]): T[] {
  return [...new Set(items)];
}

function readCluster(field: Field, names: Names): Scenario['cluster'] {
  field.optional?.shape('profile', 'rollout', 'provides');
  return {
    profile: field.get('profile').optional?.oneOf('profile', ['upstream', 'eks', 'k3s']) ?? 'upstream',
    rollout: field.get('rollout').optional?.duration() ?? 0,
    provides: readProvides(field.get('provides').list(), names),
  };
}

function readController(settings: Field, name: Field, names: Names): { args: string[] } {
  names.controller(name);
  return { args: settings.present ? readFlags(settings.shape('args').args) : [] };
}

function readBudget(budget: Field, kind: Field): number {
  kind.oneOf('fault', [...FAULT_KINDS, 'any']);
  return budget.optional?.integer(0, MAX_FAULTS) ?? 0;
}

function readSetting(field: Field, property: string): boolean | number {
  if (property === 'recovers-within') {
    if (!field.isBoolean) return field.duration();
    return field.boolean() && field.expected('a duration such as 5m, or false');
  }
  return field.isBoolean || PROPERTY_NAMES.some((name) => name === property) ? field.boolean() : field.duration();
}

function readKnown(field: Field, names: Names): Scenario['known'][number] {
  const { property, object } = field.shape('property', 'object');
  return compact({ property: names.property(property), object: object.ifPresent((one) => names.object(one)) });
}

function readModulePath(field: Field, folder: string): string {
  const path = resolve(folder, field.text());
  if (!/\.[cm]?[jt]s$/.test(path)) field.expected('the path of a .ts or .js module');
  return existsSync(path) ? path : field.fail(`${field.text()}: no such file`);
}

/** What a scenario that was saved from a GitOps repository carries beyond a written one. */
function readCompiled(
  field: Field,
  reading: Reading,
): Pick<Scenario, 'chartCrds' | 'moved' | 'assumptions' | 'unchecked'> {
  const { chartCrds, moved, assumptions, unchecked } = field.shape('chartCrds', 'moved', 'assumptions', 'unchecked');
  const sentences = (list: Field): string[] => list.list().map((sentence) => sentence.text());
  return {
    chartCrds: chartCrds.optional?.record((manifests) => reading.stored(manifests)),
    moved: moved.optional?.record((owner) => owner.text()),
    assumptions: assumptions.ifPresent(sentences),
    unchecked: unchecked.ifPresent(sentences),
  };
}
