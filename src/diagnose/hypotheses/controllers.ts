import { fluxKindOf } from '../../../model/flux/kinds.js';
import { displayKey, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import type { Action } from '../../../model/world/action.js';
import { DAY, MINUTE, SECOND } from '../../engine/duration.js';
import { liveAt, managersOf } from '../read/cluster-evidence.js';
import { stringAt } from '../read/values.js';
import { getCommand, IN_FULL } from '../rebuild/commands.js';
import { ATTEMPT, type Draft, INJECTED, withAction, withSteps } from '../rebuild/draft.js';
import type { Hypothesis, HypothesisFamily } from './hypothesis.js';
import { absentReferences } from './references.js';

export const PODS = 'kubectl get pods -n flux-system';

export const controllerOf = (key: ObjectKey): string[] => [fluxKindOf(key)?.controller ?? []].flat();

/** A controller's pod is replaced and its disk lost. */
export const restarts: HypothesisFamily = ({ draft, symptom: { failedAt } }) =>
  [...new Set([...draft.manifests.keys()].flatMap(controllerOf))].flatMap((controller): Hypothesis[] => {
    const text = `${controller} was restarted, and lost what it had stored.`;
    const inject = (draft: Draft): Draft => withAction(draft, INJECTED, { type: 'restart', controller });
    return [{ text, check: PODS, since: failedAt, isGeneral: true, inject }];
  });

/** A controller sees no change to the object's kind, for a moment or for good. */
export const unseenChanges: HypothesisFamily = ({ symptom: { key, failedAt } }) =>
  controllerOf(key).flatMap((controller): Hypothesis[] => {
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
export const periodicReplacer: HypothesisFamily = (context) => {
  const { cluster, symptom, draft } = context;
  const { key } = symptom;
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
  const quotes = seen && manager ? [seen.quoteAt('metadata', 'managedFields', String(index), 'manager')] : [];
  // Losing its finalizer does harm only to an object that has failed once, here for want of something that came late.
  return absentReferences(context)
    .filter(({ idea }) => idea?.startsWith('late'))
    .map((late) => ({
      text: `${late.text} Another writer${manager ? `, probably ${manager},` : ''} keeps replacing ${displayKey(key)}, which strips its finalizer.`,
      idea: 'replaced',
      check: getCommand(key, `--watch ${IN_FULL}`),
      quotes: [...(late.quotes ?? []), ...quotes],
      rare: true,
      inject: (draft) => withSteps(late.inject(draft), { at: INJECTED, every: 5 * MINUTE, action }),
    }));
};

export const agedAccount: HypothesisFamily = () => [
  {
    text: 'The controller has been running for longer than its service account token lasts.',
    check: PODS,
    takes: 400 * DAY,
    inject: (draft) => draft,
  },
];

export const onK3s: HypothesisFamily = () => [
  {
    text: 'The cluster is k3s, which comes with CRDs of its own.',
    check: 'kubectl get crds',
    inject: (draft) => ({ ...draft, profile: 'k3s' }),
  },
];
