import { type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import { isJsonObject, type JsonObject, valueAt } from '../../engine/json.js';
import { UNNAMED } from '../facts.js';
import { type Dossier, isFluxKey, keyFor, type Picture, readingsOf, writtenOf } from '../picture.js';
import { textAt } from '../read/objects.js';
import { addressIn, cluesOf, dependenciesNamedIn, objectsNamedIn } from './clues.js';

export interface Known {
  readonly picture: Picture;
  readonly key: ObjectKey;
  readonly clues: readonly string[];
  readonly stated: JsonObject;
  /** The whole spec was shown, so only what a server requires is added. */
  readonly complete: boolean;
}

const SOURCE_KINDS = ['GitRepository', 'OCIRepository', 'Bucket', 'HelmRepository', 'ExternalArtifact'];

/** A Flux object's spec: what was stated, then what its messages name, then stand-ins for what is still missing. */
export function guessSpec(known: Known): JsonObject {
  const { kind } = parseKey(known.key);
  const spec = {
    ...(kind === 'ImagePolicy' ? {} : { interval: /duration "(\w{1,20})"/.exec(known.clues.join())?.[1] ?? '5m' }),
    ...REQUIRED[kind]?.(known),
    ...known.stated,
  };
  return known.complete ? spec : { ...referencesNamed(known, kind), ...withType(kind, spec) };
}

const REQUIRED: Readonly<Record<string, (known: Known) => JsonObject>> = {
  GitRepository: (known) => ({ url: urlOf(known, 'https://git.example.com') }),
  OCIRepository: (known) => ({ url: urlOf(known, 'oci://registry.example.com') }),
  HelmRepository: (known) => {
    const url = urlOf(known, 'https://charts.example.com');
    return { url: addressIn(known.clues)?.chart ? url.slice(0, url.lastIndexOf('/')) : url };
  },
  Bucket: ({ key }) => ({ endpoint: 'storage.example.com', bucketName: parseKey(key).name }),
  ImageRepository: (known) => ({ image: urlOf(known, 'registry.example.com').replace(/^\w+:\/\//, '') }),
  ImagePolicy: (known) => ({
    imageRepositoryRef: { name: parseKey(named(known, ['ImageRepository'])[0] ?? known.key).name },
    policy: { semver: { range: '>=0.0.0' } },
  }),
  HelmChart: (known) => chartOf(known, known.key),
  HelmRelease: (known) => (known.stated.chartRef || known.stated.chart ? {} : releaseOf(known)),
  Kustomization: (known) => ({
    ...(known.complete ? {} : { path: `./${parseKey(known.key).name}` }),
    prune: true,
    sourceRef: known.stated.sourceRef ?? referenceTo(sourceOf(known)),
  }),
};

const named = ({ clues, key }: Known, kinds: readonly string[]): ObjectKey[] =>
  objectsNamedIn(clues, parseKey(key).namespace).filter((other) => kinds.includes(parseKey(other).kind));

const urlOf = ({ clues, key }: Known, host: string): string => addressIn(clues)?.url ?? `${host}/${parseKey(key).name}`;

function referenceTo(key: ObjectKey): JsonObject {
  const { kind, namespace, name } = parseKey(key);
  return { kind, name, namespace };
}

function withType(kind: string, spec: JsonObject): JsonObject {
  return kind === 'HelmRepository' && String(spec.url).startsWith('oci://') ? { ...spec, type: 'oci' } : spec;
}

function referencesNamed(known: Known, kind: string): JsonObject {
  const [account] = named(known, ['ServiceAccount']);
  const data = named(known, ['Secret', 'ConfigMap']).filter(
    (key) => !known.clues.join().includes(`${parseKey(key).kind}/`),
  );
  const dependsOn = dependenciesNamedIn(known.clues);
  if (kind === 'Kustomization' || kind === 'HelmRelease') {
    const from = data.map((key) => ({ kind: parseKey(key).kind, name: parseKey(key).name }));
    const inputs = kind === 'HelmRelease' ? { valuesFrom: from } : { postBuild: { substituteFrom: from } };
    return {
      ...(account ? { serviceAccountName: parseKey(account).name } : {}),
      ...(dependsOn.length > 0 ? { dependsOn } : {}),
      ...(from.length > 0 ? inputs : {}),
      ...(kind === 'Kustomization' && /health check|timeout waiting/i.test(known.clues.join()) ? { wait: true } : {}),
    };
  }
  if (kind === 'HelmChart' || kind === 'ImagePolicy') return {};
  // Only credentials that were sent can have expired.
  const secret = data[0] ? parseKey(data[0]).name : /expired/.test(known.clues.join()) && `${UNNAMED}-credentials`;
  return secret ? { secretRef: { name: secret } } : {};
}

const dossiersByKind = new WeakMap<Picture, Map<string, Dossier[]>>();

function ofKind(picture: Picture, kind: string): Dossier[] {
  const byKind = dossiersByKind.get(picture) ?? new Map<string, Dossier[]>();
  const all = (): Dossier[] =>
    [...picture.dossiers.values()].filter(({ key }) => key.startsWith(`${kind}.`) && isFluxKey(key));
  const found = byKind.get(kind) ?? all();
  dossiersByKind.set(picture, byKind.set(kind, found));
  return found;
}

/** One that waits for an artifact waits for the failing source of its own name, or for the only failing one. */
function sourceOf(known: Known): ObjectKey {
  const { namespace, name } = parseKey(known.key);
  const members = /dry-run|apply failed|health check/i.test(known.clues.join());
  const [stated] = members ? [] : named(known, SOURCE_KINDS);
  if (stated) return stated;
  // Only a dependency on the same source is asked for its revision.
  const [behind] = dependenciesNamedIn(
    known.clues.filter((clue) => /revision is not up to date|not updated yet/.test(clue)),
  );
  if (behind)
    return sourceOfDependency(known.picture, keyFor('Kustomization', behind.namespace ?? namespace, behind.name));
  const waits = /artifact not found|source is not ready/i.test(known.clues.join());
  const sources = waits ? SOURCE_KINDS.slice(0, 3).flatMap((kind) => ofKind(known.picture, kind)) : [];
  const failing = sources.filter((source) => readingsOf(source).at(-1)?.status === 'False').map(({ key }) => key);
  const likely = failing.length === 1 ? failing[0] : failing.find((key) => parseKey(key).name === name);
  return likely ?? keyFor('GitRepository', namespace, `${UNNAMED}-source-of-${name}`);
}

function sourceOfDependency(picture: Picture, key: ObjectKey): ObjectKey {
  const { namespace, name } = parseKey(key);
  const stated = valueAt(writtenOf(picture.dossiers.get(key))?.object, 'spec', 'sourceRef');
  return keyFor(
    textAt(stated, 'kind') ?? 'GitRepository',
    textAt(stated, 'namespace') ?? namespace,
    textAt(stated, 'name') ?? `${UNNAMED}-source-of-${name}`,
  );
}

function releaseOf(known: Known): JsonObject {
  const { namespace, name } = parseKey(known.key);
  const [source] = named(known, ['OCIRepository']);
  if (source) return { chartRef: referenceTo(source) };
  const listed = ofKind(known.picture, 'HelmChart').find(({ key }) => key.endsWith(`/${namespace}-${name}`));
  const chart = named(known, ['HelmChart'])[0] ?? listed?.key ?? keyFor('HelmChart', namespace, `${namespace}-${name}`);
  const dossier = known.picture.dossiers.get(chart);
  const shown = (writtenOf(dossier) ?? dossier?.sightings.findLast(({ object }) => textAt(object, 'spec', 'chart')))
    ?.object.spec;
  const history = known.picture.facts.revisions.find(({ release }) => release === name);
  const guessed = chartOf({ ...known, clues: [...known.clues, ...cluesOf(dossier)] }, chart, history?.chart ?? name);
  const reference = valueAt(shown, 'sourceRef') ?? guessed.sourceRef;
  const sourceRef = { ...(isJsonObject(reference) ? reference : {}), namespace: parseKey(chart).namespace };
  const version = textAt(shown, 'version') ?? history?.version;
  return {
    chart: { spec: { chart: textAt(shown, 'chart') ?? guessed.chart, ...(version ? { version } : {}), sourceRef } },
  };
}

function chartOf(known: Known, key: ObjectKey, fallback: string = parseKey(key).name): JsonObject {
  const { namespace } = parseKey(key);
  const address = addressIn(known.clues);
  const serving = ofKind(known.picture, 'HelmRepository').find((repository) =>
    repository.sightings.some(({ object, namespace: own }) => {
      const url = addressIn([textAt(object, 'spec', 'url') ?? ''])?.url;
      return own === namespace && url !== undefined && address?.url.startsWith(url);
    }),
  );
  const source = named({ ...known, key }, SOURCE_KINDS)[0] ?? serving?.key;
  const chart = address?.chart ?? /'([\w.-]{1,100})' chart/.exec(known.clues.join())?.[1] ?? fallback;
  const { kind, name } = source ? parseKey(source) : { kind: 'HelmRepository', name: `${UNNAMED}-source-of-${chart}` };
  return { chart, sourceRef: { kind, name } };
}
