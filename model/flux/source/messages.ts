import { defineMessages } from '../common/messages.js';

const sc = (file: string): string => `source-controller v0.20.1 and v1.9.1 ${file}`;
const AUTH = 'AuthenticationFailed';
const OLD_PULL = 'ChartPullFailed';

export const common = defineMessages(sc('*_controller.go and internal/reconcile'), {
  identityGateOff: {
    objectIdentityGate: [
      'FeatureGateDisabled',
      'to use spec.serviceAccountName for provider authentication please enable the ObjectLevelWorkloadIdentity feature gate in the controller',
    ],
  },
  noTagInRange: 'no match found for semver: {range}',
  inProgress: ['Progressing', 'reconciliation in progress'],
  newGeneration: ['Progressing', 'processing object: new generation {from} -> {to}'],
  noArtifact: { sourceRewrite: ['Progressing', 'building artifact'] },
  artifactLost: { sourceRewrite: ['Progressing', 'building artifact: disappeared from storage'] },
  upToDate: "artifact up-to-date with remote revision: '{revision}'",
  collected: { sourceRewrite: 'garbage collected {count} artifacts' },
  removed: 'garbage collected artifacts for deleted resource',
  stalled: { sourceRewrite: 'reconciliation stalled' },
});

export const git = defineMessages(sc('gitrepository_controller.go'), {
  urlInvalid: ['URLInvalid', "failed to parse url '{url}': {error}"],
  otherSecretUnreadable: [AUTH, 'failed to configure authentication options: {error}'],
  githubAppWithoutSecret: [
    'InvalidProviderConfiguration',
    'secretRef with github app data must be specified when provider is set to github',
  ],
  secretUnreadable: {
    sourceRewrite: [AUTH, "failed to get secret '{namespace}/{name}': {error}"],
    otherwise: [AUTH, 'auth secret error: {error}'],
  },
  includeNotFound: {
    sourceRewrite: ['NotFound', "could not get resource for include '{name}': {error}", 'IncludeUnavailable'],
    otherwise: ['DependencyNotReady', "unable to get '{namespace}/{name}' dependency: {error}"],
  },
  includeHasNoArtifact: {
    sourceRewrite: ['NoArtifact', "no artifact available for include '{name}'", 'IncludeUnavailable'],
    otherwise: ['DependencyNotReady', "dependency '{namespace}/{name}' is not ready"],
  },
  checkoutFailed: {
    sourceRewrite: ['GitOperationFailed', 'failed to checkout and determine revision: {error}'],
    otherwise: ['GitOperationFailed', '{error}'],
  },
  cloneFailed: "unable to clone '{url}': {error}",
  tagNotFound: `unable to clone '{url}': couldn't find remote ref "refs/tags/{tag}"`,
  rangeInvalid: 'semver parse error: improper constraint: {range}',
  repositoryEmpty: ['EmptyGitRepository', 'git repository is empty'],
  sparseFolderMissing: [
    'GitOperationFailed',
    "failed to sparse checkout directories : sparse checkout dir '{folder}' does not exist in repository",
  ],
  includeNotCopied: [
    'CopyFailure',
    "failed to copy '{name}' include from {from} to {to}: stat {path}: no such file or directory",
    'StorageOperationFailed',
  ],
  stored: {
    sourceRewrite: ['Succeeded', "stored artifact for revision '{revision}'"],
    otherwise: ['GitOperationSucceed', 'Fetched revision: {revision}'],
  },
  unchanged: "no changes since last reconcilation: observed revision '{revision}'",
});

export const helmRepository = defineMessages(sc('helmrepository_controller.go'), {
  tlsSecretUnreadable: [AUTH, 'failed to get TLS authentication secret: {error}'],
  secretUnreadable: {
    'not sourceRewrite': [AUTH, 'auth secret error: {error}'],
    helmClientOptions: [AUTH, "failed to get authentication secret '{secret}': {error}"],
    otherwise: [AUTH, "failed to get secret '{secret}': {error}"],
  },
  urlInvalid: ['URLInvalid', 'invalid Helm repository URL: {error}'],
  indexUnavailable: {
    sourceRewrite: ['Failed', 'failed to fetch Helm repository index: {error}'],
    otherwise: ['IndexationFailed', 'failed to download repository index: {error}'],
  },
  stored: {
    sourceRewrite: ['Succeeded', "stored artifact: revision '{revision}'"],
    otherwise: ['IndexationSucceed', 'Fetched revision: {revision}'],
  },
});

export const ociHelmRepository = defineMessages('source-controller v1.0.1 helmrepository_controller_oci.go', {
  schemeUnsupported: ['URLInvalid', "URL scheme '{scheme}' in '{url}' is not supported"],
  loginFailed: [AUTH, "failed to login to registry '{url}': {error}"],
  ready: ['Succeeded', 'Helm repository is ready'],
});

