import { atomic, legacy, library } from '../helm/messages.js';
import { HISTORY, LATE_HOOK } from './helm.js';
import { cause, defineSites } from './site.js';

const FIRST_ERROR = 'kubectl describe {self}';
const TIMED_OUT = cause(
  'A workload did not become ready within the timeout.',
  'Mend what the events of its pods name, or raise spec.timeout.',
  { as: 'unready' },
);
const REFUSED = cause(
  'The chart did not render with these values, or the API server refused one of its objects.',
  'Mend what the Released condition names.',
);
const PASSED = cause(
  'The failure was a passing one and is over, but Flux no longer tries.',
  'Start it again, and allow retries.',
);

/** What helm-controller says of a release as a whole. */
export const HELM_RELEASES = defineSites(
  'helm-controller v0.36.2 and v1.6.3 internal/controller and internal/reconcile',
  {
    retriesExhausted: {
      says: [legacy.outOfRetries, legacy.remediationFailed],
      role: 'sequel',
      until: '2.2.0',
      means: 'An earlier install or upgrade failed, and no retries are left. There are none by default.',
      retry: 'stalled',
      fix: 'Mend the first error, then run flux suspend and flux resume on the HelmRelease. Set remediation.retries to -1 to keep trying.',
      causes: [TIMED_OUT, LATE_HOOK, REFUSED, PASSED],
      check: FIRST_ERROR,
      needs: ['unready', 'absent'],
    },
    retriesExceeded: {
      says: [
        'Failed to install after {count} attempt',
        'Failed to upgrade after {count} attempt',
        'exceeded maximum retries',
        'RetriesExceeded',
        atomic.inFailedState,
      ],
      role: 'sequel',
      from: '2.2.0',
      means: 'An install or upgrade failed, and no retries are left. There are none by default.',
      retry: 'stalled',
      fix: 'Mend the first error, then run flux reconcile helmrelease {name} -n {namespace} --reset. Set remediation.retries to -1 to keep trying.',
      causes: [TIMED_OUT, LATE_HOOK, REFUSED, PASSED],
      check: FIRST_ERROR,
      needs: ['unready', 'absent'],
    },
    remediated: {
      says: [atomic.rolledBack, atomic.removed, 'reason RollbackSucceeded'],
      role: 'sequel',
      means: 'An install or upgrade failed, and Flux has undone it.',
      retry: 'hopeful',
      causes: [TIMED_OUT, REFUSED],
      check: FIRST_ERROR,
      needs: ['unready'],
    },
    noRollbackTarget: {
      says: ['missing target release for rollback', 'MissingRollbackTarget'],
      role: 'sequel',
      from: '2.2.0',
      means: 'An upgrade failed, and there is no earlier successful release to roll back to.',
      retry: 'stalled',
      fix: 'Mend the first error, then run flux reconcile helmrelease {name} -n {namespace} --force, or set upgrade.remediation.strategy: uninstall.',
      causes: [
        cause(
          'The first install failed and was kept. A later change then ran as an upgrade, and failed too.',
          'Set install.remediation.retries.',
          { as: 'unready' },
        ),
        cause(
          'The good revision is no longer in the history, or was made before Flux took the release over.',
          'Raise spec.maxHistory.',
        ),
      ],
      check: HISTORY,
      needs: ['unready'],
    },
    uninstalledAndStalled: {
      says: ['unable to determine state for release with status', library.alreadyDeleted],
      means:
        "The last revision in Helm's storage is in a state that helm-controller does not go on from, such as uninstalling.",
      retry: 'futile',
      fix: 'Finish with helm uninstall --no-hooks, or delete the Secret of that revision.',
      causes: [cause('An uninstall was cut short, or failed half way.', 'Remove what held it up.')],
      check: HISTORY,
      needs: ['killed'],
    },
    releasePending: {
      says: ['pending-install', 'pending-upgrade', 'pending-rollback'],
      role: 'sequel',
      means: "The last revision in Helm's storage is marked as under way.",
      retry: 'hopeful',
      causes: [
        cause(
          'helm-controller was stopped in the middle of the action, and nothing finishes it.',
          'Run helm rollback. Flux 2.2.0 and later unlock the release themselves.',
        ),
        cause('The action still waits for a workload or a hook.', 'Mend what the events of its pods name.'),
      ],
      check: HISTORY,
    },
    uninstallFails: {
      says: ['uninstallation completed with', 'failed to delete release', 'Failed to purge the release'],
      role: 'vague',
      means: 'Helm could not remove all of the release.',
      retry: 'hopeful',
      causes: [
        cause(
          'A finalizer holds one of its objects, or a delete hook fails.',
          'Remove what holds it, or set uninstall.disableHooks or uninstall.disableWait.',
        ),
        cause(
          'The account that Flux acts as, or its rights, were deleted first.',
          'Put them back until the release is gone.',
        ),
      ],
    },
    storageUnreadable: {
      says: [legacy.storageUnreadable, 'failed to retrieve last release from storage', 'failed to query with labels'],
      role: 'sequel',
      means: 'helm-controller could not read the Secrets in which Helm keeps the release.',
      retry: 'hopeful',
      causes: [
        cause(
          'The account that it acts as may not list Secrets in the storage namespace.',
          'Grant that, or correct spec.serviceAccountName.',
        ),
        cause(
          'The API server, or the cluster of spec.kubeConfig, cannot be reached or refuses the token.',
          'Check the kubeconfig, or restart the controller.',
          { as: 'aged' },
        ),
      ],
      needs: ['aged', 'absent'],
    },
    driftUnknown: {
      says: ['unable to determine cluster state', legacy.diffFailed],
      role: 'wrapper',
      means: 'Drift detection tries each object of the release in a server-side dry run, and one failed.',
      retry: 'futile',
      fix: 'Correct that object in the chart, or leave it out with spec.driftDetection.ignore.',
    },
    actionCancelled: {
      says: ['context canceled'],
      within: /helm|release/i,
      role: 'vague',
      means: 'The Helm action was cut short, which counts as a failure.',
      retry: 'stalled',
      causes: [
        cause(
          'helm-controller was shut down in the middle of it: by an upgrade of itself, an eviction, a lost lease or its memory watch.',
          'Allow retries, and raise its limits.',
        ),
        cause(
          'The feature gate CancelHealthCheckOnNewRevision cancels the wait whenever the release is queued.',
          'Also set the gate DefaultToRetryOnFailure.',
          { from: '2.8.0' },
        ),
      ],
    },
    releaseGone: {
      says: [library.releaseNotFound, 'release disappeared from storage'],
      role: 'vague',
      means: "Helm's storage does not have the revision that helm-controller wants.",
      retry: 'futile',
      causes: [
        cause(
          'The install failed before anything was stored, as for an error in a template or the values. The uninstall that is meant to undo it then fails too, and hides that error.',
          'Find the first error in the events of the HelmRelease, or with helm template, and mend that.',
          { only: /uninstall/, clue: /./ },
        ),
        cause(
          'The Secrets of the release were deleted, by hand, with their namespace, or by a small maxHistory.',
          'Reconcile with --force, or delete the HelmRelease and let Flux create it again.',
        ),
        cause(
          'releaseName, targetNamespace or storageNamespace was changed.',
          'Put it back, or uninstall the old release.',
        ),
      ],
    },
  },
  ['HelmRelease'],
);
