import type { BehaviourTable } from '../common/process-settings.js';
import { priorityQueue, retryDelayFlags } from '../common/shared-behaviours.js';

/** What differs between releases of helm-controller. `from` is inclusive and `until` exclusive, in Flux versions. */
export const BEHAVIOURS = {
  finalizerByUpdate: {
    until: '0.26.0',
    source: 'fluxcd/helm-controller v0.15.0 controllers/helmrelease_controller.go',
    about: 'The finalizer is added by an update of the whole object.',
  },
  retryDelayFlags: retryDelayFlags('0.29.0', 'fluxcd/helm-controller v0.20.0 main.go'),
  priorityQueue,
  helmImpersonatesWithAccountToken: {
    until: '0.26.0',
    source: 'fluxcd/helm-controller v0.15.0 controllers/helmrelease_controller.go',
    about: "Helm acts with the long-lived token of spec.serviceAccountName, not with the controller's own.",
  },
  helmFreezesToken: {
    until: '0.31.0',
    source: 'fluxcd/helm-controller v0.21.0 internal/kube/client.go',
    about: "Helm's client uses a copy of the service account token that was read when the process started.",
  },
  helmImpersonatesInTargetNamespace: {
    from: '0.31.0',
    until: '0.31.1',
    source: 'fluxcd/helm-controller v0.22.0 internal/kube/client.go',
    about: 'The account to impersonate is looked for in spec.targetNamespace.',
  },
  helmCachesValues: {
    until: '0.38.0',
    source: 'fluxcd/helm-controller v0.28.0 main.go',
    about: 'The Secrets and ConfigMaps of valuesFrom are read from an informer.',
  },
  helmUninstallWaits: {
    from: '0.27.0',
    source: 'fluxcd/helm-controller v0.17.0 internal/runner/runner.go',
    about: 'An uninstall waits until the objects of the release are gone.',
  },
  helmSkipsUninstallWithoutAccount: {
    from: '0.41.0',
    source: 'fluxcd/helm-controller v0.31.0 controllers/helmrelease_controller.go',
    about: 'A HelmRelease whose service account is gone is deleted without an uninstall.',
  },
  helmDriftGate: {
    from: '0.41.0',
    until: '2.2.0',
    source: 'fluxcd/helm-controller v0.31.0 controllers/helmrelease_controller.go',
    about: 'The feature gate DetectDrift makes drift a reason to upgrade.',
  },
  helmWaitHasDeadline: {
    from: '2.0.0-rc.4',
    source: 'helm/helm v3.12.0 pkg/kube/wait.go',
    about: 'A wait that times out says "context deadline exceeded".',
  },
  helmWaitsChartInterval: {
    until: '2.1.0',
    source: 'fluxcd/helm-controller v0.35.0 internal/controller/helmrelease_controller.go',
    about: "A chart that is not ready is looked at again after the chart's interval, not the release's.",
  },
  helmWakesUnreadyRelease: {
    from: '2.1.2',
    source: 'fluxcd/helm-controller v0.36.2 internal/controller/helmrelease_controller.go',
    about: 'A chart artifact that comes back wakes a release that is not Ready, even at the revision last attempted.',
  },
  helmAtomicRelease: {
    from: '2.2.0',
    source: 'fluxcd/helm-controller v0.37.0 internal/reconcile/atomic_release.go',
    about: "The rewrite: each action follows from the state of Helm's storage, and a pending release is unlocked.",
  },
  helmKeepsPassedFailure: {
    from: '2.2.0',
    until: '2.2.3',
    source: 'fluxcd/helm-controller v0.37.4 internal/controller/helmrelease_controller.go',
    about: 'Ready keeps the failure of a prerequisite that is now met, until the release is in sync or acted on.',
  },
  helmStallsAfterRemediation: {
    from: '2.2.1',
    source: 'fluxcd/helm-controller v0.37.1 internal/reconcile/atomic_release.go',
    about: 'The remediation of the last allowed failure stalls the release at once, with no further reconcile.',
  },
  helmChartRef: {
    from: '2.3.0',
    source: 'fluxcd/helm-controller v1.0.0 internal/controller/helmrelease_controller.go',
    about: 'spec.chartRef names an OCIRepository or HelmChart in place of the chart template.',
  },
  helmTracksPostRenderers: {
    from: '2.3.0',
    source: 'fluxcd/helm-controller v1.0.0 internal/reconcile/state.go',
    about: 'A change to the post-renderers is a reason to upgrade.',
  },
  helmUnreadyWhileCorrecting: {
    from: '2.3.0',
    source: 'fluxcd/helm-controller v1.0.0 internal/reconcile/correct_cluster_drift.go',
    about: 'Ready is Unknown from a correction of drift until the release is in sync.',
  },
  helmNeedsVersionTag: {
    from: '2.3.0',
    until: '2.7.0',
    source: 'fluxcd/helm-controller v1.1.0 internal/controller/helmrelease_controller.go',
    about: 'A chart from an OCIRepository fails unless its tag is a version.',
  },
  helmReadsDependenciesLive: {
    from: '2.4.0',
    source: 'fluxcd/helm-controller v1.1.0 internal/controller/helmrelease_controller.go',
    about: 'A dependency is read from the server, not from the informer.',
  },
  helmTargetPathWins: {
    from: '2.4.0',
    source: 'fluxcd/helm-controller v1.1.0 internal/chartutil/values.go',
    about: 'A value with a targetPath is set in the inline values too.',
  },
  helmRetriesFailedUninstall: {
    from: '2.4.0',
    source: 'fluxcd/helm-controller v1.1.0 internal/reconcile/uninstall.go',
    about: 'A failed uninstall keeps the finalizer even if it changed the release in storage.',
  },
  helmTakesOwnership: {
    from: '2.4.0',
    source: 'fluxcd/helm-controller v1.1.0 internal/action/install.go',
    about: 'An install or upgrade adopts existing objects that another release, or none, owns.',
  },
  helmRetryStrategy: {
    from: '2.7.0',
    source: 'fluxcd/helm-controller v1.4.0 internal/reconcile/atomic_release.go',
    about: 'The strategy RetryOnFailure retries a failed release for ever, without remediation.',
  },
  helmWatchesValues: {
    from: '2.7.0',
    source: 'fluxcd/helm-controller v1.4.0 internal/controller/helmrelease_manager.go',
    about: 'A change to a labelled Secret or ConfigMap of valuesFrom wakes the release.',
  },
  helmPollsUnreadySource: {
    from: '2.7.0',
    source: 'fluxcd/helm-controller v1.4.0 internal/controller/helmrelease_controller.go',
    about: "A source that is not ready is looked at again after --requeue-dependency, not the release's interval.",
  },
  helmWakesForAttemptedDigest: {
    from: '2.7.0',
    source: 'fluxcd/helm-controller v1.4.0 internal/controller/helmrelease_indexers.go',
    about: 'An OCIRepository that recovers wakes a release that is not Ready, even at the digest last attempted.',
  },
  helmMergesAdoptedResources: {
    from: '2.7.0',
    source: 'helm/helm v3.18.0 pkg/action/install.go',
    about: 'An install patches a custom resource that it adopts, where it left it as it was.',
  },
  helmKeepsPostRenderChange: {
    from: '2.8.0',
    source: 'fluxcd/helm-controller v1.5.0 internal/reconcile/state.go',
    about: 'A change to the post-renderers counts until the generation is observed, not only until Ready is written.',
  },
  helmPostRendersHooks: {
    from: '2.8.0',
    source: 'helm/helm v4.1.1 pkg/action/action.go',
    about: "Hooks go through the post-renderers together with the chart's other objects.",
  },
  helmClearsStaleFailure: {
    from: '2.8.0',
    source: 'fluxcd/helm-controller v1.5.0 internal/reconcile/atomic_release.go',
    about: 'A release that is in sync loses the Released=False of an earlier failed install or upgrade.',
  },
  helmReinstallsAfterUninstall: {
    from: '2.8.0',
    source: 'fluxcd/helm-controller v1.5.0 internal/reconcile/atomic_release.go',
    about: 'An upgrade that was remediated by an uninstall is followed by an install, even out of retries.',
  },
  helm4Defaults: {
    from: '2.8.0',
    source: 'fluxcd/helm-controller v1.5.0 internal/action/defaults.go',
    about: 'New releases use server-side apply, and Helm waits for every object by kstatus, custom ones included.',
  },
  helmLetsPassFinish: {
    from: '2.8.2',
    source: 'fluxcd/helm-controller v1.5.2 internal/controller/helmrelease_indexers.go',
    about: 'A source event does not queue a release that is already reconciling that revision.',
  },
  helmIgnoresForceWithApply: {
    from: '2.8.6',
    source: 'fluxcd/helm-controller v1.5.4 internal/action/upgrade.go',
    about: 'force is ignored for a release that uses server-side apply, where Helm would refuse the pair.',
  },
  helmSparesHooks: {
    from: '2.8.6',
    until: '2.9.0',
    source: 'fluxcd/helm-controller v1.5.4 internal/action/install.go',
    about: 'Hooks skip the post-renderers again.',
  },
  helmNamesFailedObject: {
    from: '2.8.8',
    source: 'helm/helm v4.2.0 pkg/kube/client.go',
    about: 'The error of a server-side apply or a delete names the object.',
  },
  helmDriftedCondition: {
    from: '2.9.0',
    source: 'fluxcd/helm-controller v1.6.0 internal/reconcile/atomic_release.go',
    about: 'Drift detection sets the condition Drifted.',
  },
  helmListsChosenTests: {
    from: '2.9.3',
    source: 'fluxcd/helm-controller v1.6.3 internal/reconcile/test.go',
    about: 'The history lists only the tests that spec.test.filters lets run.',
  },
} as const satisfies BehaviourTable;

export type HelmBehaviour = keyof typeof BEHAVIOURS;
