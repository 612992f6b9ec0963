import type { BehaviourTable } from '../common/process-settings.js';
import { priorityQueue, retryDelayFlags } from '../common/shared-behaviours.js';

/** What differs between releases of kustomize-controller. `from` and `until` are Flux versions; `until` is exclusive. */
export const BEHAVIOURS = {
  appliesWithKubectl: {
    until: '0.18.0',
    source: 'kustomize-controller v0.14.1 controllers/kustomization_controller.go',
    about: 'Manifests go through a client-side kubectl apply, with no dry run and no stages.',
  },
  finalizerNeedsAccount: {
    until: '0.18.0',
    source: 'kustomize-controller v0.14.1 controllers/kustomization_controller.go',
    about: 'A deleted Kustomization whose service account is gone keeps its finalizer and retries for ever.',
  },
  reconcileDisabledKey: {
    from: '0.22.0',
    source: 'kustomize-controller v0.17.0 controllers/kustomization_controller.go',
    about: 'An object marked `reconcile: disabled` is neither applied nor pruned.',
  },
  forceOnAnyInvalid: {
    from: '0.24.1',
    source: 'fluxcd/pkg ssa/v0.6.0 ssa/utils.go',
    about: '`force` recreates an object after any Invalid or Conflict answer, not only for an immutable field.',
  },
  dependencyAtSameRevision: {
    from: '0.25.0',
    source: 'kustomize-controller v0.19.0 controllers/kustomization_controller.go',
    about: 'A dependency with the same source must have applied the revision in hand.',
  },
  sourceNamespaceComparedAsWritten: {
    until: '2.0.0',
    source: 'kustomize-controller v0.19.0 controllers/kustomization_controller.go',
    about: 'Sources of one name in two namespaces count as one source when neither reference names its namespace.',
  },
  metadataRemovalIsNoDrift: {
    until: '0.26.0',
    source: 'fluxcd/pkg ssa/v0.8.0 ssa/manager_diff.go',
    about: 'The removal of a label or an annotation alone is not seen as drift, so it is not applied.',
  },
  impersonatesByToken: {
    until: '0.26.0',
    source: 'kustomize-controller v0.19.0 controllers/kustomization_impersonation.go',
    about: "The controller acts with the service account's own token, so the account must exist.",
  },
  finalizerByUpdate: {
    until: '0.26.0',
    source: 'kustomize-controller v0.19.0 controllers/kustomization_controller.go',
    about: 'The finalizer is added by an update of the whole typed object.',
  },
  tenancyFlags: {
    from: '0.26.0',
    source: 'kustomize-controller v0.20.0 main.go',
    about: '`--default-service-account` and `--no-cross-namespace-refs` exist.',
  },
  cleanupRenamesManagers: {
    from: '0.26.0',
    until: '0.26.2',
    source: 'fluxcd/pkg ssa/v0.12.0 ssa/patch.go',
    about:
      "kubectl's managedFields entries are renamed to the controller's, and of two such entries only one survives.",
  },
  cleanupMergesManagers: {
    from: '0.26.2',
    source: 'fluxcd/pkg ssa/v0.13.0 ssa/patch.go',
    about:
      "kubectl's managedFields entries are merged into the controller's, so the next apply removes what Git lacks.",
  },
  optionalSubstituteFrom: {
    from: '0.27.0',
    source: 'kustomize-controller v0.21.0 controllers/kustomization_varsub.go',
    about: 'A missing `substituteFrom` object is tolerated when it is marked optional.',
  },
  convertsWorkloads: {
    from: '0.18.1',
    until: '2.2.0',
    source: 'fluxcd/pkg ssa/v0.32.1 ssa/utils.go',
    about:
      'Services, Pods, workloads of `apps` and autoscalers go through their Go types, and a misfit fails the apply.',
  },
  convertsAllBuiltinKinds: {
    from: '2.2.0',
    source: 'fluxcd/pkg ssa/v0.35.0 ssa/normalize.go',
    about: 'Every built-in kind goes through its Go type, which drops unknown fields. A misfit is sent as it is.',
  },
  rolesAreNotConverted: {
    from: '2.2.3',
    source: 'fluxcd/pkg ssa/v0.36.0 ssa/normalize/normalize.go',
    about: 'Roles and ClusterRoles are sent as they are written.',
  },
  convertsStringData: {
    from: '0.27.1',
    source: 'fluxcd/pkg ssa/v0.14.1 ssa/utils.go',
    about: "A Secret's stringData is applied as data, so that a key removed from Git goes.",
  },
  ssaMergeKey: {
    from: '0.28.0',
    source: 'kustomize-controller v0.22.0 controllers/kustomization_controller.go',
    about: 'An object marked `ssa: merge` keeps the fields that kubectl added.',
  },
  waitsForJobs: {
    from: '0.29.0',
    source: 'kustomize-controller v0.23.0 internal/statusreaders/job.go',
    about: 'A Job is healthy once it has completed, not as soon as it has started.',
  },
  retryDelayFlags: retryDelayFlags('0.29.3', 'kustomize-controller v0.24.3 main.go'),
  waitsForDefinitionsAsWritten: {
    from: '0.18.0',
    until: '0.35.0',
    source: 'kustomize-controller v0.28.0 controllers/kustomization_controller.go',
    about: 'The wait for CRDs and Namespaces looks for them in any namespace that their manifest carries, in vain.',
  },
  retriesLostArtifactSoon: {
    from: '0.31.4',
    source: 'kustomize-controller v0.26.3 controllers/kustomization_controller.go',
    about: 'A download that finds no file is retried after 30s, not after the retry interval.',
  },
  kustomizationStandardConditions: {
    from: '0.36.0',
    source: 'kustomize-controller v0.30.0 controllers/kustomization_controller.go',
    about:
      'Status has a Reconciling condition, observedGeneration moves only on success, and the finalizer takes a reconcile.',
  },
  cachesSecrets: {
    until: '0.39.0',
    source: 'kustomize-controller v0.33.0 main.go',
    about: 'Secrets and ConfigMaps are read from an informer.',
  },
  forceKey: {
    from: '0.39.0',
    source: 'kustomize-controller v0.33.0 controllers/kustomization_controller.go',
    about: 'An object marked `force: enabled` is recreated when an immutable field changes.',
  },
  unlabelledDryRunErrors: {
    from: '2.0.0-rc.4',
    source: 'fluxcd/pkg ssa/v0.28.0 ssa/manager_diff.go',
    about: 'A failed dry run no longer puts `error:` before the answer.',
  },
  ssaPolicyKeys: {
    from: '2.1.0',
    source: 'kustomize-controller v1.1.0 internal/controller/kustomization_controller.go',
    about: 'An object marked `ssa: Ignore` is never applied, and one marked `ssa: IfNotPresent` is only created.',
  },
  healthChecksFailFast: {
    from: '2.1.0',
    source: 'fluxcd/pkg ssa/v0.32.0 ssa/manager_wait.go',
    about: 'Health checks end as soon as an object has failed, not at the timeout.',
  },
  retriesMissingArtifactSoon: {
    from: '2.1.2',
    source: 'kustomize-controller v1.1.1 internal/controller/kustomization_indexers.go',
    about: 'A missing artifact is retried after 30s and when it returns, not after the retry interval.',
  },
  typedDryRunErrors: {
    from: '2.2.0',
    source: 'fluxcd/pkg ssa/v0.36.0 ssa/errors',
    about: 'A failed dry run gives its reason in brackets, and tells a missing namespace from an unspecified one.',
  },
  overrideManagerFlag: {
    from: '2.2.0',
    source: 'kustomize-controller v1.2.0 main.go',
    about: '`--override-manager` adds field managers to those whose fields are taken over.',
  },
  emptyFolderFailsBuild: {
    from: '2.2.0',
    until: '2.2.3',
    source: 'kustomize-controller v1.2.2 CHANGELOG.md',
    about: 'A folder without manifests fails to build, so its last objects are never pruned.',
  },
  emptyListFailsBuild: {
    from: '2.2.0',
    until: '2.3.0',
    source: 'fluxcd/pkg kustomize/v1.9.0 kustomize/kustomize_generator.go',
    about: 'A kustomization.yaml that lists nothing fails to build, so its last objects are never pruned.',
  },
  strictSubstitutionGate: {
    from: '2.3.0',
    source: 'kustomize-controller v1.3.0 internal/features/features.go',
    about: 'The StrictPostBuildSubstitutions gate fails the build on a variable with neither value nor default.',
  },
  readsDependenciesFromServer: {
    from: '2.4.0',
    source: 'kustomize-controller v1.4.0 internal/controller/kustomization_controller.go',
    about: 'Dependencies are read from the server, not from the informer.',
  },
  deletionPolicy: {
    from: '2.5.0',
    source: 'kustomize-controller v1.5.0 internal/controller/kustomization_controller.go',
    about: '`spec.deletionPolicy` decides, apart from `prune`, whether deletion removes the applied objects.',
  },
  watchesLabelledConfig: {
    from: '2.7.0',
    source: 'kustomize-controller v1.7.0 internal/controller/kustomization_manager.go',
    about:
      'A change to a referenced Secret or ConfigMap labelled `reconcile.fluxcd.io/watch: Enabled` starts a reconcile.',
  },
  cancelHealthCheckGate: {
    from: '2.7.0',
    source: 'kustomize-controller v1.7.0 internal/features/features.go',
    about: 'The CancelHealthCheckOnNewRevision gate ends a health check when the source has a new revision.',
  },
  deniedSourceStalls: {
    from: '2.7.0',
    source: 'kustomize-controller v1.7.0 internal/controller/kustomization_controller.go',
    about: 'A source that may not be read stalls the Kustomization, which is then not retried.',
  },
  skippedObjectsAreNotAwaited: {
    from: '2.7.0',
    source: 'kustomize-controller v1.7.0 internal/controller/kustomization_controller.go',
    about: '`wait` leaves out the objects that the apply skipped.',
  },
  skippedObjectsLeaveInventory: {
    from: '2.7.0',
    until: '2.8.7',
    source: 'kustomize-controller v1.7.0 internal/controller/kustomization_controller.go',
    about: 'Skipped objects drop out of the inventory, under the namespace that their manifest carries.',
  },
  stagedByLibrary: {
    from: '2.7.0',
    source: 'fluxcd/pkg ssa/v0.58.0 ssa/manager_apply.go',
    about: 'ClusterRoles are applied with CRDs and Namespaces, and the wait for those lasts 60s whatever the timeout.',
  },
  priorityQueue,
  anyRequeueCancelsHealthCheck: {
    from: '2.8.0',
    source: 'kustomize-controller v1.8.0 internal/controller/kustomization_manager.go',
    about: 'With CancelHealthCheckOnNewRevision, whatever queues the Kustomization ends its health check.',
  },
  buildErrorsNameKind: {
    from: '2.8.0',
    source: 'kustomize-controller v1.8.0 internal/controller/kustomization_controller.go',
    about: 'A failed decryption or substitution names the kind of the object too.',
  },
  decryptKey: {
    from: '2.8.0',
    source: 'kustomize-controller v1.8.0 internal/decryptor/decryptor.go',
    about: 'An object marked `decrypt: Disabled` is applied with its ciphertext.',
  },
  finishedChecksEndWait: {
    from: '2.8.0',
    source: 'fluxcd/pkg ssa/v0.65.0 ssa/manager_wait.go',
    about: 'Even with DisableFailFastBehavior, a health check ends once each object is healthy or has failed.',
  },
  sameRevisionSparesRetry: {
    from: '2.8.2',
    source: 'kustomize-controller v1.8.2 internal/controller/kustomization_indexers.go',
    about: 'An artifact that returns with the revision of a failed attempt starts no reconcile.',
  },
  migrateApiVersionGate: {
    from: '2.8.6',
    source: 'kustomize-controller v1.8.4 internal/features/features.go',
    about: 'The MigrateAPIVersion gate rewrites every managedFields entry to the applied API version.',
  },
  pruningSparesIgnored: {
    from: '2.8.7',
    source: 'kustomize-controller v1.8.5 internal/controller/kustomization_controller.go',
    about: 'An object marked `ssa: Ignore` is not pruned.',
  },
  keepsFailedPrunes: {
    from: '2.9.0',
    source: 'kustomize-controller v1.9.0 internal/controller/kustomization_controller.go',
    about: 'An object whose deletion was refused stays in the inventory, and is tried again.',
  },
  strictSubstitutionByDefault: {
    from: '2.9.0',
    source: 'kustomize-controller v1.9.0 internal/features/features.go',
    about: 'The StrictPostBuildSubstitutions gate is on unless it is switched off, and covers transformed variables.',
  },
} as const satisfies BehaviourTable;

export type KustomizeBehaviour = keyof typeof BEHAVIOURS;
