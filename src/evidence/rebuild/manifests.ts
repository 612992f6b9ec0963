import { type KubeObject, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import { isJsonObject, type Json, type JsonObject, valueAt } from '../../engine/json.js';
import { apiVersionOf } from '../kinds.js';
import { isFluxKey, liveOf, type Picture, validName, writtenOf } from '../picture.js';
import { textAt } from '../read/objects.js';
import { apiVersionNamedIn, validUrl } from './clues.js';
import { guessSpec } from './guess-spec.js';

/** What the server and the controllers put there, and a manifest does not have. */
const STAMPED =
  /^(?:(?:kustomize|helm)\.toolkit\.fluxcd\.io\/(?:name|namespace|checksum)$|kubectl\.|deployment\.|meta\.helm|reconcile\.fluxcd\.io\/\w+At$)/;

/** The manifest that would have made an object. What the evidence leaves out is guessed from `clues`, or made up. */
export function manifestOf(picture: Picture, key: ObjectKey, clues: readonly string[]): KubeObject {
  const { kind, group, namespace, name } = parseKey(key);
  const dossier = picture.dossiers.get(key);
  const written = writtenOf(dossier);
  const shown = (written ?? liveOf(dossier))?.object;
  const known = isFluxKey(key) ? undefined : textAt(shown, 'apiVersion');
  const apiVersion = known ?? apiVersionOf(kind) ?? (group ? versionIn(group, clues, kind) : 'v1');
  const metadata = { name, ...(namespace ? { namespace } : {}), ...ownMetadata(shown?.metadata) };
  if (!isFluxKey(key)) {
    const { status: _status, data, stringData: _stringData, ...rest } = shown ?? {};
    const content = kind === 'ConfigMap' && isJsonObject(data) ? { data } : {};
    return { ...standIn(kind, name), ...(tidy(rest) as JsonObject), ...content, apiVersion, kind, metadata };
  }
  const cells = dossier?.sightings.filter(({ form }) => form === 'row').map(({ object }) => tidy(object.spec ?? {}));
  const stated = (written ? tidy(written.object.spec ?? {}) : Object.assign({}, ...(cells ?? []))) as JsonObject;
  return {
    apiVersion,
    kind,
    metadata,
    spec: guessSpec({ picture, key, clues, stated, complete: written !== undefined }),
  };
}

function versionIn(group: string, clues: readonly string[], kind: string): string {
  return `${group}/${apiVersionNamedIn(clues.join('\n'), kind).split('/').at(-1)}`;
}

function ownMetadata(metadata: Json | undefined): JsonObject {
  const entries = ['labels', 'annotations'].flatMap((field) => {
    const pairs = valueAt(metadata, field);
    const own = Object.entries(isJsonObject(pairs) ? pairs : {}).filter(
      ([key, value]) => key.includes('fluxcd.io/') && !STAMPED.test(key) && typeof value === 'string',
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
