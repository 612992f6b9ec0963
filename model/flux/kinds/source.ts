import { valueAt } from '../../../src/engine/json.js';
import { type KubeObject, objectKey } from '../../kubernetes/object.js';
import { asList, asObject, isEmpty } from '../../kubernetes/plain-data.js';
import { OLDEST } from '../releases.js';
import { defineFluxKind } from './define.js';
import { refer, SOURCE_GROUP, selection, textAt } from './references.js';
import { connection } from './schema.js';

const source = {
  group: SOURCE_GROUP,
  controller: 'source-controller',
  isSource: true,
} as const;
const url = ({ spec }: KubeObject): string | undefined => textAt(spec, 'url');
const SIGNED = 'signatures are taken to be valid';
const MERGED = 'the files are taken to exist and to merge';

export const GitRepository = defineFluxKind('GitRepository', {
  ...source,
  plural: 'gitrepositories',
  shortNames: ['gitrepo'],
  cliNoun: 'source git',
  versions: { v1beta1: OLDEST, v1beta2: '0.28.0', v1: '2.0.0-rc.1' },
  unmodelled: {
    ...connection.unmodelled,
    verify: SIGNED,
    recurseSubmodules: 'submodules are taken to clone, and to add no files',
    'ref.commit': "it is taken to be the remote's first commit",
  },
  references: (object) =>
    asList(object.spec?.include).flatMap((include) =>
      refer('include', object, valueAt(include, 'repository'), `GitRepository.${SOURCE_GROUP}`),
    ),
  selections: (object) => [
    selection('tag range', object, 'ref.semver'),
    selection('tag', object, 'ref.tag'),
    selection('branch', object, 'ref.branch', isEmpty(asObject(object.spec?.ref)) ? 'master' : undefined),
  ],
  address: url,
  wording: /failed to checkout|unable to clone|artifact for revision|Fetched revision/,
});

export const HelmRepository = defineFluxKind('HelmRepository', {
  ...source,
  plural: 'helmrepositories',
  shortNames: ['helmrepo'],
  cliNoun: 'source helm',
  versions: { v1beta1: OLDEST, v1beta2: '0.28.0', v1: '2.3.0' },
  unmodelled: {
    certSecretRef: connection.unmodelled.certSecretRef,
    passCredentials: "charts are taken to be on the index's host",
  },
  address: url,
  wording: /Helm repository|fetched index/,
});

export const HelmChart = defineFluxKind('HelmChart', {
  ...source,
  plural: 'helmcharts',
  shortNames: ['hc'],
  cliNoun: 'source chart',
  versions: HelmRepository.versions,
  unmodelled: { verify: SIGNED, valuesFiles: MERGED, valuesFile: MERGED },
  // A chart's source is always in its own namespace.
  references: (object) => refer('source', object, { ...asObject(object.spec?.sourceRef), namespace: undefined }),
  selections: (object) => [selection('chart', object, 'chart'), selection('version', object, 'version')],
  wording: /chart pull error|chart with version|invalid chart reference/,
});

export const Bucket = defineFluxKind('Bucket', {
  ...source,
  plural: 'buckets',
  shortNames: [],
  cliNoun: 'source bucket',
  versions: { v1beta1: OLDEST, v1beta2: '0.28.0', v1: '2.4.0' },
  unmodelled: {
    ...connection.unmodelled,
    sts: 'the token service is taken to work',
    region: 'it is taken to be right',
  },
  address: ({ spec }) => `${textAt(spec, 'endpoint')}/${textAt(spec, 'bucketName')}`,
});

export const OCIRepository = defineFluxKind('OCIRepository', {
  ...source,
  plural: 'ocirepositories',
  shortNames: ['ocirepo'],
  cliNoun: 'source oci',
  versions: { v1beta2: '0.32.0', v1: '2.6.0' },
  unmodelled: {
    ...connection.unmodelled,
    verify: SIGNED,
    'ref.digest': 'it is taken to be what was pushed first',
  },
  selections: (object) => [
    selection('tag range', object, 'ref.semver'),
    selection('tag', object, 'ref.tag', isEmpty(asObject(object.spec?.ref)) ? 'latest' : undefined),
  ],
  address: url,
  wording: /artifact digest|artifact for digest/,
});

export const ExternalArtifact = defineFluxKind('ExternalArtifact', {
  group: SOURCE_GROUP,
  isSource: true,
  controller: 'source-watcher',
  plural: 'externalartifacts',
  shortNames: ['ea'],
  versions: { v1: '2.7.0' },
  // Its sourceRef names whatever made it, which can be in any API group.
  references: (object) => {
    const maker = object.spec?.sourceRef;
    const group = textAt(maker, 'apiVersion')?.split('/')[0] ?? SOURCE_GROUP;
    return refer('source', object, maker, `${textAt(maker, 'kind')}.${group}`);
  },
});

export const ArtifactGenerator = defineFluxKind('ArtifactGenerator', {
  group: 'source.extensions.fluxcd.io',
  controller: 'source-watcher',
  plural: 'artifactgenerators',
  shortNames: ['ag'],
  versions: { v1beta1: '2.7.0' },
  unmodelled: {
    pathPattern: 'each artifact is generated once, under its name as written',
    'artifacts.copy.strategy': 'a later copy replaces a file of the same name',
  },
  references: (object) => refer('source', object, object.spec?.sources),
  creates: {
    kind: ExternalArtifact.kind,
    keys: ({ metadata, spec }) =>
      asList(spec?.artifacts).map((artifact) =>
        objectKey(ExternalArtifact.groupKind, metadata.namespace, textAt(artifact, 'name') ?? ''),
      ),
  },
});
