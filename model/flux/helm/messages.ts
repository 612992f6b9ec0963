import { defineMessages } from '../common/messages.js';

const ATOMIC = 'helmAtomicRelease';
const HELM_4 = 'helm4Defaults';
const OBJECT = '{namespace}/{name} {group}/{version}, Kind={kind}';
const ARTIFACT = 'ArtifactFailed';
const PROGRESSING = 'Progressing';
const VALUES = "could not resolve {optional}{kind} chart values reference '{namespace}/{name}' with key '{key}':";

/** What a release needs before Helm runs, in the words from before and after the rewrite. */
export const say = defineMessages(
  'helm-controller v0.36.2 and v1.6.3 helmrelease_controller*.go and internal/chartutil',
  {
    chartDiverged: { 'not helmAtomicRelease': 'chart diverged from template' },
    chartNotApplied: { [ATOMIC]: 'failed to run server-side apply: {error}' },
    chartNotDeleted: "failed to delete HelmChart '{path}': {error}",
    dependencyUnreadable: "unable to get '{namespace}/{name}' dependency: {error}",
    dependenciesUnready: ['DependencyNotReady', '{error}'],
    awaitingDependencies: {
      [ATOMIC]: 'dependencies do not meet ready condition ({error}): retrying in {delay}',
      otherwise: 'dependencies do not meet ready condition ({error}), retrying in {delay}',
    },
    dependenciesReady: {
      [ATOMIC]: 'all dependencies are ready',
      otherwise: 'all dependencies are ready, proceeding with release',
    },
    valuesNotFound: {
      [ATOMIC]: `${VALUES} {resource} "{name}" not found`,
      otherwise: "could not find {kind} '{namespace}/{name}'",
    },
    valuesKeyMissing: {
      [ATOMIC]: `${VALUES} key not found`,
      otherwise: "missing key '{key}' in {kind} '{namespace}/{name}'",
    },
    valuesNotYaml: {
      [ATOMIC]: `${VALUES} {error}`,
      otherwise: "unable to read values from key '{key}' in {kind} '{namespace}/{name}': {error}",
    },
    valuesNotSet: {
      [ATOMIC]: `${VALUES} {error}`,
      otherwise:
        "unable to merge value from key '{key}' in {kind} '{namespace}/{name}' into target path '{path}': {error}",
    },
    yamlBroken: 'error converting YAML to JSON: {error}',
    yamlNotMap: {
      [HELM_4]:
        'error unmarshaling JSON: while decoding JSON: json: cannot unmarshal {type} into Go value of type common.Values',
      otherwise:
        'error unmarshaling JSON: while decoding JSON: json: cannot unmarshal {type} into Go value of type chartutil.Values',
    },
    valuesFailed: { [ATOMIC]: ['ValuesError', '{error}'], otherwise: ['InitFailed', '{error}'] },
    chartNotLoaded: {
      [ATOMIC]: [ARTIFACT, 'Could not load chart: {error}'],
      otherwise: [ARTIFACT, 'failed to download artifact, error: {error}'],
    },
    artifactLost: {
      'not helmAtomicRelease': [ARTIFACT, "artifact '{url}' download failed (status code: 404 Not Found)"],
      helmChartRef: [ARTIFACT, 'Source not ready: artifact not found. Retrying in {delay}'],
      otherwise: [ARTIFACT, 'Chart not ready: artifact not found. Retrying in {delay}'],
    },
    sourceUnreadable: {
      'not helmAtomicRelease': [ARTIFACT, 'chart reconciliation failed: {error}'],
      helmChartRef: [ARTIFACT, 'could not get Source object: {error}'],
      otherwise: [ARTIFACT, 'could not get HelmChart object: {error}'],
    },
    sourceNotReady: "{kind} '{namespace}/{name}' is not ready",
    sourceUnobserved: { [ATOMIC]: 'latest generation of object has not been reconciled' },
    sourceHasNoArtifact: { [ATOMIC]: 'does not have an artifact' },
    awaitingSource: {
      'not helmAtomicRelease': [ARTIFACT, '{problem}'],
      helmChartRef: ['SourceNotReady', '{problem}'],
      otherwise: ['HelmChartNotReady', '{problem}'],
    },
    kubeConfigUnreadable: {
      [ATOMIC]: "could not get KubeConfig secret '{namespace}/{name}': {error}",
      otherwise: "could not find KubeConfig secret '{namespace}/{name}': {error}",
    },
    kubeConfigKeyMissing: "KubeConfig secret '{namespace}/{name}' does not contain a '{keys}' key with data",
    accountNotFound: `could not impersonate ServiceAccount '{name}': ServiceAccount "{name}" not found`,
    noClient: { [ATOMIC]: ['RESTClientError', '{error}'], otherwise: ['InitFailed', '{error}'] },
    uninstalled: 'uninstalled Helm release for deleted resource',
  },
);

