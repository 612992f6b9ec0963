import { defineMessages } from '../common/messages.js';

export { secret, verification } from './secret-messages.js';

const sc = (file: string): string => `source-controller v0.20.1 and v1.9.1 ${file}`;
const AUTH = 'AuthenticationFailed';
const LAYER = 'OCIArtifactLayerOperationFailed';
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
  building: { sourceRewrite: ['Progressing', 'building artifact: {why}'] },
  newRevision: ['NewRevision', "new upstream revision '{revision}'"],
  upToDate: "artifact up-to-date with remote revision: '{revision}'",
  collected: { sourceRewrite: 'garbage collected {count} artifacts' },
  removed: 'garbage collected artifacts for deleted resource',
  stalled: { sourceRewrite: 'reconciliation stalled' },
});

export const git = defineMessages(sc('gitrepository_controller.go'), {
  urlInvalid: ['URLInvalid', "failed to parse url '{url}': {error}"],
  proxyUnusable: [AUTH, 'failed to configure proxy options: {error}'],
  secretUnusable: [AUTH, 'failed to configure authentication options: {error}'],
  githubAppIncomplete: [
    'InvalidProviderConfiguration',
    'secretRef with github app data must be specified when provider is set to github',
  ],
  githubAppWithoutProvider: {
    githubAppNeedsProvider: [
      'InvalidProviderConfiguration',
      "secretRef '{namespace}/{name}' has github app data but provider is not set to github",
    ],
  },
  githubAppWithoutSecret: [
    'InvalidProviderConfiguration',
    'secretRef with github app data must be specified when provider is set to github',
  ],
  // Flux 2.1 and 2.5 each rearranged this code, along with that of the behaviour named.
  secretUnreadable: {
    sharedSecretReaders: [
      AUTH,
      "failed to get secret '{namespace}/{name}': failed to get secret '{namespace}/{name}': {error}",
    ],
    githubAppNeedsProvider: [AUTH, "failed to get secret '{namespace}/{name}': {error}"],
    helmClientOptions: [
      AUTH,
      "failed to configure authentication options: failed to get secret '{namespace}/{name}': {error}",
    ],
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
  listFailed: "unable to list remote for '{url}': {error}",
  refNotFound: `unable to clone '{url}': couldn't find remote ref "{ref}"`,
  nameUnresolved: "unable to resolve ref '{ref}' to a specific commit",
  commitNotFound: "unable to resolve commit object for '{hash}': object not found",
  noCommits: 'remote repository is empty',
  nothingToClone: "unable to clone: remote repository is empty: git repository: '{url}'",
  rangeInvalid: 'semver parse error: {error}',
  includesDiffer: 'included artifacts differ from last observed includes',
  repositoryEmpty: ['EmptyGitRepository', 'git repository is empty'],
  sparseFolderMissing: [
    'GitOperationFailed',
    "failed to sparse checkout directories : sparse checkout dir '{folder}' does not exist in repository: lstat /tmp/gitrepository/{folder}: no such file or directory",
  ],
  includeNotCopied: [
    'CopyFailure',
    "failed to copy '{name}' include from {from} to {to}: {error}",
    'StorageOperationFailed',
  ],
  includeLost: 'open /data/{path}: no such file or directory',
  includePathMissing: 'cannot stat {from}: stat {from}: no such file or directory',
  includeTargetExists: 'link error: cannot rename {from} to {to}: rename {from} {to}: file exists',
  stored: {
    sourceRewrite: ['Succeeded', "stored artifact for revision '{revision}'"],
    otherwise: ['GitOperationSucceed', 'Fetched revision: {revision}'],
  },
  unchanged: {
    chartTagsConverted: "no changes since last reconciliation: observed revision '{revision}'",
    otherwise: "no changes since last reconcilation: observed revision '{revision}'",
  },
});

export const helmRepository = defineMessages(sc('helmrepository_controller.go'), {
  tlsSecretUnreadable: [AUTH, "failed to get TLS authentication secret '{namespace}/{name}': {error}"],
  tlsSecretUnusable: [AUTH, "failed to construct Helm client's TLS config: {error}"],
  secretUnusable: {
    sharedSecretReaders: [AUTH, 'failed to detect authentication methods: {error}'],
    helmClientOptions: [AUTH, 'failed to configure Helm client: {error}'],
    sourceRewrite: [AUTH, 'failed to configure Helm client with secret data: {error}'],
    otherwise: [AUTH, 'auth options error: {error}'],
  },
  loginUnusable: {
    chartSkipsLogin: [AUTH, 'failed to configure OCI registry authentication: {error}'],
    helmClientOptions: [AUTH, 'failed to configure login options: {error}'],
    otherwise: [AUTH, 'failed to configure Helm client with secret data: {error}'],
  },
  secretUnreadable: {
    'not sourceRewrite': [AUTH, 'auth secret error: {error}'],
    helmClientOptions: [AUTH, "failed to get authentication secret '{secret}': {error}"],
    otherwise: [AUTH, "failed to get secret '{secret}': {error}"],
  },
  urlInvalid: ['URLInvalid', 'invalid Helm repository URL: {error}'],
  indexNotInRegistry: { ociHelmRepositories: 'object required' },
  typeNotOci: "'oci' URL scheme cannot be used with 'default' HelmRepository type",
  schemeUnsupported: ['Failed', 'failed to construct Helm client: scheme "{scheme}" not supported'],
  indexUnavailable: {
    sourceRewrite: [
      'Failed',
      'failed to fetch Helm repository index: failed to cache index to temporary file: {error}',
    ],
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
  unknown: { sourceRewrite: ['Unknown', 'unknown build error: {error}'] },
  notVerifiable: ['ChartVerificationError', 'chart verification error: not implemented', 'BuildFailed'],
  nameInvalid:
    "invalid chart name '{chart}': a valid name must be lower case letters and numbers and MAY be separated with dashes (-), slashes (/) or periods (.)",
  pathAbsolute: 'local chart reference path is expected to be relative',
  registryUrlInvalid: {
    ociHelmRepositories: ['Failed', 'failed to construct Helm client: invalid OCI registry URL: {url}'],
  },
  loginFailed: { 'not chartSkipsLogin': [AUTH, 'failed to login to OCI registry: {error}'] },
  notInIndex: 'no chart name found',
  noMatchInIndex: "no '{chart}' chart with version matching '{version}' found",
  tagsUnavailable: {
    exactVersionSkipsTags: 'could not get tags for "{chart}": could not fetch tags for "{url}": {error}',
    otherwise: '{error}',
  },
  noTags: 'could not get tags for "{chart}": unable to locate any tags in provided repository: {url}',
  notPulled: {
    sharedSecretReaders: `failed to get '{url}': failed to perform "FetchReference" on source: {error}`,
    otherwise: "failed to get '{url}': {error}",
  },
  noMatchInRegistry: 'could not locate a version matching provided version string {version}',
  folderMissing: 'stat /tmp/helmchart/source/{folder}: no such file or directory',
  valuesFilesFailed: ['ValuesFilesError', 'values files merge error: {error}'],
  dependencyFailed: ['DependencyBuildError', 'dependency build error: {error}'],
  packageFailed: ['ChartPackageError', 'chart package error: {error}'],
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
  packaged: ['ChartPackageSucceeded', "packaged '{name}' chart with version '{version}'{merged}"],
  merged: ' and merged values files [{files}]',
});

export const oci = defineMessages('source-controller v1.9.1 ocirepository_controller.go', {
  secretUnreadable: [AUTH, 'failed to get credential: {error}'],
  secretMissing: { sharedSecretReaders: "failed to get secret '{path}': {error}", otherwise: '{error}' },
  proxyUnusable: [AUTH, 'failed to get proxy address: {error}'],
  tlsUnusable: [AUTH, "failed to generate transport for '{url}': {error}"],
  urlNotOci: "URL must be in format 'oci://<domain>/<org>/<repo>'",
  urlHasTag: "URL must not contain a tag; remove ':{tag}'",
  urlInvalid: ['URLInvalid', "URL validation failed for '{url}': {error}"],
  tagUnresolved: ['ReadOperationFailed', "failed to determine the artifact tag for '{url}': {error}"],
  rangeInvalid: "semver '{range}' parse error: {error}",
  tagNotFound: 'GET {url}: MANIFEST_UNKNOWN: manifest unknown',
  pullFailed: ['OCIArtifactPullFailed', 'failed to determine artifact digest: {error}'],
  newRevision: ['NewRevision', "new revision '{revision}' for '{reference}'"],
  digestNotPulled: ['OCIArtifactPullFailed', "failed to pull artifact from '{url}': {error}"],
  noLayers: [LAYER, 'no layers found in artifact'],
  layerNotFound: [LAYER, "failed to find layer with media type '{mediaType}' in artifact"],
  layerNotTarball: [
    LAYER,
    'failed to extract layer contents from artifact: requires gzip-compressed body: gzip: invalid header',
  ],
  stored: ['Succeeded', "stored artifact for digest '{revision}'"],
});

export const bucket = defineMessages('source-controller v0.21.2 and v1.9.1 bucket_controller.go', {
  secretUnreadable: {
    sourceRewrite: [AUTH, "failed to get secret '{namespace}/{name}': {error}"],
    otherwise: [AUTH, 'credentials secret error: {error}'],
  },
  proxyUnusable: [AUTH, 'failed to get proxy URL: {error}'],
  tlsUnusable: [AUTH, 'failed to get TLS config: {error}'],
  stsSecretUnreadable: [AUTH, "failed to get STS secret '{namespace}/{name}': {error}"],
  keysMissing: [AUTH, "invalid '{name}' secret data: required fields {keys}"],
  azureKeysMissing: [
    AUTH,
    "invalid '{name}' secret data: requires a 'clientId' or 'accountKey' field, a combination of 'tenantId', 'clientId' and 'clientSecret', or 'tenantId', 'clientId' and 'clientCertificate'",
  ],
  endpointInvalid: {
    sharedSecretReaders: [AUTH, 'Endpoint url cannot have fully qualified paths.'],
    otherwise: ['ClientError', 'Endpoint url cannot have fully qualified paths.'],
  },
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
  notTarball:
    'failed to extract archive (check whether file size exceeds max download size): requires gzip-compressed body: gzip: invalid header',
  digestDiffers: "failed to verify archive: computed digest '{found}' doesn't match provided '{digest}'",
});
