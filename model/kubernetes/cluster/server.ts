import { isJsonObject, type JsonObject, jsonEqual } from '../../../src/engine/json.js';
import { isGoneFor } from '../../flux/kubernetes-versions.js';
import { readCell, writeCell } from '../../runtime/cell.js';
import type { Cluster, ClusterView } from '../../runtime/definition.js';
import { type Actor, note } from '../../runtime/facts.js';
import type { RejectRule } from '../../world/action.js';
import { createRefusal } from '../admission.js';
import { pluralOf } from '../builtin/catalog.js';
import { servedVersion } from '../crd-versions.js';
import {
  CRD_KIND,
  formatApiVersion,
  type GroupKind,
  groupKindOf,
  type KubeObject,
  kindDefinedBy,
  type ObjectKey,
  parseKey,
  qualified,
} from '../object.js';
import { withFields } from '../plain-data.js';
import type { ResourceType } from '../resource-type.js';
import { STALE } from '../status.js';
import { isBuiltin, resourceTypeOf, typeFor } from '../type-lookup.js';
import type { WriteRequest } from '../write-request.js';
import { authorsCrd, converted, crdAt, currentCrd, pinnedVersion, RELEASE } from './installed-kinds.js';
import { select } from './json-path.js';
import { podRefusal } from './pod-admission.js';
import { isSketch } from './sketch.js';
import { objectAddress, storedKeys, storedObject, type WriteEvent, type WriteReply } from './stored-object.js';
import { publish } from './watch-cache.js';

/** A write to the object that a key names. `apiVersion` defaults to the body's, then to the object's. */
export type Write = Omit<WriteRequest, 'name' | 'namespace'> & { readonly apiVersion?: string };

export { RELEASE };

const REASONS: Readonly<Record<number, string>> = {
  401: 'Unauthorized',
  403: 'Forbidden',
  404: 'NotFound',
  409: 'Conflict',
  422: 'Invalid',
  429: 'TooManyRequests',
  500: 'InternalError',
  504: 'Timeout',
};

export function refusal(code: number, message: string, reason = REASONS[code]): WriteReply {
  return { code, body: { kind: 'Status', status: 'Failure', code, reason, message } };
}

export const isSuccess = ({ code }: WriteReply): boolean => code < 300;

/** Whether the server has the kind, and the definition that an object in the cluster gives it. */
export function serving(cluster: ClusterView, kind: GroupKind): { served: boolean; crd?: KubeObject } {
  const { tx, world } = cluster;
  if (world.installedCrd(kind)) return { served: currentCrd(cluster, kind) !== undefined };
  const awaited = world.awaitedCrd(kind);
  const key = awaited ?? createdCrd(cluster, kind);
  const crd = (key && storedObject(tx, key)) || undefined;
  const isKnownAbsent =
    awaited !== undefined ||
    world.scenario.absentKinds?.includes(kind) ||
    world.isInstalledGroup(parseKey(`${kind}//`).group);
  return { served: !isKnownAbsent || crd !== undefined || world.scenario.cluster.provides.kinds.includes(kind), crd };
}

/** Whether a client's discovery has the manifest's kind in its API version, or in one that it is converted to. */
export function isServed(cluster: ClusterView, manifest: KubeObject): boolean {
  const kind = groupKindOf(manifest);
  const { served, crd } = serving(cluster, kind);
  const definition = cluster.world.installedCrd(kind) ? currentCrd(cluster, kind) : crd;
  if (!served || !definition) return served && !isGoneFor(cluster.world.scenario.flux, manifest);
  return Boolean(servedVersion(definition, manifest.apiVersion) ?? authorsCrd(cluster, manifest));
}

/** Users' controllers can create a CRD that is in none of the scenario's manifests. */
function createdCrd({ tx, world }: ClusterView, kind: GroupKind): ObjectKey | undefined {
  if (isBuiltin(kind) || !world.models.some(({ isUsers }) => isUsers)) return undefined;
  return storedKeys(tx, CRD_KIND).find((key) => kindDefinedBy(storedObject(tx, key) as KubeObject) === kind);
}

export function typeOf(cluster: ClusterView, key: ObjectKey, apiVersion: string): ResourceType {
  const { groupKind, kind, namespace } = parseKey(key);
  const installed = cluster.world.installedCrd(groupKind);
  if (installed) return resourceTypeOf(crdAt(cluster, installed));
  return typeFor(serving(cluster, groupKind).crd, apiVersion, kind, namespace !== '');
}

/** Takes a write through discovery and admission to the store, and on to the watchers. */
export function requestWrite(cluster: Cluster, who: Actor, key: ObjectKey, write: Write): WriteReply {
  const before = storedObject(cluster.tx, key);
  const reply = admitAndStore(cluster, who, key, write);
  const { verb, subresource, dryRun } = write;
  const message = isSuccess(reply) ? undefined : String(reply.body.message);
  note(cluster.tx, {
    kind: 'request',
    ...who,
    object: key,
    verb,
    subresource,
    dryRun,
    code: reply.code,
    message,
    before,
  });
  return reply;
}

/** The refusal that a read meets, if any. */
export function refuseRead(cluster: Cluster, key: ObjectKey): WriteReply | undefined {
  const rule = rulesFor(cluster, key).find(
    ({ verb, field, subresource }) => (verb ?? 'get') === 'get' && !field && !subresource,
  );
  return rule && rejected(rule, key, 'get');
}