export const legacy = defineMessages(
  'helm-controller v0.21.0 and v0.36.2 helmrelease_controller.go',
  {
    inProgress: [PROGRESSING, 'Reconciliation in progress'],
    ready: ['ReconciliationSucceeded', 'Release reconciliation succeeded'],
    storageUnreadable: ['GetLastReleaseFailed', 'failed to get last release revision'],
    storageUnreadableAfterwards: ['GetLastReleaseFailed', 'failed to get last release revision after remediation'],
    diffFailed: ['DiffFailed', 'failed to diff release against cluster resources: {error}'],
    drifted: 'diff in cluster resources compared to release:\n\n{changes}',
    succeeded: ['{Verb}Succeeded', 'Helm {verb} succeeded'],
    failed: ['{Verb}Failed', 'Helm {verb} failed: {error}'],
    outOfRetries: '{verb} retries exhausted',
    remediationFailed: 'previous release attempt remediation failed',
    nothingToRemediate: 'skipping remediation, no new release revision created',
    suspended: 'skipping Helm uninstall for suspended resource',
    uninstallSkipped: 'skipping Helm uninstall',
  },
  `not ${ATOMIC}`,
);

export const atomic = defineMessages(
  'helm-controller v0.37.0 and v1.6.3 internal/reconcile and internal/controller',
  {
    noChart: 'terminal error: invalid Chart reference',
    crossNamespace: [
      'AccessDenied',
      'cross-namespace references are not allowed: cannot access {kind} {namespace}/{name}',
    ],
    chartNotMutated: ['ChartMutateError', '{error}'],
    tagUnparsed: 'failed parsing artifact revision {tag}',
    tagDiffers: 'artifact revision {tag} does not match chart version {version}',
    beginning: [PROGRESSING, 'Fulfilling prerequisites'],
    inProgress: [PROGRESSING, 'reconciliation in progress'],
    targetChanged: 'release target configuration changed ({what}): running uninstall for current release',
    notInStorage: 'release not installed: no release in storage for object',
    uninstalledInStorage: 'release not installed: found uninstalled release in storage',
    locked: "release locked: release with status '{status}'",
    notObserved: 'release not managed by controller: release not observed to be made for object',
    foundInStorage: 'release not managed by controller: found existing release in storage',
    inFailedState: 'release is in a failed state',
    chartChanged: 'release out-of-sync with desired state: release chart changed',
    valuesChanged: 'release out-of-sync with desired state: release config values changed',
    postRenderersChanged: 'release out-of-sync with desired state: postrenderers digest has changed',
    commonMetadataChanged: 'release out-of-sync with desired state: common metadata digest has changed',
    untested: 'release has not been tested',
    testInFailedPhase: 'release is in a failed state: release has test in failed phase',
    drifted: 'detected changes in cluster state',
    driftDetected: [
      'DriftDetected',
      'Cluster state of release {release} has drifted from the desired state:\n{changes}',
    ],
    driftRemoved: '{object} removed',
    driftExcluded: '{object} excluded',
    driftChanged: '{object} changed ({add} additions, {replace} changes, {remove} removals)',
    noDrift: ['NoDriftDetected', 'No drift detected against the cluster state'],
    correctingDrift: [PROGRESSING, 'correcting cluster drift'],
    interrupted: ['HealthCheckCanceled', 'New reconciliation triggered by {kind}/{namespace}/{name}'],
    awaitingTests: ['AwaitingTests', 'Helm release {release} with chart {chart} is awaiting tests'],
    tested: ['TestSucceeded', 'Helm test succeeded for release {release} with chart {chart}: {hooks}'],
    noTestHooks: 'no test hooks',
    testHooksPassed: '{count} test {noun} completed successfully',
    noClientToUninstall: ['UninstallFailed', 'failed to build REST client getter to uninstall release: {error}'],
    inSync: 'release in-sync with desired state',
    statusUnknown: "unable to determine state for release with status '{status}'",
    storageUnreadable: 'failed to retrieve last release from storage: {error}',
    diffFailed: 'unable to determine cluster state: {error}',
    stateUnknown: ['StateError', 'Could not determine release state: {error}'],
    stateUnknownError: 'cannot determine release state: {error}',
    running: [PROGRESSING, "Running '{step}' action with timeout of {timeout}"],
    runningLog: "running '{step}' action with timeout of {timeout}",
    retrying: ['ProgressingWithRetry', 'retrying after {delay}'],
    succeeded: ['{Verb}Succeeded', 'Helm {verb} succeeded for release {release} with chart {chart}'],
    failed: ['{Verb}Failed', 'Helm {verb} failed for release {release} with chart {chart}: {error}'],
    rolledBack: ['RollbackSucceeded', 'Helm rollback to previous release {release} with chart {chart} succeeded'],
    rollbackFailed: [
      'RollbackFailed',
      'Helm rollback to previous release {release} with chart {chart} failed: {error}',
    ],
    removed: ['UninstallSucceeded', 'Helm uninstall remediation for release {release} with chart {chart} succeeded'],
    removalFailed: [
      'UninstallFailed',
      'Helm uninstall remediation for release {release} with chart {chart} failed: {error}',
    ],
    unlocked: ['PendingRelease', 'Unlocked Helm release {release} with chart {chart} in {status} state'],
    releaseNotFound: ['UninstallSucceeded', 'Release {release} was not found, assuming it is uninstalled'],
    alreadyUninstalled: ['UninstallSucceeded', 'Release {release} was already uninstalled'],
    otherUninstalled: 'release mismatch: uninstalled release {other} != current release {release}',
    outOfRetries: ['RetriesExceeded', 'Failed to {verb} after {count} attempt(s)'],
    outOfRetriesError: 'terminal error: exceeded maximum retries',
    cannotRelease: 'terminal error: exceeded maximum retries: cannot {verb} release',
    cannotRemediate: 'terminal error: exceeded maximum retries: cannot remediate failed release',
    noRollbackTarget: [
      'MissingRollbackTarget',
      'Failed to perform remediation: missing target release for rollback: cannot remediate failed release',
    ],
    noRollbackTargetError: 'terminal error: missing target release for rollback: cannot remediate failed release',
    uninstallSkipped: 'skipping Helm release uninstallation',
    neverReleased: 'skipping Helm release uninstallation: no storage namespace configured',
  },
  ATOMIC,
);

