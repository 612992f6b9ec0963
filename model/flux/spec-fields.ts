import type { Kind } from './kinds.js';

const SOURCE = 'interval suspend timeout secretRef provider';
const CONNECTION = 'certSecretRef proxySecretRef serviceAccountName insecure';
const INSTALLER =
  'interval suspend timeout commonMetadata dependsOn healthCheckExprs kubeConfig serviceAccountName targetNamespace';

/** The fields at the top of each spec. Source: the CRDs of Flux 2.8.8, and the fields of older ones that resemble them. */
export const SPEC_FIELDS: Readonly<Record<Kind, string>> = {
  GitRepository: `${SOURCE} proxySecretRef serviceAccountName url ref ignore include recurseSubmodules sparseCheckout verify`,
  HelmRepository: `${SOURCE} url type accessFrom certSecretRef insecure passCredentials`,
  HelmChart:
    'interval suspend chart version sourceRef reconcileStrategy valuesFile valuesFiles ignoreMissingValuesFiles verify',
  Bucket: `${SOURCE} ${CONNECTION} bucketName endpoint ignore prefix region sts`,
  OCIRepository: `${SOURCE} ${CONNECTION} url ref ignore layerSelector verify`,
  ExternalArtifact: 'sourceRef',
  ArtifactGenerator: 'artifacts sources',
  Kustomization: `${INSTALLER} components decryption deletionPolicy force healthChecks ignoreMissingComponents images namePrefix nameSuffix patches path postBuild prune retryInterval sourceRef wait`,
  HelmRelease: `${INSTALLER} chart chartRef driftDetection install maxHistory persistentClient postRenderers releaseName rollback storageNamespace test uninstall upgrade values valuesFrom waitStrategy`,
  ImageRepository: `${SOURCE} ${CONNECTION} image accessFrom exclusionList`,
  ImagePolicy: 'interval suspend digestReflectionPolicy filterTags imageRepositoryRef policy',
};
