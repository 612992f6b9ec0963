import type { InRelease } from '../common/messages.js';
import type { BehaviourTable } from '../common/process-settings.js';
import type { ReconcileContext } from '../common/reconcile.js';
import {
  looseVersions,
  priorityQueue,
  quotedConstraint,
  retryDelayFlags,
  secretsFromInformer,
  sharedSecretReaders,
  tagBeforeSemver,
} from '../common/shared-behaviours.js';

const sc = (version: string, file: string): string => `source-controller ${version} ${file}`;

export const BEHAVIOURS = {
  finalizerByUpdate: {
    until: '0.26.0',
    source: sc('v0.20.1', 'controllers/gitrepository_controller.go'),
    about: 'The finalizer is added by a PUT of the whole object.',
  },
  sourceRewrite: {
    from: '0.28.0',
    source: sc('v0.22.1', 'internal/reconcile/summarize/summary.go'),
    about:
      'Ready summarises other conditions, some errors stall, and adding the finalizer takes a reconcile of its own.',
  },
  retryDelayFlags: retryDelayFlags('0.29.0', sc('v0.23.0', 'main.go')),
  priorityQueue,
  cachesSecrets: secretsFromInformer('0.39.0', sc('v0.34.0', 'main.go')),
  suspensionBlocksDeletion: {
    from: '0.28.0',
    until: '0.36.0',
    source: sc('v0.30.0', 'controllers/gitrepository_controller.go'),
    about: 'A suspended source is skipped before its deletion is looked at, so its finalizer stays.',
  },
  lockFilesCounted: {
    from: '0.29.0',
    until: '0.38.0',
    source: sc('v0.25.10', 'controllers/storage.go'),
    about: 'The lock file beside an artifact is collected, and logged, as if it were one.',
  },
  revisionNamesAlgorithm: {
    from: '0.40.0',
    source: sc('v0.35.0', 'api/v1beta2/artifact_types.go'),
    about: 'Revisions read main@sha1:<hex>, where they read main/<hex>.',
  },
  missingIncludeStalls: {
    from: '0.28.0',
    until: '0.28.3',
    source: sc('v0.22.1', 'controllers/gitrepository_controller.go'),
    about: 'A GitRepository stalls if one that it includes has no artifact yet, and nothing wakes it.',
  },
  missingIncludeWaits: {
    from: '0.31.0',
    source: sc('v0.25.0', 'controllers/gitrepository_controller.go'),
    about: 'A missing include is looked for again after --requeue-dependency, without backoff.',
  },
  ignoreChangeMissed: {
    from: '0.28.0',
    until: '0.31.0',
    source: sc('v0.22.1', 'controllers/gitrepository_controller.go'),
    about: 'A change to spec.ignore or to the paths of an include has no effect until the next commit.',
  },
  missingSparseFolderStalls: {
    from: '2.6.0',
    until: '2.7.0',
    source: sc('v1.6.0', 'internal/controller/gitrepository_controller.go'),
    about: 'A GitRepository stalls if a sparseCheckout folder is missing, and so misses the commit that adds it.',
  },
  cachedChartKeepsFailure: {
    from: '0.24.0',
    until: '0.28.0',
    source: sc('v0.19.0', 'controllers/helmchart_controller.go'),
    about: 'A HelmChart whose version is already in storage keeps its status, even if that is an old failure.',
  },
  ociHelmRepositories: {
    from: '0.31.0',
    source: sc('v0.25.3', 'controllers/helmrepository_controller_oci.go'),
    about: 'A HelmRepository can be of type oci.',
  },
  staticOciHelmRepositories: {
    from: '2.2.0',
    source: sc('v1.2.0', 'internal/controller/helmrepository_controller.go'),
    about: 'A HelmRepository of type oci is not reconciled, and has no status and no finalizer.',
  },
  sharedRegistryAuthCache: {
    from: '0.31.0',
    until: '0.31.3',
    source: 'helm v3.9.0 pkg/registry/client.go',
    about: 'Chart tags are listed with a credential that the process caches by host, and renews only on a 401.',
  },
  exactVersionSkipsTags: {
    from: '0.31.5',
    source: sc('v0.25.11', 'internal/helm/repository/oci_chart_repository.go'),
    about: 'The tags of an OCI chart are not listed if its version is exact.',
  },
  failedTagListStalls: {
    from: '0.32.0',
    until: '0.38.0',
    source: sc('v0.26.1', 'internal/helm/chart/builder_remote.go'),
    about:
      "Any failure to find an OCI chart's version, even a passing one, stalls the HelmChart, and nothing wakes it.",
  },
  helmCloudLogin: {
    from: '0.33.0',
    source: sc('v0.28.0', 'controllers/helmchart_controller.go'),
    about: "With spec.provider and no Secret, an OCI HelmRepository logs in with the pod's cloud identity.",
  },
  helmClientOptions: {
    from: '2.1.0',
    source: sc('v1.1.0', 'internal/helm/getter/client_opts.go'),
    about: "HelmRepository and HelmChart share the code that reads the repository's Secret, and its wording.",
  },
  chartSkipsLogin: {
    from: '2.8.0',
    source: sc('v1.8.0', 'internal/controller/helmchart_controller.go'),
    about: 'A HelmChart no longer logs in first, so a bad credential shows only when a request needs it.',
  },
  objectIdentityGate: {
    from: '2.6.0',
    source: sc('v1.6.0', 'internal/controller/ocirepository_controller.go'),
    about: 'A cloud provider with a serviceAccountName stalls unless the gate ObjectLevelWorkloadIdentity is on.',
  },
  tagBeforeSemver,
  githubAppNeedsProvider: {
    from: '2.5.0',
    source: sc('v1.5.0', 'internal/controller/gitrepository_controller.go'),
    about: 'A GitRepository fails if its Secret is for a GitHub App and its provider is not github.',
  },
  sharedSecretReaders,
  looseVersions,
  quotedConstraint: quotedConstraint('2.8.8'),
  chartTagsConverted: {
    from: '2.9.0',
    source: sc('v1.9.0', 'internal/controller/ocirepository_controller.go'),
    about: "An OCIRepository that selects Helm's layer reads the _ in a tag as +, so that a range can match it.",
  },
} as const satisfies BehaviourTable;

export type SourceBehaviour = keyof typeof BEHAVIOURS;
export type SourceSettings = ReconcileContext<SourceBehaviour>['settings'];

/** The one way in which the stages of a source ask what their release does. */
export function has(holder: InRelease, name: SourceBehaviour): boolean {
  return name in holder.settings.behaviours;
}
