import type { KubeObject } from '../../../kubernetes/object.js';
import type { WorkResult } from '../../../runtime/definition.js';
import { conditionOf, marked, type Reasoned, withoutConditions, withStatus } from '../../common/conditions.js';
import type { HelmContext, HelmJob, Update } from '../context.js';
import { atomic } from '../messages.js';
import { type ReleaseAction, retryInterval, withFailedAttempt, withFailure, withoutFailures } from '../remediation.js';
import { releaseName, spelt, targetNamespace } from '../spec.js';
import {
  bounded,
  fullName,
  historyEntry,
  isPending,
  type Revision,
  releaseAndChart,
  type Snapshot,
} from '../storage.js';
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
    return revision ? historyEntry(revision) : known;
  });
}

function withNewRevision({ object, job, revisions = [] }: HelmContext): KubeObject {
  if (!job?.stored || !job.revision) return object;
  return withHistory(object, [historyEntry(job.revision), ...refreshed(object, revisions)]);
}

function released(object: KubeObject, action: ReleaseAction): KubeObject {
  return marked(
    object,
    'Released',
    'True',
    atomic.succeeded({ ...spelt(action), ...releaseAndChart(historyOf(object)[0]) }),
  );
}

export function beforeRelease(object: KubeObject, action: ReleaseAction): KubeObject {
  const fields = { lastAttemptedReleaseAction: action, ...(action === 'install' && { history: undefined }) };
  return withStatus(withoutConditions(object, 'Remediated'), fields);
}

/** A failure that stored nothing costs no retry. */
export function afterRelease(context: HelmContext): KubeObject {
  const { verb, error, stored } = context.job as HelmJob;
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

const ROLLBACK = { done: atomic.rolledBack, failed: atomic.rollbackFailed };
const REMOVAL = { done: atomic.removed, failed: atomic.removalFailed };
type Words = typeof ROLLBACK;

/** Sets Remediated, in the words for the job's success or failure. */
function remediated(object: KubeObject, { error }: HelmJob, release: Snapshot | undefined, words: Words): KubeObject {
  if (error === undefined) return marked(object, 'Remediated', 'True', words.done(releaseAndChart(release)));
  return withFailure(marked(object, 'Remediated', 'False', words.failed({ ...releaseAndChart(release), error })));
}

export function afterRollback(context: HelmContext): KubeObject {
  const target = rollbackTarget(context.object);
  return summarize(remediated(withNewRevision(context), context.job as HelmJob, target, ROLLBACK));
}

function withUninstalled({ object, job }: HelmContext): KubeObject {
  return job?.stored && job.revision ? withHistory(object, refreshed(object, [job.revision])) : object;
}

/** The only action that leaves Ready as it was. */
export function afterUninstallRemediation(context: HelmContext): KubeObject {
  return remediated(withUninstalled(context), context.job as HelmJob, historyOf(context.object)[0], REMOVAL);
}

export function afterUnlock(context: HelmContext, revisions: readonly Revision[]): KubeObject {
  const { object, revisions: [locked] = [] } = context;
  if (!locked || !isPending(locked)) return object;
  const known = withHistory(object, refreshed(object, revisions));
  return summarize(
    marked(known, 'Released', 'False', atomic.unlocked({ ...releaseAndChart(locked), status: locked.status })),
  );
}

/** For a deletion or a new target. An error in `result` means that it will be tried again. */
export function afterUninstall(context: HelmContext): Update {
  const job = context.job as HelmJob;
  const known = historyOf(context.object)[0] as Snapshot;
  const object = withUninstalled(context);
  const other = job.stored && job.revision && job.revision.version !== known.version ? job.revision : undefined;
  const values = { ...spelt('uninstall'), ...releaseAndChart(known) };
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