function admitAndStore(cluster: Cluster, who: Actor, key: ObjectKey, write: Write): WriteReply {
  const { tx } = cluster;
  const { groupKind, group, kind } = parseKey(key);
  const before = storedObject(tx, key);
  const event = writeEvent(cluster, key, write, before);
  if (!serving(cluster, groupKind).served) {
    return refusal(
      404,
      `no matches for kind "${kind}" in version "${(event.requested ?? event.apiVersion) || group}"`,
      'NoKindMatch',
    );
  }
  if (!before && (write.verb === 'create' || write.verb === 'apply')) {
    const type = typeOf(cluster, key, event.apiVersion);
    const refused = createRefusal(type, event.request, event.crd, (home) => storedObject(tx, home));
    if (refused) return refusal(refused.code, refused.message);
    const message = podRefusal(tx, key, write.body);
    if (message) return refusal(403, message);
  }
  const verb = write.verb === 'apply' || write.verb.endsWith('Patch') ? 'patch' : write.verb;
  const rule = rulesFor(cluster, key).find((candidate) => {
    if ((candidate.verb ?? verb) !== verb || (candidate.subresource ?? write.subresource) !== write.subresource)
      return false;
    if (!candidate.field) return true;
    const trial = tx.send<WriteReply>(objectAddress(key), { ...event, request: { ...event.request, dryRun: true } });
    return isSuccess(trial) && !jsonEqual(select(before, candidate.field), select(trial.body, candidate.field));
  });
  return rule ? rejected(rule, key, verb) : store(cluster, who, key, write);
}

/** Writes without admission checks, as for the objects that exist when the scenario starts. */
export function store(cluster: Cluster, who: Actor, key: ObjectKey, write: Write): WriteReply {
  const { tx } = cluster;
  const before = storedObject(tx, key);
  const sketch = isSketch(cluster.world, key, write, before) && { isSketch: true };
  const { models } = cluster.world;
  for (const model of models) model.beforeWrite?.(key, cluster);
  const timestamp = write.dryRun
    ? undefined
    : models.find((model) => model.timestamp)?.timestamp?.(cluster, key, write, before);
  const runsPods = write.verb === 'delete' && models.some((model) => model.runsPods);
  const stamps = (timestamp || runsPods) && { stamps: { timestamp, runsPods } };
  const event = { ...writeEvent(cluster, key, write, before), ...sketch, ...stamps };
  const reply = tx.send<WriteReply>(objectAddress(key), event);
  const after = storedObject(tx, key);
  if (after !== before) {
    publish(cluster, key, before);
    note(tx, { kind: 'write', ...who, object: key, subresource: write.subresource, before, after });
  }
  return reply;
}

function writeEvent(cluster: Cluster, key: ObjectKey, write: Write, before: KubeObject | null): WriteEvent {
  const { groupKind, group, kind, namespace, name } = parseKey(key);
  const { apiVersion: asked, ...request } = write;
  const body: JsonObject = isJsonObject(write.body) && write.verb !== 'delete' ? write.body : {};
  const given = asked ?? (typeof body.apiVersion === 'string' ? body.apiVersion : before?.apiVersion);
  const event = (apiVersion: string, sent: JsonObject, crd: KubeObject | undefined): WriteEvent => {
    const addressed = sent.apiVersion ? withFields(sent, { apiVersion }) : request.body;
    const full = { ...request, body: addressed, name, namespace: namespace || undefined };
    return { type: 'write', apiVersion, kind, crd, request: full };
  };
  const installed = cluster.world.installedCrd(groupKind);
  if (!installed) return event(given ?? formatApiVersion(group, 'v1'), body, serving(cluster, groupKind).crd);
  const isWhole = body.kind === kind && typeof body.apiVersion === 'string' && !write.verb.endsWith('Patch');
  const sent = isWhole ? converted(cluster, body as KubeObject) : body;
  const requested = isWhole ? String(sent.apiVersion) : given;
  const [crd, storage] = [crdAt(cluster, installed, requested), crdAt(cluster, installed)];
  const pinned = event(`${group}/${pinnedVersion(installed)}`, sent, crd);
  return { ...pinned, requested, storage: storage === crd ? undefined : storage };
}

/** `secrets`, or `helmcharts.source.toolkit.fluxcd.io`, as the server's errors have it. */
export function resourceOfKey(cluster: ClusterView, key: ObjectKey): string {
  const { groupKind, group, kind } = parseKey(key);
  const crd = cluster.world.installedCrd(groupKind) ?? serving(cluster, groupKind).crd;
  return crd?.metadata.name ?? qualified(pluralOf(kind), group);
}

const rulesFor = ({ tx }: ClusterView, key: ObjectKey): readonly RejectRule[] =>
  readCell<readonly RejectRule[]>(tx, `admission ${key}`) ?? [];

export function setRejection(cluster: Cluster, rule: RejectRule, active: boolean): void {
  const others = rulesFor(cluster, rule.object).filter((other) => !jsonEqual(other, rule));
  const rules = active ? [...others, rule] : others;
  writeCell(cluster.tx, `admission ${rule.object}`, rules.length > 0 ? rules : undefined);
}

export function rejected({ code }: RejectRule, key: ObjectKey, verb: string): WriteReply {
  const { kind, name } = parseKey(key);
  if (code === 409) return refusal(code, `Operation cannot be fulfilled on ${kind} "${name}": ${STALE}`);
  return refusal(
    code,
    `admission denied the request: ${verb} of ${kind} "${name}" is refused (${code} ${REASONS[code] ?? 'Error'})`,
  );
}
