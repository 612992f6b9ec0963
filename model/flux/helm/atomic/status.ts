// Source: fluxcd/helm-controller v1.6.3 internal/reconcile/{release,install,upgrade,unlock,uninstall,*_remediation}.go.
import type { KubeObject } from '../../../kubernetes/object.js';
import type { PassResult } from '../../../runtime/definition.js';
import { conditionOf, withoutConditions, withStatus } from '../../common/conditions.js';
import { type HelmContext, type Job, mark, type Update } from '../context.js';
import { type ReleaseAction, retryInterval, withFailedAttempt, withFailure, withoutFailures } from '../remediation.js';
import { releaseName, targetNamespace } from '../spec.js';
import { bounded, chartOf, fullName, isPending, type Revision, type Snapshot, snapshotOf } from '../storage.js';
import { historyOf, rollbackTarget } from './release-state.js';

export const reconciling = (object: KubeObject, reason: string, message: string): KubeObject =>
  mark(withoutConditions(object, 'Stalled'), 'Reconciling', 'True', { reason, message });

export const stalled = (object: KubeObject, reason: string, message: string): KubeObject =>
  mark(withoutConditions(object, 'Reconciling'), 'Stalled', 'True', { reason, message });

export function notReady({ object }: HelmContext, reason: string, message: string, result: PassResult): Update {
  return { object: mark(object, 'Ready', 'False', { reason, message }), result, waits: result.after !== undefined };
}

/** Ready follows Remediated, else Released. With neither it stays as it is. */
export function summarize(object: KubeObject): KubeObject {
  const [remediated, released] = [conditionOf(object, 'Remediated'), conditionOf(object, 'Released')];
  if (remediated && (remediated.observedGeneration ?? 0) >= (released?.observedGeneration ?? 0)) {
    return mark(object, 'Ready', 'False', remediated);
  }
  const leading = released ?? conditionOf(object, 'Ready');
  return leading ? mark(object, 'Ready', leading.status, leading) : object;
}

export const withHistory = (object: KubeObject, history: readonly Snapshot[]): KubeObject =>
  withStatus(object, { history: history.length > 0 ? bounded(history) : undefined });

/** The history, with what an action did to the revisions that it knows. */
function refreshed(object: KubeObject, revisions: readonly Revision[]): Snapshot[] {
  return historyOf(object).map((known) => {
    const revision = revisions.find(({ version, digest }) => version === known.version && digest === known.digest);
    return revision ? snapshotOf(revision) : known;
  });
}

function withNewRevision({ object, job, revisions = [] }: HelmContext): KubeObject {
  if (!job?.stored || !job.revision) return object;
  return withHistory(object, [snapshotOf(job.revision), ...refreshed(object, revisions)]);
}

const subject = (snapshot: Snapshot): string => `${fullName(snapshot)} with chart ${chartOf(snapshot)}`;
const titleOf = (action: ReleaseAction): string => (action === 'install' ? 'Install' : 'Upgrade');

function released(object: KubeObject, action: ReleaseAction): KubeObject {
  const message = `Helm ${action} succeeded for release ${subject(historyOf(object)[0] as Snapshot)}`;
  return mark(object, 'Released', 'True', { reason: `${titleOf(action)}Succeeded`, message });
}

export function beforeRelease(object: KubeObject, action: ReleaseAction): KubeObject {
  const fields = { lastAttemptedReleaseAction: action, ...(action === 'install' && { history: undefined }) };
  return withStatus(withoutConditions(object, 'Remediated'), fields);
}

