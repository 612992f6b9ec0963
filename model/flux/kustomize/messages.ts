import { defineMessages } from '../common/messages.js';

const STANDARD = 'kustomizationStandardConditions';
const ARTIFACT = 'ArtifactFailed';
const BUILD = 'BuildFailed';
const FAILED = 'ReconciliationFailed';

export const say = defineMessages('kustomize-controller v0.14.1, v0.29.0 and v1.9.4 kustomization_controller.go', {
  sourceNotFound: { [STANDARD]: '{groupKind} "{name}" not found', otherwise: "Source '{source}' not found" },
  sourceNotFoundLog: "Source '{source}' not found",
  noArtifact: {
    retriesMissingArtifactSoon: 'Source artifact not found, retrying in {delay}',
    otherwise: 'Source is not ready, artifact not found',
  },
  artifactLost: { retriesLostArtifactSoon: 'Source is not ready, artifact not found, retrying in {delay}' },
  dependencyNotFound: {
    [STANDARD]: "dependency '{namespace}/{name}' not found: {error}",
    otherwise: "unable to get '{namespace}/{name}' dependency: {error}",
  },
  dependencyBehind: {
    [STANDARD]: "dependency '{namespace}/{name}' revision is not up to date",
    otherwise: "dependency '{namespace}/{name}' is not updated yet",
  },
  awaitingDependencies: 'Dependencies do not meet ready condition, retrying in {delay}',
  downloadFailed: [ARTIFACT, '{error}'],
  pathNotFound: 'kustomization path not found: stat {folder}: no such file or directory',
  pathIsFile: 'open {folder}/kustomization.yaml: not a directory',
  buildFailed: 'kustomize build failed: {error}',
  folderEmpty: { emptyListFailsBuild: [BUILD, 'kustomize build failed: kustomization.yaml is empty'] },
  postBuildFailed: {
    buildErrorsNameKind: [BUILD, "post build failed for '{gvk}/{name}': {error}"],
    strictSubstitutionGate: [BUILD, "post build failed for '{name}': {error}"],
    otherwise: [BUILD, "var substitution failed for '{name}': {error}"],
  },
  variablesUnreadable: "substitute from '{kind}/{name}' error: {error}",
  substitutionFailed: { strictSubstitutionGate: 'envsubst error: {error}', otherwise: 'YAMLToJSON: {error}' },
  accountNotFound: { impersonatesByToken: [FAILED, 'ServiceAccount "{name}" not found'] },
  kubeConfigUnreadable: [FAILED, "unable to read KubeConfig secret '{namespace}/{name}' error: {error}"],
  kubeConfigMissing: [
    FAILED,
    "KubeConfig secret '{namespace}/{name}' does not contain a '{key}' key with a kubeconfig",
  ],
  keyUnreadable: { waitsForJobs: [BUILD, '{error}'], otherwise: [BUILD, 'decryption secret error: {error}'] },
  decryptionFailed: {
    buildErrorsNameKind: [BUILD, "decryption failed for '{gvk}/{name}': {error}"],
    otherwise: [BUILD, "decryption failed for '{name}': {error}"],
  },
  noDataKey:
    "failed to decrypt and format '{namespace}/{name}' {kind} data: cannot get sops data key: Failed to get the data key required to decrypt the SOPS file.",
  identityGateOff: [
    'FeatureGateDisabled',
    'to use spec.decryption.serviceAccountName for decryption authentication please enable the ObjectLevelWorkloadIdentity feature gate in the controller',
  ],
  stillEncrypted: [
    FAILED,
    '{object} is SOPS encrypted, configuring decryption is required for this secret to be reconciled',
  ],
  kubectlFailed: { appliesWithKubectl: 'apply failed: {errors}' },
  serverSideApplied: 'server-side apply completed: {changes}',
  pruned: 'garbage collection completed: {changes}',
  healthCheckFailed: {
    typedDryRunErrors: ['HealthCheckFailed', 'health check failed after {elapsed}: {error}'],
    [STANDARD]: ['HealthCheckFailed', 'Health check failed after {elapsed}: {error}'],
    otherwise: ['HealthCheckFailed', 'Health check failed after {elapsed}, {error}'],
  },
  healthCheckRunning: {
    [STANDARD]: ['Progressing', 'Running health checks for revision {revision} with a timeout of {timeout}', 'Healthy'],
    otherwise: ['Progressing', 'running health checks with a timeout of {timeout}', 'Healthy'],
  },
  healthCheckPassed: {
    [STANDARD]: ['Succeeded', 'Health check passed in 0s', 'Healthy'],
    otherwise: ['ReconciliationSucceeded', 'ReconciliationSucceeded', 'Healthy'],
  },
  unhealthy: {
    [STANDARD]: ['HealthCheckFailed', '{error}', 'Healthy'],
    otherwise: ['HealthCheckFailed', 'HealthCheckFailed', 'Healthy'],
  },
  healthCheckCancelled: {
    anyRequeueCancelsHealthCheck: ['HealthCheckCanceled', 'New reconciliation triggered by {kind}/{namespace}/{name}'],
  },
  inProgress: {
    [STANDARD]: ['Progressing', 'Reconciliation in progress'],
    otherwise: ['Progressing', 'reconciliation in progress'],
  },
  activity: { [STANDARD]: ['Progressing', '{activity} for revision {revision} with a timeout of {timeout}'] },
  applied: ['ReconciliationSucceeded', 'Applied revision: {revision}'],
  finished: 'Reconciliation finished in 0s, next run in {delay}',
  failed: 'Reconciliation failed after 0s, next try in {delay}',
  cannotPrune: { finalizerNeedsAccount: 'Unable to prune for finalizer' },
  noClient: {
    finalizerNeedsAccount: 'failed to build kube client for Kustomization: ServiceAccount "{name}" not found',
  },
  orphaned: 'unable to prune objects: {objects}',
  pruningSkipped: 'skiping pruning, failed to find account to impersonate',
});

export const ssa = defineMessages('fluxcd/pkg ssa/v0.8.0 and ssa/v0.76.1 ssa/manager_*.go and ssa/errors', {
  dryRunFailed: {
    unlabelledDryRunErrors: '{object} dry-run failed: {error}',
    otherwise: '{object} dry-run failed, error: {error}',
  },
  dryRunRefused: {
    typedDryRunErrors: '{object} dry-run failed ({reason}): {error}',
    unlabelledDryRunErrors: '{object} dry-run failed, reason: {reason}: {error}',
    otherwise: '{object} dry-run failed, reason: {reason}, error: {error}',
  },
  noNamespace: {
    unlabelledDryRunErrors: '{object} namespace not specified: {error}',
    otherwise: '{object} namespace not specified, error: {error}',
  },
  notFound: { typedDryRunErrors: '{object} not found: {error}' },
  conversionFailed: [FAILED, '{object} validation error: {error}'],
  recreateFailed: '{object} immutable field detected, failed to delete object: {error}',
  migrationFailed: { migrateApiVersionGate: '{object} failed to migrate API version: {error}' },
  cleanupFailed: '{object} metadata.managedFields cleanup failed: {error}',
  applyFailed: '{object} apply failed: {error}',
  queryFailed: '{object} query failed: {error}',
  deleteFailed: '{object} delete failed: {error}',
  waitCancelled: { cancelHealthCheckGate: 'context canceled' },
  namespaceNotSet: 'resource {groupKind} {name} is namespace scoped, but namespace is not set',
  kindUnknown: 'no matches for kind "{kind}" in group "{group}"',
  pruneFailed: 'delete failed, errors: {errors}',
});
