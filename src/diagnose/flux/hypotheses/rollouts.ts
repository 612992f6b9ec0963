import { displayKey, type KubeObject, type ObjectKey } from '../../../../model/kubernetes/object.js';
import type { Action } from '../../../../model/world/action.js';
import { HOUR, MINUTE, SECOND } from '../../../engine/duration.js';
import { controllerOf, PODS } from '../../hypotheses/controllers.js';
import type { Hypothesis, HypothesisFamily } from '../../hypotheses/hypothesis.js';
import { installs, storedAt } from '../../read/cluster-evidence.js';
import { getCommand } from '../../rebuild/commands.js';
import { ATTEMPT, type Draft, INJECTED, MENDED, withAction, withSteps } from '../../rebuild/draft.js';
import { manifestOf } from '../../rebuild/manifests.js';
import { homeOf, isUnready, isWorkloadKey } from '../../rebuild/members.js';
import { referred, sourceNamedBy } from '../../rebuild/references.js';
import { revised, shippedBy, withWorkload } from '../../rebuild/revise.js';

const ROLLOUT = 2 * MINUTE;

const slow = (draft: Draft, key: ObjectKey): Draft =>
  installs(key) ? { ...withWorkload(draft, key), rollout: ROLLOUT } : draft;

/** A controller is killed in the middle of an install or an upgrade. */
export const interruptions: HypothesisFamily = ({ cluster, symptom: { key } }) =>
  (installs(key) ? controllerOf(key) : []).flatMap((controller) => {
    const restart: Action = { type: 'restart', controller };
    const shared = { idea: 'killed', check: PODS, beyond: ['changed', 'under way'] };
    const killed = `${controller} was killed in the middle of`;
    const later: Hypothesis = {
      ...shared,
      text: `${killed} an upgrade of ${displayKey(key)}.`,
      inject: (draft) => withAction(revised(slow(draft, key), key, INJECTED), INJECTED + 30 * SECOND, restart),
    };
    const first: Hypothesis = {
      ...shared,
      text: `${killed} the first install of ${displayKey(key)}.`,
      inject: (draft) => withAction(slow(draft, key), 30 * SECOND, restart),
    };
    const isFirst = cluster.facts.revisions.some(({ status }) => status === 'pending-install');
    return isFirst ? [first, later] : [later, first];
  });

export const slowRollouts: HypothesisFamily = ({ symptom: { key, failedAt } }) => {
  const text = `${displayKey(key)} is waiting for a rollout that is under way.`;
  return installs(key)
    ? [{ text, idea: 'under way', isGeneral: true, since: failedAt, inject: (draft) => slow(draft, key) }]
    : [];
};

/** What is installed is not ready before the controller gives up on it. */
export const unreadyWorkloads: HypothesisFamily = ({ cluster, symptom: { key, failedAt, message }, draft }) => {
  const manifest = draft.manifests.get(key);
  const workloads = shippedBy(draft, key).filter(isWorkloadKey);
  const isWellNow = workloads.length > 0 && workloads.every((each) => !isUnready(cluster.objects.get(each)));
  if (!manifest || !installs(key) || isWellNow) return [];
  const broken = (draft: Draft): Draft => withWorkload(draft, key, 'never-created');
  const text = `A workload that ${displayKey(key)} installs does not become ready in time.`;
  const failing = {
    text,
    idea: 'unready',
    isGeneral: true,
    check: `kubectl get pods,events -n ${homeOf(manifest)}`,
    takes: 2 * HOUR,
    beyond: ['changed'],
    doomsWork: true,
  };
  const repaired: Hypothesis = {
    text: `A workload that ${displayKey(key)} installs did not become ready, and a change that repairs it is rolling out.`,
    check: failing.check,
    beyond: ['under way'],
    since: failedAt,
    inject: (draft) => ({ ...revised(broken(draft), key, MENDED, withWorkload(draft, key)), rollout: ROLLOUT }),
  };
  const fetched = storedAt(cluster.objects.get(sourceNamedBy(manifest) ?? ''))?.time;
  const isUnchanged = manifest.kind === 'Kustomization' && fetched !== undefined && (cluster.now ?? 0) - fetched > HOUR;
  return [
    { ...failing, inject: broken },
    { ...failing, inject: (draft) => revised(withWorkload(draft, key), key, INJECTED, broken(draft)) },
    { ...failing, inject: (draft) => revised(broken(draft), key, 4 * INJECTED) },
    ...(isUnchanged || message !== undefined ? [] : [repaired]),
  ];
};

/** The conditions are not written at the end of an install, although the rest of the status is. */
export const lostWrites: HypothesisFamily = ({ symptom: { key } }) => {
  if (!installs(key)) return [];
  const rule = { object: key, subresource: 'status', field: 'status.conditions', code: 409 };
  const step = { at: ROLLOUT - SECOND, until: ROLLOUT + SECOND, action: { type: 'reject', rule } } as const;
  const text = `A write of the conditions of ${displayKey(key)} was lost at the end of its work.`;
  return [{ text, beyond: ['under way'], inject: (draft) => withSteps(slow(draft, key), step) }];
};

/** A commit reaches a Kustomization before the one that it depends on has applied it, which a suspended one never does. */
export const overtakenDependencies: HypothesisFamily = ({ cluster, symptom: { key, failedAt }, draft }) => {
  const manifest = draft.manifests.get(key);
  const dependencies = manifest?.kind === 'Kustomization' ? referred(manifest, 'dependency') : [];
  const overtaking = (draft: Draft, object: ObjectKey): Draft => {
    const source: Action = { type: 'reconcile', object: sourceNamedBy(manifest as KubeObject) ?? '' };
    return withAction(
      revised(withAction(draft, ATTEMPT, { type: 'suspend', object }), object, ATTEMPT),
      ATTEMPT,
      source,
    );
  };
  const suspended = dependencies.find((other) => manifestOf(cluster, other).spec?.suspend === true);
  const shared = { check: getCommand(key), since: failedAt };
  if (suspended) {
    const text = `${displayKey(suspended)} is suspended, so it does not apply the commit for which ${displayKey(key)} waits.`;
    return [{ ...shared, text, inject: (draft) => overtaking(draft, suspended) }];
  }
  return dependencies
    .filter((other) => !draft.shippedBy.has(other))
    .map((object) => ({
      ...shared,
      text: `A new commit reached ${displayKey(key)} before ${displayKey(object)} had applied it.`,
      inject: (draft) => withAction(overtaking(draft, object), ATTEMPT + 5 * SECOND, { type: 'resume', object }),
    }));
};
