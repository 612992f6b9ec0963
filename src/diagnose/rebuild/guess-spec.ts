import { ALL_FLUX_KINDS } from '../../../model/flux/kinds.js';
import { type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import { asObject } from '../../../model/kubernetes/plain-data.js';
import { type JsonObject, valueAt } from '../../engine/json.js';
import { type ClusterEvidence, installs, keyFor, ofKind, readingsOf, writtenOf } from '../read/cluster-evidence.js';
import { UNNAMED } from '../read/facts.js';
import { stringAt } from '../read/values.js';
import { addressIn, dependenciesNamedIn, errorsOf, objectsNamedIn } from './errors.js';

export interface Known {
  readonly cluster: ClusterEvidence;
  readonly key: ObjectKey;
  readonly errors: readonly string[];
  readonly stated: JsonObject;
  /** The whole spec was shown, so only what a server requires is added. */
  readonly complete: boolean;
}

const SOURCE_KINDS = ALL_FLUX_KINDS.filter(({ isSource, kind }) => isSource && kind !== 'HelmChart').map(
  ({ kind }) => kind,
);
const FOLDER_SOURCES = ['GitRepository', 'OCIRepository', 'Bucket'] as const;

export const isChart = (key: ObjectKey): boolean => key.startsWith('HelmChart.');
export const servesCharts = (key: ObjectKey): boolean => /^(?:Helm|OCI)Repository\./.test(key);

/** A Flux object's spec: what was stated, then what its messages name, then stand-ins for what is still missing. */
export function guessSpec(known: Known): JsonObject {
  const { kind } = parseKey(known.key);
  const spec = {
    ...(kind === 'ImagePolicy' ? {} : { interval: /duration "(\w{1,20})"/.exec(known.errors.join())?.[1] ?? '5m' }),
    ...REQUIRED[kind]?.(known),
    ...known.stated,
  };
  return known.complete ? spec : { ...sshKey(known, spec), ...referencesNamed(known, kind), ...withType(kind, spec) };
}

const REQUIRED: Readonly<Record<string, (known: Known) => JsonObject>> = {
  GitRepository: (known) => ({ url: urlOf(known, 'https://git.example.com') }),
  OCIRepository: (known) => ({ url: urlOf(known, 'oci://registry.example.com') }),
  HelmRepository: (known) => {
    const url = urlOf(known, 'https://charts.example.com');
    return { url: addressIn(known.errors)?.chart ? url.slice(0, url.lastIndexOf('/')) : url };
  },
  Bucket: ({ key }) => ({ endpoint: 'storage.example.com', bucketName: parseKey(key).name }),
  ImageRepository: (known) => ({ image: urlOf(known, 'registry.example.com').replace(/^\w+:\/\//, '') }),
  ImagePolicy: (known) => ({
    imageRepositoryRef: { name: parseKey(named(known, ['ImageRepository'])[0] ?? known.key).name },
    policy: { semver: { range: '>=0.0.0' } },
  }),
  Receiver: (known) => ({
    type: 'generic',
    resources: [],
    secretRef: { name: /secret '[^/']+\/([^']+)'/.exec(known.errors.join())?.[1] ?? parseKey(known.key).name },
  }),
  HelmChart: (known) => chartOf(known, known.key),
  HelmRelease: (known) => (known.stated.chartRef || known.stated.chart ? {} : releaseOf(known)),
  Kustomization: (known) => ({
    ...(known.complete ? {} : { path: `./${parseKey(known.key).name}` }),
    prune: true,
    sourceRef: known.stated.sourceRef ?? referenceTo(sourceOf(known)),
  }),
};

const named = ({ errors, key }: Known, kinds: readonly string[]): ObjectKey[] =>
  objectsNamedIn(errors, parseKey(key).namespace).filter((other) => kinds.includes(parseKey(other).kind));

const urlOf = ({ errors, key }: Known, host: string): string =>
  addressIn(errors)?.url ?? `${host}/${parseKey(key).name}`;

function referenceTo(key: ObjectKey): JsonObject {
  const { kind, namespace, name } = parseKey(key);
  return { kind, name, namespace };
}

function withType(kind: string, spec: JsonObject): JsonObject {
  return kind === 'HelmRepository' && String(spec.url).startsWith('oci://') ? { ...spec, type: 'oci' } : spec;
}

/** Nothing gets as far as a host over SSH without a key. */
function sshKey({ errors }: Known, { url }: JsonObject): JsonObject {
  const hasKey = String(url).startsWith('ssh://') && !errors.join().includes("'identity' is required");
  return hasKey ? { secretRef: { name: `${UNNAMED}-credentials` } } : {};
}

function referencesNamed(known: Known, kind: string): JsonObject {
  const [account] = named(known, ['ServiceAccount']);
  const data = named(known, ['Secret', 'ConfigMap']).filter(
    (key) => !known.errors.join().includes(`${parseKey(key).kind}/`),
  );
  const dependsOn = dependenciesNamedIn(known.errors);
  if (installs(known.key)) {
    const from = data.map((key) => ({ kind: parseKey(key).kind, name: parseKey(key).name }));
    const inputs = kind === 'HelmRelease' ? { valuesFrom: from } : { postBuild: { substituteFrom: from } };
    return {
      ...(account ? { serviceAccountName: parseKey(account).name } : {}),
      ...(dependsOn.length > 0 ? { dependsOn } : {}),
      ...(from.length > 0 ? inputs : {}),
      ...(kind === 'Kustomization' && /health check|timeout waiting/i.test(known.errors.join()) ? { wait: true } : {}),
    };
  }
  if (kind === 'HelmChart' || kind === 'ImagePolicy') return {};
  // Only credentials that were sent can have expired.
  const secret = data[0] ? parseKey(data[0]).name : /expired/.test(known.errors.join()) && `${UNNAMED}-credentials`;
  return secret ? { secretRef: { name: secret } } : {};
}

/** If no message names the source, it is taken to be the only failing one, or the failing one of the same name. */
function sourceOf(known: Known): ObjectKey {
  const { namespace, name } = parseKey(known.key);
  const members = /dry-run|apply failed|health check/i.test(known.errors.join());
  const [stated] = members ? [] : named(known, SOURCE_KINDS);
  if (stated) return stated;
  // Only a dependency on the same source is asked for its revision.
  const [behind] = dependenciesNamedIn(
    known.errors.filter((error) => /revision is not up to date|not updated yet/.test(error)),
  );
  if (behind)
    return sourceOfDependency(known.cluster, keyFor('Kustomization', behind.namespace ?? namespace, behind.name));
  const waits = /artifact not found|source is not ready/i.test(known.errors.join());
  const sources = waits ? FOLDER_SOURCES.flatMap((kind) => ofKind(known.cluster, kind)) : [];
  const failing = sources.filter((source) => readingsOf(source).at(-1)?.status === 'False').map(({ key }) => key);
  const likely = failing.length === 1 ? failing[0] : failing.find((key) => parseKey(key).name === name);
  return likely ?? keyFor('GitRepository', namespace, `${UNNAMED}-source-of-${name}`);
}

function sourceOfDependency(cluster: ClusterEvidence, key: ObjectKey): ObjectKey {
  const { namespace, name } = parseKey(key);
  const stated = valueAt(writtenOf(cluster.objects.get(key))?.object, 'spec', 'sourceRef');
  return keyFor(
    stringAt(stated, 'kind') ?? 'GitRepository',
    stringAt(stated, 'namespace') ?? namespace,
    stringAt(stated, 'name') ?? `${UNNAMED}-source-of-${name}`,
  );
}

function releaseOf(known: Known): JsonObject {
  const { namespace, name } = parseKey(known.key);
  const [source] = named(known, ['OCIRepository']);
  if (source) return { chartRef: referenceTo(source) };
  const listed = ofKind(known.cluster, 'HelmChart').find(({ key }) => key.endsWith(`/${namespace}-${name}`));
  const chart = named(known, ['HelmChart'])[0] ?? listed?.key ?? keyFor('HelmChart', namespace, `${namespace}-${name}`);
  const evidence = known.cluster.objects.get(chart);
  const shown = (writtenOf(evidence) ?? evidence?.observed.findLast(({ object }) => stringAt(object, 'spec', 'chart')))
    ?.object.spec;
  const history = known.cluster.facts.revisions.find(({ release }) => release === name);
  const errors = [...known.errors, ...errorsOf(evidence)];
  const guessed = chartOf({ ...known, errors }, chart, history?.chart ?? name);
  const reference = valueAt(shown, 'sourceRef') ?? guessed.sourceRef;
  const sourceRef = { ...asObject(reference), namespace: parseKey(chart).namespace };
  const version = stringAt(shown, 'version') ?? history?.version;
  return {
    chart: { spec: { chart: stringAt(shown, 'chart') ?? guessed.chart, ...(version ? { version } : {}), sourceRef } },
  };
}

function chartOf(known: Known, key: ObjectKey, fallback: string = parseKey(key).name): JsonObject {
  const { namespace } = parseKey(key);
  const address = addressIn(known.errors);
  const serving = ofKind(known.cluster, 'HelmRepository').find((repository) =>
    repository.observed.some(({ object, namespace: own }) => {
      const url = addressIn([stringAt(object, 'spec', 'url') ?? ''])?.url;
      return own === namespace && url !== undefined && address?.url.startsWith(url);
    }),
  );
  const source = named({ ...known, key }, SOURCE_KINDS)[0] ?? serving?.key;
  const chart = address?.chart ?? /'([\w.-]{1,100})' chart/.exec(known.errors.join())?.[1] ?? fallback;
  const { kind, name } = source ? parseKey(source) : { kind: 'HelmRepository', name: `${UNNAMED}-source-of-${chart}` };
  return { chart, sourceRef: { kind, name } };
}