export const library = defineMessages('helm/helm v3.12.3, v3.16.1 and v4.2.2 pkg/action, pkg/kube and pkg/storage', {
  nameRefused: { [HELM_4]: 'release name check failed: {error}', otherwise: '{error}' },
  nameInvalid:
    'release name "{name}": invalid release name, must match regex {pattern} and the length must not be longer than {length}',
  nameInUse: {
    [HELM_4]: 'cannot reuse a name that is still in use',
    otherwise: 'cannot re-use a name that is still in use',
  },
  locked: 'another operation (install/upgrade/rollback) is in progress',
  nothingDeployed: '"{name}" has no deployed releases',
  releaseNotFound: 'release: not found',
  postRenderFailed: 'error while running post render on {group}: {error}',
  manifestsInvalid: 'unable to build kubernetes objects from release manifest: {error}',
  revisionInvalid: 'unable to build kubernetes objects from {which} release manifest: {error}',
  hookInvalid: 'unable to build kubernetes object for deleting hook {path}: {error}',
  labelUndecodable:
    'unable to decode "": json: cannot unmarshal {type} into Go struct field ObjectMeta.metadata.labels of type string',
  kindUnknown: `resource mapping not found for name: "{name}" namespace: "{namespace}" from "": no matches for kind "{kind}" in version "{apiVersion}"\nensure CRDs are installed first`,
  cannotContinue: {
    [HELM_4]: 'unable to continue with {verb}: {error}',
    [ATOMIC]: 'Unable to continue with {verb}: {error}',
    otherwise: 'rendered manifests contain a resource that already exists. Unable to continue with {verb}: {error}',
  },
  ownerUnreadable: 'could not get information about the resource {kind} "{name}" in namespace "{namespace}": {error}',
  objectUnreadable: 'could not get information about the resource: {error}',
  notOwned:
    '{kind} "{name}" in namespace "{namespace}" exists and cannot be imported into the current release: invalid ownership metadata; {errors}',
  ownerKeyMissing: '{noun} validation error: missing key "{key}": must be set to "{expected}"',
  ownerKeyDiffers: '{noun} validation error: key "{key}" must equal "{expected}": current value is "{actual}"',
  definitionsFailed: 'failed to apply CustomResourceDefinitions: {error}',
  errorList: { [`not ${HELM_4}`]: '{count} occurred:\n\t* {errors}\n\n' },
  createFailed: 'failed to create resource: {error}',
  notInRevision: { [`not ${HELM_4}`]: 'no {kind} with the name "{name}" found' },
  patch: 'cannot patch "{name}" with kind {kind}: {error}',
  replace: 'failed to replace object: {error}',
  apply: {
    helmNamesFailedObject: `server-side apply failed for object ${OBJECT}: {error}`,
    otherwise: '{error}',
  },
  applyConflict: `conflict occurred while applying object ${OBJECT}: {error}`,
  pruneFailed: {
    helmNamesFailedObject: 'failed to delete resource namespace={namespace}, name={name}, kind={kind}: {error}',
    [HELM_4]: 'failed to delete resource {name}: {error}',
  },
  cleanupFailed:
    'an error occurred while cleaning up resources. original {verb} error: {error}: unable to cleanup resources: {errors}',
  forceConflicts: 'invalid operation: cannot use force conflicts and force replace together',
  timedOut: { helmWaitHasDeadline: 'context deadline exceeded', otherwise: 'timed out waiting for the condition' },
  cancelled: 'context canceled',
  awaitedIsGone: '{resource} "{name}" not found',
  awaitedJobFailed: 'job is failed: {namespace}/{name}',
  rollbackWaitFailed: 'release {name} failed: {error}',
  hookNotCreated: 'warning: Hook {event} {path} failed: {error}',
  hookTimedOut: 'timed out waiting for the condition',
  hookJobFailed: 'job {name} failed: BackoffLimitExceeded',
  hookPodFailed: 'pod {name} failed',
  installHookFailed: 'failed {event}: {error}',
  upgradeHookFailed: '{event} hooks failed: {error}',
  queryFailed: 'query: failed to query with labels: {error}',
  storeFailed: '{verb}: failed to {verb}: {error}',
  purgeFailed: 'uninstall: Failed to purge the release: {error}',
  notLoaded: 'uninstall: Release not loaded: {name}: {error}',
  alreadyDeleted: 'the release named "{name}" is already deleted',
  deleteFailed: 'failed to delete release: {name}',
  uninstallIncomplete: 'uninstallation completed with {count} error(s): {errors}',
});

export const strvals = defineMessages('helm/helm v4.2.2 pkg/strvals/parser.go', {
  noValue: 'key {key} has no value',
  endsWithComma: 'key {key} has no value (cannot end with ,)',
  emptyMap: 'key map {key} has no value',
  tooDeep: 'value name nested level is greater than maximum supported nested level of {limit}',
  wrongType: 'unable to parse key: interface conversion: {any} is {actual}, not {expected}',
  listUnclosed: "list must terminate with '}'",
  indexUnclosed: 'error parsing index: EOF',
  notAnIndex: 'error parsing index: strconv.Atoi: parsing {text}: invalid syntax',
  negativeIndex: 'negative {index} index not allowed',
  indexTooLarge: 'index of {index} is greater than maximum supported index of {limit}',
  afterIndex: 'unexpected data at end of array index: {text}',
});

export const ssa = defineMessages('fluxcd/pkg ssa/v0.76.1 errors/errors.go and manager_wait.go', {
  notFound: '{object} not found: {error}',
  noNamespace: '{object} namespace not specified: {error}',
  dryRunFailed: '{object} dry-run failed{reason}: {error}',
  notTerminated: '{object} termination timeout: context deadline exceeded',
});
