import type { KubeObject } from '../../../kubernetes/object.js';
import type { WorkResult } from '../../../runtime/definition.js';
import { conditionOf, marked, type Reasoned, withoutConditions, withStatus } from '../../common/conditions.js';
import type { HelmContext, Job, Update } from '../context.js';
import { atomic } from '../messages.js';
import { type ReleaseAction, retryInterval, withFailedAttempt, withFailure, withoutFailures } from '../remediation.js';
import { releaseName, spelt, targetNamespace } from '../spec.js';
import { bounded, chartOf, fullName, isPending, type Revision, type Snapshot, snapshotOf } from '../storage.js';
import { historyOf, rollbackTarget } from './release-state.js';

export function notReady({ object }: HelmContext, text: Reasoned, result: WorkResult): Update {
  return { object: marked(object, 'Ready', 'False', text), result, waits: result.after !== undefined };
}

/** Ready follows Remediated, else Released. With neither it stays as it is. */
export function summarize(object: KubeObject): KubeObject {
  const [remediated, released] = [conditionOf(object, 'Remediated'), conditionOf(object, 'Released')];
  if (remediated && (remediated.observedGeneration ?? 0) >= (released?.observedGeneration ?? 0)) {
    return marked(object, 'Ready', 'False', remediated);
  }
  const leading = released ?? conditionOf(object, 'Ready');
  return leading ? marked(object, 'Ready', leading.status, leading) : object;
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

const subject = (snapshot: Snapshot | undefined) => ({
  release: fullName(snapshot as Snapshot),
  chart: chartOf(snapshot as Snapshot),
});

function released(object: KubeObject, action: ReleaseAction): KubeObject {
  return marked(object, 'Released', 'True', atomic.succeeded({ ...spelt(action), ...subject(historyOf(object)[0]) }));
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
  const chart = `${context.chart?.name}@${context.chart?.version}`;
  const failed = withFailure(
    marked(object, 'Released', 'False', atomic.failed({ ...spelt(action), release, chart, error })),
  );
  return summarize(stored ? withFailedAttempt(failed, action) : failed);
}

function remediated(object: KubeObject, error: string | undefined, text: Reasoned): KubeObject {
  return error === undefined
    ? marked(object, 'Remediated', 'True', text)
    : withFailure(marked(object, 'Remediated', 'False', text));
}

export function afterRollback(context: HelmContext): KubeObject {
  const { error } = context.job as Job;
  const text = (error === undefined ? atomic.rolledBack : atomic.rollbackFailed)({
    ...subject(rollbackTarget(context.object)),
    error,
  });
  return summarize(remediated(withNewRevision(context), error, text));
}

function withUninstalled({ object, job }: HelmContext): KubeObject {
  return job?.stored && job.revision ? withHistory(object, refreshed(object, [job.revision])) : object;
}

/** The only action that leaves Ready as it was. */
export function afterUninstallRemediation(context: HelmContext): KubeObject {
  const { error } = context.job as Job;
  const text = (error === undefined ? atomic.removed : atomic.removalFailed)({
    ...subject(historyOf(context.object)[0]),
    error,
  });
  return remediated(withUninstalled(context), error, text);
}

export function afterUnlock(
  { object, revisions: [locked] = [] }: HelmContext,
  revisions: readonly Revision[],
): KubeObject {
  if (!locked || !isPending(locked)) return object;

  const known = withHistory(object, refreshed(object, revisions));
  return summarize(marked(known, 'Released', 'False', atomic.unlocked({ ...subject(locked), status: locked.status })));
}

/** For a deletion or a new target. An error in `result` means that it will be tried again. */
export function afterUninstall(context: HelmContext): Update {
  const job = context.job as Job;
  const known = historyOf(context.object)[0] as Snapshot;
  const object = withUninstalled(context);
  const other = job.stored && job.revision && job.revision.version !== known.version ? job.revision : undefined;
  const values = { ...spelt('uninstall'), ...subject(known) };
  const error = other ? atomic.otherUninstalled({ ...values, other: fullName(other) }) : job.error;
  const conclude = (text: Reasoned): KubeObject => summarize(marked(object, 'Released', 'False', text));
  if (job.nothingLeft === 'not found') return { object: conclude(atomic.releaseNotFound(values)) };
  if (job.nothingLeft) return { object: conclude(atomic.alreadyUninstalled(values)) };
  if (error === undefined) return { object: conclude(atomic.succeeded(values)) };
  const changed = historyOf(object)[0]?.status !== known.status;
  const ignored = changed && !context.settings.behaviours.helmRetriesFailedUninstall;
  return { object: withFailure(conclude(atomic.failed({ ...values, error }))), result: ignored ? {} : { error } };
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