export const chart = defineMessages(sc('helmchart_controller.go and internal/helm/chart'), {
  sourceKindUnsupported: [
    'SourceUnavailable',
    "failed to get source: unsupported source kind '{kind}', must be one of: [{kinds}]",
  ],
  sourceUnreadable: {
    sourceRewrite: ['SourceUnavailable', 'failed to get source: {error}'],
    otherwise: [OLD_PULL, 'failed to retrieve source: {error}'],
  },
  sourceHasNoArtifact: {
    sourceRewrite: ['NoSourceArtifact', "no artifact available for {kind} source '{name}'"],
    otherwise: [OLD_PULL, "no artifact found for source `{name}` kind '{kind}'"],
  },
  indexLost: {
    'not sourceRewrite': [
      OLD_PULL,
      'chart pull error: could not load repository index for remote chart reference: stat /data/{path}: no such file or directory',
    ],
  },
  archiveLost: { 'not sourceRewrite': [OLD_PULL, 'artifact open error: stat /data/{path}: no such file or directory'] },
  verifySecretUnreadable: ['VerificationError', 'failed to verify the signature: {error}'],
  registryUrlInvalid: {
    ociHelmRepositories: ['Failed', 'failed to construct Helm client: invalid OCI registry URL: {url}'],
  },
  loginFailed: { 'not chartSkipsLogin': [AUTH, 'failed to login to OCI registry: {error}'] },
  notInIndex: 'no chart name found',
  noMatchInIndex: "no '{chart}' chart with version matching '{version}' found",
  rangeInvalid: 'improper constraint: {version}',
  noTags: 'unable to locate any tags in provided repository: {chart}',
  noMatchInRegistry: 'could not locate a version matching provided version string {version}',
  folderMissing: 'stat {folder}: no such file or directory',
  noVersion: 'failed to get chart version for remote reference: {error}',
  referenceInvalid: {
    sourceRewrite: ['InvalidChartReference', 'invalid chart reference: {error}'],
    otherwise: [OLD_PULL, 'chart pull error: {error}'],
  },
  tagListFailed: {
    'not sourceRewrite': [OLD_PULL, 'chart pull error: {error}'],
    failedTagListStalls: ['InvalidChartReference', 'invalid chart reference: {error}'],
    otherwise: ['ChartPullError', 'chart pull error: {error}'],
  },
  downloadFailed: {
    sourceRewrite: ['ChartPullError', 'chart pull error: failed to download chart for remote reference: {error}'],
    otherwise: [OLD_PULL, 'chart pull error: failed to download chart for remote reference: {error}'],
  },
  unauthorized: { chartSkipsLogin: [AUTH, 'failed to authenticate with the Helm repository: {error}'] },
  nameNotObserved: { sourceRewrite: ['NewChart', '{built}', 'ArtifactOutdated'] },
  pulled: ['ChartPullSucceeded', "pulled '{name}' chart with version '{version}'"],
  packaged: ['ChartPackageSucceeded', "packaged '{name}' chart with version '{version}'"],
});

export const oci = defineMessages('source-controller v1.9.1 ocirepository_controller.go', {
  secretUnreadable: [AUTH, 'failed to get credential: {error}'],
  urlInvalid: ['URLInvalid', "URL validation failed for '{url}': {error}"],
  tagUnresolved: ['ReadOperationFailed', "failed to determine the artifact tag for '{url}': {error}"],
  rangeInvalid: "semver '{range}' parse error: improper constraint: {range}",
  tagNotFound: 'GET {url}: MANIFEST_UNKNOWN: manifest unknown',
  pullFailed: ['OCIArtifactPullFailed', 'failed to determine artifact digest: {error}'],
  stored: ['Succeeded', "stored artifact for digest '{revision}'"],
});

export const bucket = defineMessages('source-controller v0.21.2 and v1.9.1 bucket_controller.go', {
  secretUnreadable: {
    sourceRewrite: [AUTH, "failed to get secret '{namespace}/{name}': {error}"],
    otherwise: [AUTH, 'credentials secret error: {error}'],
  },
  tlsSecretUnreadable: [AUTH, 'failed to get TLS config: {error}'],
  listFailed: ['BucketOperationFailed', "failed to confirm existence of '{bucket}' bucket: {error}"],
  stored: {
    sourceRewrite: ['Succeeded', "stored artifact: revision '{revision}'"],
    otherwise: ['BucketOperationSucceed', 'Fetched revision: {revision}'],
  },
});

export const generator = defineMessages('source-watcher v2.2.1 internal/controller', {
  sourceUnavailable: ['SourceFetchFailed', 'get sources failed: {error}'],
  sourceNotReady: "source '{kind}/{namespace}/{name}' is not ready",
  copyFailed: 'failed to apply copy operations: {error}',
  driftUnknown: ['SourceFetchFailed', 'drift detection failed: {error}'],
  downloadFailed: ['SourceFetchFailed', 'fetch sources failed: {error}'],
  buildFailed: ['BuildFailed', '{name} build failed: {error}'],
  publishFailed: ['ReconciliationFailed', '{name} reconcile failed: {error}'],
  generated: ['Succeeded', 'reconciliation succeeded, generated {count} artifact(s)'],
});

export const download = defineMessages('fluxcd/pkg http/fetch/archive_fetcher.go, as of kustomize-controller v1.9.4', {
  serverDown: 'GET {url} giving up after 10 attempt(s): dial tcp: connect: connection refused',
  notFound: 'failed to download artifact from {url}, status: 404 Not Found',
  digestDiffers: "failed to verify archive: computed digest '{found}' doesn't match provided '{digest}'",
});
