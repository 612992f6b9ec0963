import { fluxKindOf } from '../../../model/flux/kinds.js';
import { displayKey, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import type { Action } from '../../../model/world/action.js';
import { DAY, MINUTE, SECOND } from '../../engine/duration.js';
import { liveAt, managersOf } from '../read/cluster-evidence.js';
import { stringAt } from '../read/values.js';
import { getCommand, IN_FULL } from '../rebuild/commands.js';
import { ATTEMPT, type Draft, INJECTED, withAction, withSteps } from '../rebuild/draft.js';
import type { Hypothesis, HypothesisFamily } from './hypothesis.js';

export const PODS = 'kubectl get pods -n flux-system';

export const controllerOf = (key: ObjectKey): string[] => [fluxKindOf(key)?.controller ?? []].flat();

/** A controller's pod is replaced and its disk lost, perhaps while its remotes are slow. */
export const restarts: HypothesisFamily = ({ draft, symptom: { key, failedAt } }) =>
  [...new Set([...draft.manifests.keys()].flatMap(controllerOf))].flatMap((controller): Hypothesis[] => {
    const text = `${controller} was restarted, and lost what it had stored.`;
    const shared = { text, check: PODS, since: failedAt, rare: true };
    const restart: Action = { type: 'restart', controller };
    const delayed = (delay: number): Action[] =>
      [...draft.remotes.values()].map(({ name }) => ({ type: 'setRemote', remote: name, delay }));
    const meanwhile = (draft: Draft): Draft => {
      const restarted = withAction(withAction(draft, INJECTED, ...delayed(10 * SECOND)), INJECTED + SECOND, restart);
      const asked = withAction(restarted, INJECTED + 2 * SECOND, { type: 'reconcile', object: key });
      return withAction(asked, INJECTED + MINUTE, ...delayed(0));
    };
    return [
      { ...shared, inject: (draft) => withAction(draft, INJECTED, restart) },
      { ...shared, inject: meanwhile },
    ];
  });

/** A controller sees no change to the object's kind, for a moment or for good. */
export const unseenChanges: HypothesisFamily = ({ symptom: { key, failedAt, unobserved } }) =>
  (unobserved ? controllerOf(key) : []).flatMap((controller): Hypothesis[] => {
    const stall: Action = { type: 'stall', kind: parseKey(key).groupKind, controller };
    return [
      {
        text: `${controller} has not got to it yet.`,
        check: getCommand(key),
        since: failedAt,
        inject: (draft) => withAction(draft, ATTEMPT - SECOND, { type: 'restart', controller, down: 5 * MINUTE }),
      },
      {
        text: `${controller} is not running, or its watch has stopped delivering.`,
        check: PODS,
        inject: (draft) => withAction(draft, INJECTED, stall),
      },
    ];
  });

/** Another writer replaces the object again and again, as a forced Helm upgrade or `kubectl replace` does. */
export const periodicReplacer: HypothesisFamily = ({ cluster, symptom: { key }, draft }) => {
  const manifest = draft.manifests.get(key);
  const kind = fluxKindOf(key);
  if (!manifest || !kind) return [];
  const seen = liveAt(cluster, key);
  const writers = (seen ? managersOf(seen) : []).map((entry) =>
    entry.subresource ? undefined : stringAt(entry, 'manager'),
  );
  const index = writers.findIndex((manager) => manager !== undefined && manager !== kind.controller);
  const manager = writers[index];
  const action: Action = { type: 'replace', manifests: [manifest], manager: manager ?? 'kubectl-replace' };
  return [
    {
      text: `Another writer${manager ? `, probably ${manager},` : ''} keeps replacing ${displayKey(key)}, which strips its finalizer.`,
      check: getCommand(key, `--watch ${IN_FULL}`),
      quotes: seen && manager ? [seen.quoteAt('metadata', 'managedFields', String(index), 'manager')] : [],
      rare: true,
      inject: (draft) => withSteps(draft, { at: INJECTED, every: 5 * MINUTE, action }),
    },
  ];
};

export const surroundings: HypothesisFamily = ({ cluster }) => [
  {
    text: 'Flux was upgraded from the release before, with its storage kept.',
    rare: true,
    inject: (draft) => ({ ...draft, upgradedAt: INJECTED }),
  },
  {
    text: 'The controller has been running for longer than its service account token lasts.',
    check: PODS,
    takes: 400 * DAY,
    rare: true,
    inject: (draft) => draft,
  },
  ...(cluster.facts.profiles.length > 0 ? [] : [ON_K3S]),
];

const ON_K3S: Hypothesis = {
  text: 'The cluster is k3s, which comes with CRDs of its own.',
  check: 'kubectl get crds',
  rare: true,
  inject: (draft) => ({ ...draft, profile: 'k3s' }),
};
