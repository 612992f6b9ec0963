import { type GroupKind, groupKindOf, type KubeObject, parseKey } from '../../../model/kubernetes/object.js';
import type { Action, Manifests } from '../../../model/world/action.js';
import type { Scenario } from '../../../model/world/scenario.js';
import { isJsonObject, type Json, type JsonObject } from '../../../src/engine/json.js';

/** Changes a manifest, or the part of one that a patch holds. */
export type Rewrite = (body: JsonObject, kind: GroupKind, isPatch: boolean) => JsonObject;

export const isFlux = (kind: GroupKind): boolean => kind.endsWith('.fluxcd.io');
export const mappingOf = (value: Json | undefined): JsonObject => (isJsonObject(value) ? value : {});
export const listOf = (value: Json | undefined): JsonObject[] => (Array.isArray(value) ? value.map(mappingOf) : []);

export function mapValues<From, To>(
  record: Readonly<Record<string, From>>,
  change: (value: From, key: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));
}

/** An operation's value is put where its path says, so that it is rewritten as that part of a manifest would be. */
function rewrittenOperation(operation: JsonObject, change: (body: JsonObject) => JsonObject): JsonObject {
  if (operation.value === undefined) return operation;
  const keys = String(operation.path).split('/').slice(1);
  const whole = keys.reduceRight<Json>((value, key) => ({ [key]: value }), operation.value);
  if (!isJsonObject(whole)) return operation;
  return { ...operation, value: keys.reduce<Json | undefined>((value, key) => mappingOf(value)[key], change(whole)) };
}

/** The scenario, with each manifest and patch changed, wherever it is. */
export function rewritten(scenario: Scenario, rewrite: Rewrite): Scenario {
  const all = (manifests: Manifests): Manifests =>
    manifests.map((it) => rewrite(it, groupKindOf(it), false) as KubeObject);
  const inAction = (action: Action): Action => {
    if (action.type === 'commit') return { ...action, files: mapValues(action.files, (it) => it && all(it)) };
    if (action.type !== 'patch')
      return 'manifests' in action && action.manifests ? { ...action, manifests: all(action.manifests) } : action;
    const change = (body: JsonObject): JsonObject => rewrite(body, parseKey(action.object).groupKind, true);
    if (action.json === undefined) return { ...action, merge: change(mappingOf(action.merge)) };
    return { ...action, json: listOf(action.json).map((operation) => rewrittenOperation(operation, change)) };
  };
  return {
    ...scenario,
    remotes: mapValues(scenario.remotes, (remote) => ({
      ...remote,
      ...(remote.files && { files: mapValues(remote.files, all) }),
      ...(remote.charts && { charts: mapValues(remote.charts, (versions) => mapValues(versions, all)) }),
    })),
    timeline: scenario.timeline.map((step) => ({ ...step, action: inAction(step.action) })),
  };
}

/** Every manifest and patch. */
export function bodiesOf(scenario: Scenario): { kind: GroupKind; body: JsonObject }[] {
  const found: { kind: GroupKind; body: JsonObject }[] = [];
  rewritten(scenario, (body, kind) => {
    found.push({ kind, body });
    return body;
  });
  return found;
}

/** The specs of Flux's objects of these kinds, and of the patches to them. */
export function specsOf(scenario: Scenario, ...kinds: readonly string[]): JsonObject[] {
  const bodies = bodiesOf(scenario).filter(({ kind }) => isFlux(kind) && kinds.includes(parseKey(kind).kind));
  return bodies.map(({ body }) => mappingOf(body.spec));
}

/** Changes each text in a value. `path` has the keys that lead to it, and `parent` is the mapping that holds it. */
export function mapTexts(
  body: JsonObject,
  change: (text: string, path: readonly string[], parent: JsonObject) => string,
): JsonObject {
  const visit = (value: Json | undefined, path: readonly string[], parent: JsonObject): Json | undefined => {
    if (typeof value === 'string') return change(value, path, parent);
    if (Array.isArray(value)) return value.map((item) => visit(item, path, parent) ?? null);
    return isJsonObject(value) ? mapValues(value, (child, key) => visit(child, [...path, key], value)) : value;
  };
  return mappingOf(visit(body, [], {}));
}
