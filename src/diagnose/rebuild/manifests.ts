import { type KubeObject, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import { asList, asObject, mapFields } from '../../../model/kubernetes/plain-data.js';
import { allNeedsOf } from '../../../model/kubernetes/workloads/needs.js';
import { isJsonObject, type Json, type JsonObject, valueAt } from '../../engine/json.js';
import {
  type ClusterEvidence,
  isFluxKey,
  liveOf,
  type ObjectEvidence,
  validName,
  writtenOf,
} from '../read/cluster-evidence.js';
import { apiVersionOf } from '../read/kinds.js';
import { stringAt } from '../read/values.js';
import { apiVersionNamedIn, validUrl } from './errors.js';
import { guessSpec } from './guess-spec.js';

/** What the server and the controllers put there, and a manifest does not have. */
const STAMPED =
  /^(?:(?:kustomize|helm)\.toolkit\.fluxcd\.io\/(?:name|namespace|checksum)$|app\.kubernetes\.io\/managed-by|kubectl\.|deployment\.|meta\.helm|reconcile\.fluxcd\.io\/\w+At$)/;

const fullestView = (evidence: ObjectEvidence | undefined): JsonObject | undefined =>
  (writtenOf(evidence) ?? liveOf(evidence) ?? evidence?.observed.findLast(({ form }) => form === 'manifest'))?.object;

/** The manifest that would have made an object. What the evidence leaves out is guessed from `errors`, or made up. */
export function manifestOf(
  cluster: ClusterEvidence,
  key: ObjectKey,
  errors: readonly string[] = [],
  shown = fullestView(cluster.objects.get(key)),
): KubeObject {
  const { kind, group, name, namespace: own } = parseKey(key);
  // A message may show a cluster-scoped object with the namespace that its manifest wrongly has.
  const namespace = own || new RegExp(`\\b${kind}/([a-z0-9-]{1,63})/`).exec(errors.join())?.[1];
  const known = isFluxKey(key) ? undefined : stringAt(shown, 'apiVersion');
  const apiVersion = known ?? apiVersionOf(kind) ?? (group ? versionIn(group, errors, kind) : 'v1');
  const metadata = { name, ...(namespace ? { namespace } : {}), ...ownMetadata(shown?.metadata) };
  if (!isFluxKey(key)) {
    const { status: _status, ...rest } = shown ?? {};
    return {
      ...smallestSpec(kind, name),
      ...(tidy(rest) as JsonObject),
      ...placeholders(rest),
      apiVersion,
      kind,
      metadata,
    };
  }
  const rows = cluster.objects.get(key)?.observed.filter(({ form }) => form === 'row') ?? [];
  const complete = isJsonObject(shown?.spec);
  const specs = complete ? [shown?.spec] : rows.slice(-9).map(({ object }) => object.spec);
  const stated: JsonObject = Object.assign({}, ...specs.map((spec) => tidy(spec ?? {})));
  return { apiVersion, kind, metadata, spec: guessSpec({ cluster, key, errors, stated, complete }) };
}

/** The object as somebody wrote it, if the evidence has that. */
export function manifestInGit(cluster: ClusterEvidence, key: ObjectKey): KubeObject | undefined {
  const written = cluster.objects.get(key)?.observed.findLast(({ form }) => form === 'manifest');
  return written && manifestOf(cluster, key, [], written.object);
}

/** Data is replaced by `{}`, which is valid both as a variable and as a file of Helm values. */
function placeholders(object: JsonObject): JsonObject {
  const filled = ['data', 'stringData', 'binaryData'].flatMap((field) => {
    const encoded = field === 'binaryData' || (field === 'data' && object.kind === 'Secret');
    const keys = Object.keys(asObject(object[field]));
    return keys.length > 0 ? [[field, Object.fromEntries(keys.map((key) => [key, encoded ? btoa('{}') : '{}']))]] : [];
  });
  return Object.fromEntries(filled);
}

/** A Secret or a ConfigMap whose keys are not shown is taken to have the keys that pods need. */
export function addNeededKeys(cluster: ClusterEvidence, manifests: Map<ObjectKey, KubeObject>): void {
  for (const { object, key } of [...manifests.values()].flatMap(allNeedsOf)) {
    const holder = manifests.get(object);
    if (
      !holder ||
      key === undefined ||
      liveOf(cluster.objects.get(object))?.object.data ||
      valueAt(holder.binaryData, key) !== undefined
    )
      continue;
    manifests.set(object, {
      ...holder,
      ...placeholders({ kind: holder.kind, data: { ...asObject(holder.data), [key]: '' } }),
    });
  }
}

function versionIn(group: string, errors: readonly string[], kind: string): string {
  return `${group}/${apiVersionNamedIn(errors.join('\n'), kind).split('/').at(-1)}`;
}

function ownMetadata(metadata: Json | undefined): JsonObject {
  const entries = ['labels', 'annotations'].flatMap((field) => {
    const own = Object.entries(asObject(valueAt(metadata, field))).filter(
      ([key, value]) =>
        (field === 'labels' ? /^[\w.-]{0,63}$/.test(String(value)) : key.includes('fluxcd.io/')) &&
        !STAMPED.test(key) &&
        typeof value === 'string',
    );
    return own.length > 0 ? [[field, Object.fromEntries(own)]] : [];
  });
  // Another controller's finalizer matters; Flux's own are the models' to add.
  const finalizers = asList(valueAt(metadata, 'finalizers'));
  const foreign = finalizers.filter((name) => /^(?!.*fluxcd)[\w.-]+\/?[\w.-]+$/.test(String(name)));
  return Object.fromEntries(foreign.length > 0 ? [...entries, ['finalizers', foreign]] : entries) as JsonObject;
}

/** Drops what is empty, and turns redacted names and addresses into valid ones. */
function tidy(value: Json, field = ''): Json {
  if (Array.isArray(value)) return value.map((item: Json) => tidy(item, field));
  // A Job's uid is in its selector and labels, and a new Job gets another.
  const isDropped = (child: Json, key: string): boolean =>
    child === null ||
    key.endsWith('controller-uid') ||
    (key === 'selector' && JSON.stringify(child).includes('controller-uid'));
  if (isJsonObject(value))
    return mapFields(value, (child, key) => (isDropped(child, key) ? undefined : tidy(child, key)));
  if (field === 'url' || field === 'image') return validUrl(String(value));
  if (field === 'version' || field === 'tag') return String(value);
  const isRedactedName = /^(?:name|namespace|\w+Namespace)$/.test(field) && /[<*]|REDACTED/.test(String(value));
  return isRedactedName ? validName(String(value)) : value;
}

const BINDING = { roleRef: { kind: 'ClusterRole', name: 'view' } };
const SMALLEST = new Map<string, JsonObject>([
  ['PersistentVolumeClaim', { spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } } }],
  ['Ingress', { spec: { defaultBackend: { service: { name: 'app', port: { number: 80 } } } } }],
  [
    'HorizontalPodAutoscaler',
    { spec: { scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'app' }, maxReplicas: 1 } },
  ],
  ['StorageClass', { provisioner: 'example.com/storage' }],
  ['RoleBinding', BINDING],
  ['ClusterRoleBinding', BINDING],
]);

/** The smallest valid spec of a kind. */
export function smallestSpec(kind: string, name: string, needs?: string): JsonObject {
  const envFrom = needs === undefined ? {} : { envFrom: [{ secretRef: { name: needs } }] };
  const pod = { containers: [{ name: 'app', image: 'registry.example.com/app:1.0.0', ...envFrom }] };
  const labels = { app: name.slice(0, 63) };
  if (kind === 'Job') return { spec: { template: { spec: { ...pod, restartPolicy: 'Never' } } } };
  if (kind === 'Service') return { spec: { ports: [{ port: 80 }] } };
  if (kind === 'Pod') return { spec: pod };
  if (kind === 'CronJob') return { spec: { schedule: '@daily', jobTemplate: smallestSpec('Job', name, needs) } };
  if (!['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet'].includes(kind)) return SMALLEST.get(kind) ?? {};
  return { spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod } } };
}
