import { type KubeObject, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import { isJsonObject, type Json, type JsonObject, valueAt } from '../../engine/json.js';
import { apiVersionOf } from '../kinds.js';
import { isFluxKey, liveOf, type Picture, validName, writtenOf } from '../picture.js';
import { textAt } from '../read/objects.js';
import { apiVersionNamedIn, validUrl } from './clues.js';
import { guessSpec } from './guess-spec.js';

/** What the server and the controllers put there, and a manifest does not have. */
const STAMPED =
  /^(?:(?:kustomize|helm)\.toolkit\.fluxcd\.io\/(?:name|namespace|checksum)$|app\.kubernetes\.io\/managed-by|kubectl\.|deployment\.|meta\.helm|reconcile\.fluxcd\.io\/\w+At$)/;

/** The manifest that would have made an object. What the evidence leaves out is guessed from `clues`, or made up. */
export function manifestOf(picture: Picture, key: ObjectKey, clues: readonly string[]): KubeObject {
  const dossier = picture.dossiers.get(key);
  const full = writtenOf(dossier) ?? liveOf(dossier) ?? dossier?.sightings.findLast(({ form }) => form === 'manifest');
  return manifestFrom(picture, key, clues, full?.object);
}

/** The object as somebody wrote it, if the evidence has that. */
export function manifestInGit(picture: Picture, key: ObjectKey): KubeObject | undefined {
  const written = picture.dossiers.get(key)?.sightings.findLast(({ form }) => form === 'manifest');
  return written && manifestFrom(picture, key, [], written.object);
}

function manifestFrom(picture: Picture, key: ObjectKey, clues: readonly string[], shown?: JsonObject): KubeObject {
  const { kind, group, name, namespace: own } = parseKey(key);
  // A message may show a cluster-scoped object with the namespace that its manifest wrongly has.
  const namespace = own || new RegExp(`\\b${kind}/([a-z0-9-]{1,63})/`).exec(clues.join())?.[1];
  const known = isFluxKey(key) ? undefined : textAt(shown, 'apiVersion');
  const apiVersion = known ?? apiVersionOf(kind) ?? (group ? versionIn(group, clues, kind) : 'v1');
  const metadata = { name, ...(namespace ? { namespace } : {}), ...ownMetadata(shown?.metadata) };
  if (!isFluxKey(key)) {
    const { status: _status, ...rest } = shown ?? {};
    return { ...standIn(kind, name), ...(tidy(rest) as JsonObject), ...placeholders(rest), apiVersion, kind, metadata };
  }
  const rows = picture.dossiers.get(key)?.sightings.filter(({ form }) => form === 'row') ?? [];
  const complete = isJsonObject(shown?.spec);
  const stated = (
    complete
      ? tidy(shown?.spec ?? {})
      : Object.assign({}, ...rows.slice(-9).map(({ object }) => tidy(object.spec ?? {})))
  ) as JsonObject;
  return { apiVersion, kind, metadata, spec: guessSpec({ picture, key, clues, stated, complete }) };
}

/** `{}` does both for a variable and for a file of values. */
function placeholders(object: JsonObject): JsonObject {
  const filled = ['data', 'stringData', 'binaryData'].flatMap((field) => {
    const encoded = field === 'binaryData' || (field === 'data' && object.kind === 'Secret');
    const keys = isJsonObject(object[field]) ? Object.keys(object[field]) : [];
    return keys.length > 0 ? [[field, Object.fromEntries(keys.map((key) => [key, encoded ? btoa('{}') : '{}']))]] : [];
  });
  return Object.fromEntries(filled);
}

/** A CRD that takes any object of its kind. */
export function definitionOf(names: {
  kind: string;
  group: string;
  plural?: string;
  version?: string | undefined;
  scope?: 'Namespaced' | 'Cluster';
}): KubeObject {
  const { kind, group, plural = `${kind.toLowerCase()}s`, version = 'v1', scope = 'Namespaced' } = names;
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  const versions = [{ name: version, served: true, storage: true, schema }];
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: { group, scope, names: { kind, plural, singular: kind.toLowerCase() }, versions },
  };
}

function versionIn(group: string, clues: readonly string[], kind: string): string {
  return `${group}/${apiVersionNamedIn(clues.join('\n'), kind).split('/').at(-1)}`;
}

function ownMetadata(metadata: Json | undefined): JsonObject {
  const entries = ['labels', 'annotations'].flatMap((field) => {
    const pairs = valueAt(metadata, field);
    const own = Object.entries(isJsonObject(pairs) ? pairs : {}).filter(
      ([key, value]) =>
        (field === 'labels' ? /^[\w.-]{0,63}$/.test(String(value)) : key.includes('fluxcd.io/')) &&
        !STAMPED.test(key) &&
        typeof value === 'string',
    );
    return own.length > 0 ? [[field, Object.fromEntries(own)]] : [];
  });
  // Another controller's finalizer matters; Flux's own are the models' to add.
  const finalizers = valueAt(metadata, 'finalizers');
  const foreign = Array.isArray(finalizers)
    ? finalizers.filter((name) => /^(?!.*fluxcd)[\w.-]+\/?[\w.-]+$/.test(String(name)))
    : [];
  return Object.fromEntries(foreign.length > 0 ? [...entries, ['finalizers', foreign]] : entries) as JsonObject;
}

/** Drops what is empty, and turns redacted names and addresses into valid ones. */
function tidy(value: Json, field = ''): Json {
  if (Array.isArray(value)) return value.map((item: Json) => tidy(item, field));
  if (isJsonObject(value)) {
    const present = Object.entries(value).filter(([, child]) => child !== null && child !== undefined);
    return Object.fromEntries(present.map(([key, child]) => [key, tidy(child ?? null, key)]));
  }
  if (field === 'url' || field === 'image') return validUrl(String(value));
  if (field === 'version' || field === 'tag') return String(value);
  return /^(?:name|namespace|\w+Namespace)$/.test(field) && /[<*]|REDACTED/.test(String(value))
    ? validName(String(value))
    : value;
}

/** The least that a server takes for a kind. */
export function standIn(kind: string, name: string, needs?: string): JsonObject {
  const envFrom = needs === undefined ? {} : { envFrom: [{ secretRef: { name: needs } }] };
  const pod = { containers: [{ name: 'app', image: 'registry.example.com/app:1.0.0', ...envFrom }] };
  const labels = { app: name.slice(0, 63) };
  if (kind === 'Job') return { spec: { template: { spec: { ...pod, restartPolicy: 'Never' } } } };
  if (kind === 'Service') return { spec: { ports: [{ port: 80 }] } };
  if (!['Deployment', 'StatefulSet', 'DaemonSet'].includes(kind)) return {};
  return { spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod } } };
}
