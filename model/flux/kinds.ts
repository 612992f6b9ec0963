import type { GroupKind } from '../kubernetes/object.js';
import type { ControllerName } from './releases.js';

export interface FluxKind {
  readonly group: string;
  /** The one version in which the model stores the kind, whatever the release or the manifest says. */
  readonly version: string;
  readonly plural: string;
  readonly shortNames: readonly string[];
  /** Who writes its status. */
  readonly controller: ControllerName;
  /** The first modelled Flux release that has it. */
  readonly since: string;
}

const OLDEST = '0.17.2';
const source = { group: 'source.toolkit.fluxcd.io', version: 'v1', controller: 'source-controller' } as const;
const image = { group: 'image.toolkit.fluxcd.io', version: 'v1', controller: 'image-reflector-controller' } as const;

// Source: config/crd/bases of each controller.
export const FLUX_KINDS = {
  GitRepository: { ...source, plural: 'gitrepositories', shortNames: ['gitrepo'], since: OLDEST },
  HelmRepository: { ...source, plural: 'helmrepositories', shortNames: ['helmrepo'], since: OLDEST },
  HelmChart: { ...source, plural: 'helmcharts', shortNames: ['hc'], since: OLDEST },
  Bucket: { ...source, plural: 'buckets', shortNames: [], since: OLDEST },
  OCIRepository: { ...source, plural: 'ocirepositories', shortNames: ['ocirepo'], since: '0.32.0' },
  ExternalArtifact: {
    ...source,
    plural: 'externalartifacts',
    shortNames: ['ea'],
    controller: 'source-watcher',
    since: '2.7.0',
  },
  ArtifactGenerator: {
    group: 'source.extensions.fluxcd.io',
    version: 'v1beta1',
    plural: 'artifactgenerators',
    shortNames: ['ag'],
    controller: 'source-watcher',
    since: '2.7.0',
  },
  Kustomization: {
    group: 'kustomize.toolkit.fluxcd.io',
    version: 'v1',
    plural: 'kustomizations',
    shortNames: ['ks'],
    controller: 'kustomize-controller',
    since: OLDEST,
  },
  HelmRelease: {
    group: 'helm.toolkit.fluxcd.io',
    version: 'v2',
    plural: 'helmreleases',
    shortNames: ['hr'],
    controller: 'helm-controller',
    since: OLDEST,
  },
  ImageRepository: { ...image, plural: 'imagerepositories', shortNames: ['imgrepo', 'imagerepo'], since: OLDEST },
  ImagePolicy: { ...image, plural: 'imagepolicies', shortNames: ['imgpol', 'imagepol'], since: OLDEST },
} as const satisfies Readonly<Record<string, FluxKind>>;

export type Kind = keyof typeof FLUX_KINDS;

export function isFluxKind(kind: string): kind is Kind {
  return Object.hasOwn(FLUX_KINDS, kind);
}

export function fluxGroupKind(kind: Kind): GroupKind {
  return `${kind}.${FLUX_KINDS[kind].group}`;
}

export function fluxApiVersion(kind: Kind): string {
  return `${FLUX_KINDS[kind].group}/${FLUX_KINDS[kind].version}`;
}
