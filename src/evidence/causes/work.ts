import { FLUX_KINDS, isFluxKind } from '../../../model/flux/kinds.js';
import { type KubeObject, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import { WORKLOAD_KINDS } from '../../../model/kubernetes/workloads/needs.js';
import type { Action, RejectRule } from '../../../model/world/action.js';
import { HOUR, MINUTE, SECOND } from '../../engine/duration.js';
import { keyFor } from '../picture.js';
import { cluesOf } from '../rebuild/clues.js';
import { type Draft, homeOf, withAction, withManifest, withSteps } from '../rebuild/draft.js';
import { standIn } from '../rebuild/manifests.js';
import { commitOf } from '../rebuild/to-scenario.js';
import { ATTEMPT, type Cause, type CauseFamily, getCommand, MENDED, named, STRIKES } from './cause.js';

const ROLLOUT = 2 * MINUTE;

const installs = (key: ObjectKey): boolean => /^(?:HelmRelease|Kustomization)\./.test(key);
const isWorkload = (key: ObjectKey): boolean => WORKLOAD_KINDS.some((kind) => key.startsWith(`${kind}/`));
const membersOf = (draft: Draft, key: ObjectKey): ObjectKey[] =>
  [...draft.shippedBy].flatMap(([member, owner]) => (owner === key ? [member] : []));

/** Gives what an object installs a workload, which waits for the Secret `needs` if that is given. */
function withWorkload(draft: Draft, owner: ObjectKey, needs?: string): Draft {
  const manifest = draft.manifests.get(owner);
  if (!manifest) return draft;
  const key =
    membersOf(draft, owner).find(isWorkload) ?? keyFor('Deployment', homeOf(manifest), manifest.metadata.name);
  const { kind, group, namespace, name } = parseKey(key);
  const workload: KubeObject = {
    apiVersion: group ? `${group}/v1` : 'v1',
    kind,
    metadata: { name, namespace },
    ...standIn(kind, name, needs),
  };
  return withManifest(draft, key, workload, owner);
}

/** What makes an object do its work a second time. */
function changeOf(draft: Draft, key: ObjectKey, needs?: string): Action[] {
  if (key.startsWith('Kustomization.')) return commitOf(withWorkload(draft, key, needs), key);
  return [{ type: 'patch', object: key, manager: 'kubectl', merge: { spec: { values: { changed: true } } } }];
}

/** The controller is killed in the middle of the first piece of work, or of a later one. */
export const interruptions: CauseFamily = ({ suspect: { key } }) => {
  const { kind } = parseKey(key);
  if (!isFluxKind(kind)) return [];
  const { controller } = FLUX_KINDS[kind];
  const restart: Action = { type: 'restart', controller };
  const slow = (draft: Draft): Draft => (installs(key) ? { ...withWorkload(draft, key), rollout: ROLLOUT } : draft);
  const shared = { idea: 'killed', check: 'kubectl get pods -n flux-system' };
  const killed = `${controller} was killed`;
  if (!installs(key))
    return [
      {
        ...shared,
        rare: true,
        text: `${killed}, and lost what it had stored.`,
        plant: (draft) => withAction(draft, STRIKES, restart),
      },
    ];
  const later = (draft: Draft): Draft => withAction(slow(draft), STRIKES, ...changeOf(draft, key));
  return [
    {
      ...shared,
      text: `${killed} in the middle of an upgrade of ${named(key)}.`,
      plant: (draft) => withAction(later(draft), STRIKES + 30 * SECOND, restart),
    },
    {
      ...shared,
      text: `${killed} in the middle of the first install of ${named(key)}.`,
      plant: (draft) => withAction(slow(draft), 30 * SECOND, restart),
    },
  ];
};

/** What is installed takes its time to become ready, never does, or does only after the controller gave up on it. */
export const unreadyWorkloads: CauseFamily = ({ suspect: { key, failedAt }, draft }) => {
  const manifest = draft.manifests.get(key);
  if (!manifest || !installs(key)) return [];
  const secret = `${manifest.metadata.name}-never-created`;
  const broken = (draft: Draft): Draft => withWorkload(draft, key, secret);
  const check = `kubectl get pods,events -n ${homeOf(manifest)}`;
  const failing = {
    text: `A workload that ${named(key)} installs does not become ready in time.`,
    idea: 'unready',
    check,
    takes: 2 * HOUR,
  };
  const upgraded = (draft: Draft): Draft => {
    const lost = { apiVersion: 'v1', kind: 'Secret', metadata: { name: secret, namespace: homeOf(manifest) } };
    const gone = keyFor('Secret', homeOf(manifest), secret);
    const first = withAction(broken(draft), 0, { type: 'apply', manifests: [lost] });
    return withAction(first, STRIKES, { type: 'delete', object: gone }, ...changeOf(draft, key, `${secret}-2`));
  };
  return [
    {
      text: `${named(key)} is waiting for a rollout that is under way.`,
      check: getCommand(key),
      since: failedAt,
      plant: (draft) => ({ ...withWorkload(draft, key), rollout: ROLLOUT }),
    },
    { ...failing, plant: broken },
    { ...failing, plant: upgraded },
  ];
};

/** The API server refuses a write: of the object's own status, or of something that it installs or prunes. */
export const refusedWrites: CauseFamily = ({ picture, suspect: { key }, draft }) => {
  const reject = (rule: RejectRule, at: number, until?: number) => (draft: Draft) =>
    withSteps(draft, { at, ...(until === undefined ? {} : { until }), action: { type: 'reject', rule } });
  const causes: Cause[] = [];
  if (draft.shippedBy.has(key)) {
    const text = `The API server refused to delete ${named(key)}`;
    causes.push({
      text: `${text} at the time when it was taken out of Git.`,
      plant: reject({ verb: 'delete', object: key, code: 403 }, STRIKES, MENDED),
    });
  }
  // A refusal that says why will be repeated. A timeout or an overloaded server says nothing about the next try.
  const final = /invalid|forbidden|denied|immutable|not declared|not allowed/i.test(
    cluesOf(picture.dossiers.get(key)).join(),
  );
  for (const member of final ? membersOf(draft, key) : []) {
    const text = `The API server refuses ${named(member)} as ${named(key)} sends it, for the reason in the message.`;
    const shared = { text, idea: `refused ${member}`, rare: true, foreignWords: true };
    const pruned = (draft: Draft): Draft => {
      const without = { ...draft, shippedBy: new Map([...draft.shippedBy].filter(([other]) => other !== member)) };
      return withAction(
        reject({ verb: 'delete', object: member, code: 403 }, STRIKES)(draft),
        ATTEMPT,
        ...commitOf(without, key),
      );
    };
    causes.push({ ...shared, plant: reject({ object: member, code: 422 }, 0) }, { ...shared, plant: pruned });
  }
  if (!isFluxKind(parseKey(key).kind)) return causes;
  const status = { object: key, subresource: 'status', field: 'status.conditions', code: 409 };
  const slow = (draft: Draft): Draft => (installs(key) ? { ...withWorkload(draft, key), rollout: ROLLOUT } : draft);
  const text = `A write of the conditions of ${named(key)} was lost at the end of its work.`;
  return [...causes, { text, plant: (draft) => reject(status, ROLLOUT - SECOND, ROLLOUT + SECOND / 10)(slow(draft)) }];
};