/** A failure that stored nothing costs no retry. */
export function afterRelease(context: HelmContext): KubeObject {
  const { verb, error, stored } = context.job as Job;
  const action = verb as ReleaseAction;
  const object = withNewRevision(context);
  if (error === undefined) {
    return summarize(released(retryInterval(context) === undefined ? object : withoutFailures(object), action));
  }
  const release = `${targetNamespace(object)}/${releaseName(object)}`;
  const message = `Helm ${action} failed for release ${release} with chart ${context.chart?.name}@${context.chart?.version}: ${error}`;
  const failed = withFailure(mark(object, 'Released', 'False', { reason: `${titleOf(action)}Failed`, message }));
  return summarize(stored ? withFailedAttempt(failed, action) : failed);
}

function remediated(object: KubeObject, title: string, what: string, error: string | undefined): KubeObject {
  if (error === undefined) {
    return mark(object, 'Remediated', 'True', { reason: `${title}Succeeded`, message: `${what} succeeded` });
  }
  const message = `${what} failed: ${error}`;
  return withFailure(mark(object, 'Remediated', 'False', { reason: `${title}Failed`, message }));
}

export function afterRollback(context: HelmContext): KubeObject {
  const what = `Helm rollback to previous release ${subject(rollbackTarget(context.object) as Snapshot)}`;
  return summarize(remediated(withNewRevision(context), 'Rollback', what, context.job?.error));
}

function withUninstalled({ object, job }: HelmContext): KubeObject {
  return job?.stored && job.revision ? withHistory(object, refreshed(object, [job.revision])) : object;
}

/** The only action that leaves Ready as it was. */
export function afterUninstallRemediation(context: HelmContext): KubeObject {
  const what = `Helm uninstall remediation for release ${subject(historyOf(context.object)[0] as Snapshot)}`;
  return remediated(withUninstalled(context), 'Uninstall', what, context.job?.error);
}

export function afterUnlock(
  { object, revisions: [locked] = [] }: HelmContext,
  revisions: readonly Revision[],
): KubeObject {
  if (!locked || !isPending(locked)) return object;
  const message = `Unlocked Helm release ${subject(locked)} in ${locked.status} state`;
  const known = withHistory(object, refreshed(object, revisions));
  return summarize(mark(known, 'Released', 'False', { reason: 'PendingRelease', message }));
}

/** For a deletion or a new target. An error in `result` means that it will be tried again. */
export function afterUninstall(context: HelmContext): Update {
  const job = context.job as Job;
  const known = historyOf(context.object)[0] as Snapshot;
  const object = withUninstalled(context);
  const other = job.stored && job.revision && job.revision.version !== known.version ? job.revision : undefined;
  const error = other
    ? `release mismatch: uninstalled release ${fullName(other)} != current release ${fullName(known)}`
    : job.error;
  const conclude = (reason: string, message: string): KubeObject =>
    summarize(mark(object, 'Released', 'False', { reason, message }));
  if (job.nothingLeft) {
    const how = job.nothingLeft === 'not found' ? 'not found, assuming it is uninstalled' : 'already uninstalled';
    return { object: conclude('UninstallSucceeded', `Release ${fullName(known)} was ${how}`) };
  }
  if (error === undefined) {
    return { object: conclude('UninstallSucceeded', `Helm uninstall succeeded for release ${subject(known)}`) };
  }
  const changed = historyOf(object)[0]?.status !== known.status;
  const ignored = changed && !context.settings.behaviours.helmRetriesFailedUninstall;
  const failed = conclude('UninstallFailed', `Helm uninstall failed for release ${subject(known)}: ${error}`);
  return { object: withFailure(failed), result: ignored ? {} : { error } };
}

/** What an in-sync release makes of the conditions that earlier actions left. */
export function inSync({ object, settings }: HelmContext): KubeObject {
  if (conditionOf(object, 'Remediated')?.status === 'True') {
    return released(withoutConditions(object, 'Remediated'), 'upgrade');
  }
  const reason = settings.behaviours.helmClearsStaleFailure && conditionOf(object, 'Released')?.reason;
  if (reason === 'InstallFailed') return released(object, 'install');
  return reason === 'UpgradeFailed' ? released(object, 'upgrade') : object;
}
