import type { Json, JsonObject } from '../../src/engine/json.js';
import type { KubeObject } from '../kubernetes/object.js';
import { FLUX_KINDS, type Kind } from './kinds.js';
import { compareVersions, type Release } from './releases.js';

// These are not Flux's CRDs. They declare only what decides defaults and field ownership, and keep every other
// field, so that a manifest of any API version is taken on any release.

type Fields = Readonly<Record<string, JsonObject>>;
/** The fields, in releases from `from` up to but not including `until`. */
type During = (from: string, fields: Fields, until?: string) => Fields;

const text: JsonObject = { type: 'string' };
const textOr = (value: Json): JsonObject => ({ type: 'string', default: value });

function struct(properties: Fields, required: readonly string[] = []): JsonObject {
  const schema = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true, properties };
  return required.length > 0 ? { ...schema, required } : schema;
}

const localRef = struct({ name: text }, ['name']);
const sourceRef = struct({ apiVersion: text, kind: text, name: text, namespace: text }, ['name']);
const credentials: Fields = { secretRef: localRef, certSecretRef: localRef, proxySecretRef: localRef };
const kubeConfig = struct({ secretRef: localRef, configMapRef: localRef });
const cosign = struct({ provider: textOr('cosign'), secretRef: localRef });

const fetchTimeout = (during: During): Fields => ({
  timeout: textOr('20s'),
  ...during('0.26.2', { timeout: textOr('60s') }),
});

const chart = (strategySince: Fields): Fields => ({
  chart: text,
  version: textOr('*'),
  sourceRef,
  verify: cosign,
  ...strategySince,
});
const strategy: Fields = { reconcileStrategy: textOr('ChartVersion') };

// Source for the defaults and their releases: the history of config/crd/bases in each controller.
const SPECS: Readonly<Record<Kind, (during: During) => Fields>> = {
  GitRepository: (during) => ({
    ...credentials,
    ...fetchTimeout(during),
    ...during('0', { gitImplementation: textOr('go-git') }, '2.0.0-rc.1'),
    url: text,
    ref: struct({ branch: text, tag: text, semver: text, commit: text, name: text }),
    verify: struct({ mode: text, secretRef: localRef }),
  }),
  HelmRepository: (during) => ({
    ...credentials,
    ...during('0', { timeout: textOr('60s') }, '2.2.0'),
    ...during('0.33.0', { provider: textOr('generic') }),
    url: text,
  }),
  HelmChart: (during) => chart(during('0.19.1', strategy)),
  Bucket: (during) => ({ ...credentials, ...fetchTimeout(during), provider: textOr('generic') }),
  OCIRepository: () => ({
    ...credentials,
    url: text,
    timeout: textOr('60s'),
    provider: textOr('generic'),
    ref: struct({ tag: text, semver: text, digest: text }),
    verify: cosign,
  }),
  ExternalArtifact: () => ({ sourceRef }),
  ArtifactGenerator: () => ({}),
  Kustomization: () => ({
    sourceRef,
    kubeConfig,
    force: { type: 'boolean', default: false },
    decryption: struct({ provider: text, secretRef: localRef }),
  }),
  HelmRelease: (during) => ({
    chart: struct({ spec: struct(chart(during('0.18.0', strategy))) }),
    chartRef: sourceRef,
    kubeConfig,
    uninstall: struct(during('2.0.0', { deletionPropagation: textOr('background') })),
  }),
  ImageRepository: (during) => ({
    ...credentials,
    image: text,
    ...during('0.40.0', {
      provider: textOr('generic'),
      exclusionList: { type: 'array', items: text, default: ['^.*\\.sig$'] },
    }),
  }),
  ImagePolicy: (during) => ({
    imageRepositoryRef: sourceRef,
    policy: struct({
      semver: struct({ range: text }),
      alphabetical: struct({ order: textOr('asc') }),
      numerical: struct({ order: textOr('asc') }),
    }),
    ...during('2.6.0', { digestReflectionPolicy: textOr('Never') }),
  }),
};

/** The release from which a new object has `status.observedGeneration: -1`. */
const UNOBSERVED_SINCE: Readonly<Record<string, string>> = {
  'source-controller': '0.24.1',
  'kustomize-controller': '0',
  'helm-controller': '0',
  'image-reflector-controller': '0.24.0',
};

/** Before it a server stores `interval: 1d`, which no controller can decode. */
const DURATIONS_CHECKED_SINCE = '0.35.0';
const DURATION_PATTERN = '^([0-9]+(\\.[0-9]+)?(ms|s|m|h))+$';

const readyColumn = (name: string, field: string): JsonObject => ({
  name,
  type: 'string',
  jsonPath: `.status.conditions[?(@.type=="Ready")].${field}`,
});
const COLUMNS = [
  { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' },
  readyColumn('Ready', 'status'),
  readyColumn('Status', 'message'),
];

function definition(kind: Kind, flux: string): KubeObject {
  const { group, version, plural, shortNames, controller } = FLUX_KINDS[kind];
  const reached = (release: string | undefined): boolean =>
    release !== undefined && compareVersions(flux, release) >= 0;
  const during: During = (from, fields, until) => (reached(from) && !reached(until) ? fields : {});
  const fields = SPECS[kind](during);
  const pattern = reached(DURATIONS_CHECKED_SINCE) ? DURATION_PATTERN : undefined;
  const durations = ['interval', 'retryInterval', 'timeout'].map((name) => [
    name,
    { ...text, ...fields[name], pattern },
  ]);
  const status = struct({ observedGeneration: { type: 'integer' } });
  const properties = {
    apiVersion: text,
    kind: text,
    metadata: { type: 'object' },
    spec: struct({ ...fields, ...Object.fromEntries(durations), suspend: { type: 'boolean' } }),
    status: reached(UNOBSERVED_SINCE[controller]) ? { ...status, default: { observedGeneration: -1 } } : status,
  };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind, listKind: `${kind}List`, plural, singular: kind.toLowerCase(), shortNames },
      versions: [
        {
          name: version,
          served: true,
          storage: true,
          subresources: { status: {} },
          additionalPrinterColumns: COLUMNS,
          schema: { openAPIV3Schema: { type: 'object', properties } },
        },
      ],
    },
  };
}

const byRelease = new Map<string, readonly KubeObject[]>();
const byContent = new Map<string, KubeObject>();

/** Equal definitions are one object, across releases too, so that what is compiled from them can be cached. */
function shared(crd: KubeObject): KubeObject {
  const content = JSON.stringify(crd);
  if (!byContent.has(content)) byContent.set(content, crd);
  return byContent.get(content) ?? crd;
}

/** The CustomResourceDefinitions that a release installs. */
export function fluxCrds({ flux }: Pick<Release, 'flux'>): readonly KubeObject[] {
  const crds =
    byRelease.get(flux) ??
    (Object.keys(FLUX_KINDS) as Kind[])
      .filter((kind) => compareVersions(flux, FLUX_KINDS[kind].since) >= 0)
      .map((kind) => shared(definition(kind, flux)));
  byRelease.set(flux, crds);
  return crds;
}
