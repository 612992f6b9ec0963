import { FLUX_KINDS, isFluxKind } from '../../../model/flux/kinds.js';
import { type KubeObject, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import type { Action } from '../../../model/world/action.js';
import { HOUR, MINUTE, SECOND } from '../../engine/duration.js';
import { storedAt } from '../picture.js';
import { type Draft, withAction, withSteps } from '../rebuild/draft.js';
import { homeOf } from '../rebuild/members.js';
import { referencesOf, sourceKeyOf } from '../rebuild/references.js';
import { installs, revised, withWorkload } from '../rebuild/revise.js';
import { ATTEMPT, type Cause, type CauseFamily, getCommand, MENDED, named, STRIKES } from './cause.js';

const ROLLOUT = 2 * MINUTE;
const PODS = 'kubectl get pods -n flux-system';

const controllerOf = (key: ObjectKey): string[] => {
  const { kind } = parseKey(key);
  return isFluxKind(kind) ? [FLUX_KINDS[kind].controller] : [];
};

const slow = (draft: Draft, key: ObjectKey): Draft =>
  installs(key) ? { ...withWorkload(draft, key), rollout: ROLLOUT } : draft;

/** A controller is killed in the middle of the first piece of work, or of a later one. */
export const interruptions: CauseFamily = ({ picture, suspect: { key } }) =>
  (installs(key) ? controllerOf(key) : []).flatMap((controller) => {
    const restart: Action = { type: 'restart', controller };
    const shared = { idea: 'killed', check: PODS, beyond: ['changed', 'under way'] };
    const killed = `${controller} was killed in the middle of`;
    const later: Cause = {
      ...shared,
      text: `${killed} an upgrade of ${named(key)}.`,
      plant: (draft) => withAction(revised(slow(draft, key), key, STRIKES), STRIKES + 30 * SECOND, restart),
    };
    const first: Cause = {
      ...shared,
      text: `${killed} the first install of ${named(key)}.`,
      plant: (draft) => withAction(slow(draft, key), 30 * SECOND, restart),
    };
    const asked: Cause = {
      text: `${named(key)} was asked to reconcile while it waited for a rollout.`,
      rare: true,
      plant: (draft) => withAction(slow(draft, key), 30 * SECOND, { type: 'reconcile', object: key }),
    };
    const isFirst = picture.facts.revisions.some(({ status }) => status === 'pending-install');
    return [...(isFirst ? [first, later] : [later, first]), asked];
  });

/** A controller's pod is replaced and its disk lost, perhaps while its remotes are slow. */
export const restarts: CauseFamily = ({ draft, suspect: { key, failedAt } }) =>
  [...new Set([...draft.manifests.keys()].flatMap(controllerOf))].flatMap((controller): Cause[] => {
    const shared = {
      text: `${controller} was restarted, and lost what it had stored.`,
      check: PODS,
      since: failedAt,
      rare: true,
    };
    const restart: Action = { type: 'restart', controller };
    const delay = (draft: Draft, at: number, delay: number): Draft =>
      withAction(
        draft,
        at,
        ...[...draft.remotes.values()].map(({ name }): Action => ({ type: 'setRemote', remote: name, delay })),
      );
    const meanwhile = (draft: Draft): Draft => {
      const restarted = withAction(delay(draft, STRIKES, 10 * SECOND), STRIKES + SECOND, restart);
      return delay(
        withAction(restarted, STRIKES + 2 * SECOND, { type: 'reconcile', object: key }),
        STRIKES + MINUTE,
        0,
      );
    };
    return [
      { ...shared, plant: (draft) => withAction(draft, STRIKES, restart) },
      { ...shared, plant: meanwhile },
    ];
  });

/** What is installed takes its time to become ready, or is not ready before the controller gives up on it. */
export const unreadyWorkloads: CauseFamily = ({ picture, suspect: { key, failedAt, message }, draft }) => {
  const manifest = draft.manifests.get(key);
  if (!manifest || !installs(key)) return [];
  const broken = (draft: Draft): Draft => withWorkload(draft, key, 'never-created');
  const text = `A workload that ${named(key)} installs does not become ready in time.`;
  const failing = {
    text,
    idea: 'unready',
    check: `kubectl get pods,events -n ${homeOf(manifest)}`,
    takes: 2 * HOUR,
    beyond: ['changed'],
    doomsWork: true,
  };
  const repaired: Cause = {
    text: `A workload that ${named(key)} installs did not become ready, and a change that repairs it is rolling out.`,
    check: failing.check,
    beyond: ['under way'],
    since: failedAt,
    plant: (draft) => ({ ...revised(broken(draft), key, MENDED, withWorkload(draft, key)), rollout: ROLLOUT }),
  };
  const fetched = storedAt(picture.dossiers.get(sourceKeyOf(manifest) ?? ''))?.time;
  const isUnchanged = manifest.kind === 'Kustomization' && fetched !== undefined && (picture.now ?? 0) - fetched > HOUR;
  return [
    {
      text: `${named(key)} is waiting for a rollout that is under way.`,
      idea: 'under way',
      check: getCommand(key),
      since: failedAt,
      plant: (draft) => slow(draft, key),
    },
    { ...failing, plant: broken },
    { ...failing, plant: (draft) => revised(withWorkload(draft, key), key, STRIKES, broken(draft)) },
    { ...failing, plant: (draft) => revised(broken(draft), key, 4 * STRIKES) },
    ...(isUnchanged || message !== undefined ? [] : [repaired]),
  ];
};

/** The conditions are not written at the end of a piece of work, although the rest of the status is. */
export const lostWrites: CauseFamily = ({ suspect: { key } }) => {
  if (!installs(key)) return [];
  const rule = { object: key, subresource: 'status', field: 'status.conditions', code: 409 };
  const step = { at: ROLLOUT - SECOND, until: ROLLOUT + SECOND, action: { type: 'reject', rule } } as const;
  const text = `A write of the conditions of ${named(key)} was lost at the end of its work.`;
  return [{ text, beyond: ['under way'], plant: (draft) => withSteps(slow(draft, key), step) }];
};

/** A controller sees no change to the object's kind, for a moment or for good. */
export const unseenChanges: CauseFamily = ({ suspect: { key, failedAt, unobserved } }) =>
  (unobserved ? controllerOf(key) : []).flatMap((controller): Cause[] => {
    const stall: Action = { type: 'stall', kind: parseKey(key).groupKind, controller };
    return [
      {
        text: `${controller} has not got to it yet.`,
        check: getCommand(key),
        since: failedAt,
        plant: (draft) => withAction(draft, ATTEMPT - SECOND, { type: 'restart', controller, down: 5 * MINUTE }),
      },
      {
        text: `${controller} is not running, or its watch has stopped delivering.`,
        check: PODS,
        plant: (draft) => withAction(draft, STRIKES, stall),
      },
    ];
  });

/** A commit reaches a Kustomization before the one that it depends on has applied it. */
export const overtakenDependencies: CauseFamily = ({ suspect: { key, failedAt }, draft }) => {
  const manifest = draft.manifests.get(key);
  const dependencies = manifest?.kind === 'Kustomization' ? referencesOf(manifest) : [];
  return dependencies
    .filter((other) => other.startsWith('Kustomization.') && !draft.shippedBy.has(other))
    .map((object) => ({
      text: `A new commit reached ${named(key)} before ${named(object)} had applied it.`,
      check: getCommand(key),
      since: failedAt,
      plant: (draft) => {
        const source: Action = { type: 'reconcile', object: sourceKeyOf(manifest as KubeObject) ?? '' };
        const held = revised(withAction(draft, ATTEMPT, { type: 'suspend', object }), object, ATTEMPT);
        return withAction(withAction(held, ATTEMPT, source), ATTEMPT + 5 * SECOND, { type: 'resume', object });
      },
    }));
};
