import type { KubeObject } from '../../../kubernetes/object.js';
import type { WorkResult } from '../../../runtime/definition.js';
import {
  conditionOf,
  hasCondition,
  marked,
  type Reasoned,
  withoutConditions,
  withStatus,
} from '../../common/conditions.js';
import type { HelmContext, HelmJob, Update } from '../context.js';
import { atomic } from '../messages.js';
import { postRenderDigests } from '../post-render.js';
import {
  lastAction,
  type ReleaseAction,
  remediationOf,
  retryInterval,
  withFailedAttempt,
  withFailure,
  withoutFailures,
} from '../remediation.js';
import { detectsDrift, isOn, releaseName, spelt, targetNamespace } from '../spec.js';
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

/** Ready follows the newest of these conditions, and of equally new ones the first. With none it stays as it is. */
function summarize({ settings }: HelmContext, given: KubeObject): KubeObject {
  const tests = isOn(given, 'test', 'enable');
  const object = tests ? given : withoutConditions(given, 'TestSuccess');
  const types = ['Remediated', ...(tests && !isOn(given, 'test', 'ignoreFailures') ? ['TestSuccess'] : []), 'Released'];
  const [leading = conditionOf(object, 'Ready')] = types
    .flatMap((type) => conditionOf(object, type) ?? [])
    .sort((a, b) => (b.observedGeneration ?? 0) - (a.observedGeneration ?? 0));
  if (!leading) return object;
  const summed = marked(object, 'Ready', leading.type === 'Remediated' ? 'False' : leading.status, leading);
  return settings.behaviours.helmKeepsPostRenderChange ? withStatus(summed, postRenderDigests(object)) : summed;
}

/** The end of a reconcile that has nothing more to do. */
export function completed(context: HelmContext): KubeObject {
  const object = summarize(context, withoutConditions(context.object, 'Reconciling'));
  const records = context.settings.behaviours.helmTracksPostRenderers && hasCondition(object, 'Ready', 'True');
  return records ? withStatus(object, postRenderDigests(object)) : object;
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
  return withStatus(withoutConditions(object, 'Remediated', 'TestSuccess'), fields);
}

/** A failure that stored nothing costs no retry. */
export function afterRelease(context: HelmContext): KubeObject {
  const { verb, error, stored } = context.job as HelmJob;
  const action = verb as ReleaseAction;
  const object = withNewRevision(context);
  if (error === undefined) {
    const done = released(retryInterval(context) === undefined ? object : withoutFailures(object), action);
    const pending = atomic.awaitingTests(releaseAndChart(historyOf(object)[0]));
    return summarize(context, isOn(object, 'test', 'enable') ? marked(done, 'TestSuccess', 'Unknown', pending) : done);
  }
  const release = `${targetNamespace(object)}/${releaseName(object)}`;
  const chart = `${context.chart?.name}@${context.chart?.version}`;
  const failed = withFailure(
    marked(object, 'Released', 'False', atomic.failed({ ...spelt(action), release, chart, error: error.trim() })),
  );
  return summarize(context, stored ? withFailedAttempt(failed, action, context.forced) : failed);
}

const ROLLBACK = { done: atomic.rolledBack, failed: atomic.rollbackFailed };
const REMOVAL = { done: atomic.removed, failed: atomic.removalFailed };
type Words = typeof ROLLBACK;

/** Sets Remediated, in the words for the job's success or failure. */
function remediated(object: KubeObject, { error }: HelmJob, release: Snapshot | undefined, words: Words): KubeObject {
  if (error === undefined) return marked(object, 'Remediated', 'True', words.done(releaseAndChart(release)));
  return withFailure(
    marked(object, 'Remediated', 'False', words.failed({ ...releaseAndChart(release), error: error.trim() })),
  );
}

export function afterRollback(context: HelmContext): KubeObject {
  const target = rollbackTarget(context.object);
  return summarize(context, remediated(withNewRevision(context), context.job as HelmJob, target, ROLLBACK));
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
    context,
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
  const conclude = (text: Reasoned): KubeObject => summarize(context, marked(object, 'Released', 'False', text));
  if (job.nothingLeft === 'not found') return { object: conclude(atomic.releaseNotFound(values)) };
  if (job.nothingLeft) return { object: conclude(atomic.alreadyUninstalled(values)) };
  if (error === undefined) return { object: conclude(atomic.succeeded(values)) };
  const ignored = job.stored && !other && !context.settings.behaviours.helmRetriesFailedUninstall;
  return {
    object: withFailure(conclude(atomic.failed({ ...values, error: error.trim() }))),
    result: ignored ? {} : { error },
  };
}

/** A release that was rolled back to what is now wanted counts as upgraded. */
export const withoutRemediation = (object: KubeObject): KubeObject =>
  hasCondition(object, 'Remediated', 'True') ? released(withoutConditions(object, 'Remediated'), 'upgrade') : object;

/** What an in-sync release makes of the conditions that earlier actions left. */
export function inSync(context: HelmContext): KubeObject {
  const { behaviours } = context.settings;
  const settled = withoutRemediation(context.object);
  const showsDrift = behaviours.helmDriftedCondition && detectsDrift(settled);
  const object = showsDrift ? marked(settled, 'Drifted', 'False', atomic.noDrift({})) : settled;
  const reason = behaviours.helmClearsStaleFailure && conditionOf(object, 'Released')?.reason;
  if (reason === 'InstallFailed') return released(object, 'install');
  return reason === 'UpgradeFailed' ? released(object, 'upgrade') : object;
}

export function withDrift({ object, settings, drifted = [] }: HelmContext): KubeObject {
  if (!settings.behaviours.helmDriftedCondition) return object;
  const text = atomic.driftDetected({ ...releaseAndChart(historyOf(object)[0]), changes: drifted.join('\n') });
  return marked(object, 'Drifted', 'True', text);
}

/** A failed test costs a retry of the action before it. */
export function afterTests(context: HelmContext): KubeObject {
  const { error, stored } = context.job as HelmJob;
  const object = withHistory(context.object, refreshed(context.object, context.revisions ?? []));
  const [latest] = historyOf(object);
  if (error === undefined) {
    const count = Object.keys(latest?.testHooks ?? {}).length;
    const hooks =
      count > 0 ? atomic.testHooksPassed({ count, noun: count > 1 ? 'hooks' : 'hook' }) : atomic.noTestHooks({});
    return summarize(
      context,
      marked(object, 'TestSuccess', 'True', atomic.tested({ ...releaseAndChart(latest), hooks })),
    );
  }
  const text = atomic.failed({ ...spelt('test'), ...releaseAndChart(latest), error: error.trim() });
  const failed = withFailure(marked(object, 'TestSuccess', 'False', text));
  const action = lastAction(object);
  const counts = stored && action && !remediationOf(object, action).ignoresTests;
  return summarize(context, counts ? withFailedAttempt(failed, action) : failed);
}
