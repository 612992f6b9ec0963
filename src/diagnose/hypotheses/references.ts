import { displayKey, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import { valueAt } from '../../engine/json.js';
import type { Quote } from '../../report/report.js';
import {
  type ClusterEvidence,
  existenceOf,
  isFluxKey,
  liveAt,
  type Reading,
  readingsOf,
} from '../read/cluster-evidence.js';
import { timeAt } from '../read/values.js';
import { getCommand } from '../rebuild/commands.js';
import {
  type Draft,
  INJECTED,
  MENDED,
  namespacesNeeded,
  withAction,
  withMissing,
  withSteps,
} from '../rebuild/draft.js';
import { errorsOf, objectsNamedIn } from '../rebuild/errors.js';
import { referencesOf } from '../rebuild/references.js';
import { creationOf } from '../rebuild/to-scenario.js';
import type { Hypothesis, HypothesisContext, HypothesisFamily } from './hypothesis.js';

/** The cluster just as the evidence shows it. An absent object was either deleted or never created. */
export function asShown({ cluster, symptom, draft }: HypothesisContext): Hypothesis[] {
  const shared = { since: symptom.failedAt, takes: symptom.takes ?? 0, idea: '', doomsWork: true };
  const absent = [...draft.missing];
  if (absent.length === 0) return [{ ...shared, text: '', inject: (draft) => draft }];
  const quotes = absent.flatMap((key) => existenceOf(cluster, key)?.quote ?? []);
  const status = liveAt(cluster, symptom.key)?.object.status;
  const onceWorked = ['lastAppliedRevision', 'artifact', 'history'].some((field) => valueAt(status, field));
  const variants = neverOrNoLonger(absent).map((hypothesis) => ({
    ...hypothesis,
    ...shared,
    text: each(absent, 'does not exist'),
    quotes,
    isShown: true,
  }));
  return onceWorked ? variants.reverse() : variants;
}

/** Something that an object refers to was never created, was deleted, or was created late. */
export const absentReferences: HypothesisFamily = (context) => {
  const { draft, cluster, symptom } = context;
  const referred = [...new Set([...draft.manifests.values()].flatMap(referencesOf)), ...namespacesNeeded(draft)];
  return referred
    .filter((key) => !draft.shippedBy.has(key) && !draft.missing.has(key) && key !== symptom.key)
    .filter((key) => draft.manifests.has(key) || key.startsWith('Namespace/'))
    .flatMap((key) => {
      const known = existenceOf(cluster, key) ?? inUseElsewhere(cluster, draft, key);
      const absent = known ? [] : neverOrNoLonger([key]);
      const shared = { check: getCommand(key), idea: `absent ${key}` };
      return [...absent.map((hypothesis) => ({ ...hypothesis, ...shared })), ...late(context, key, known?.quote)];
    });
};

const each = (keys: readonly ObjectKey[], what: string): string =>
  keys.map((key) => `${displayKey(key)} ${what}.`).join(' ');

function neverOrNoLonger(keys: readonly ObjectKey[]): Hypothesis[] {
  const deleted = (draft: Draft, key: ObjectKey): Draft =>
    withAction(withMissing(draft, key, false), INJECTED, { type: 'delete', object: key });
  const neverCreated = (draft: Draft, key: ObjectKey): Draft => withMissing(draft, key);
  return [
    { text: each(keys, 'does not exist'), inject: (draft) => keys.reduce(neverCreated, draft) },
    { text: each(keys, 'does not exist any more'), inject: (draft) => keys.reduce(deleted, draft) },
  ];
}

function late({ cluster, symptom }: HypothesisContext, key: ObjectKey, quote: Quote | undefined): Hypothesis[] {
  const live = liveAt(cluster, key);
  const created = timeAt(live?.object, 'metadata', 'creationTimestamp');
  const own = timeAt(liveAt(cluster, symptom.key)?.object, 'metadata', 'creationTimestamp');
  if (created !== undefined && own !== undefined && created < own) return [];
  const stamp = created === undefined ? undefined : live?.quoteAt('metadata', 'creationTimestamp');
  const quotes = [quote ?? [], stamp ?? []].flat();
  const idea = `late ${key}`;
  const shared = { check: getCommand(key), quotes, since: quote ? created : symptom.failedAt, idea };
  const arrives = (draft: Draft): Draft => withAction(draft, MENDED, ...creationOf(draft, key));
  const inject = (draft: Draft): Draft => arrives(withMissing(draft, key));
  const createdLate = { ...shared, text: `${displayKey(key)} was created after it was first needed.`, inject };
  if (isFluxKey(key) || !quote) return [createdLate];
  const stall = { at: INJECTED, action: { type: 'stall', kind: parseKey(key).groupKind } } as const;
  const frozen = `${displayKey(key)} was created after the API server's watch cache for its kind had frozen.`;
  return [
    createdLate,
    {
      ...shared,
      text: frozen,
      idea: `frozen ${key}`,
      beyond: [idea],
      rare: true,
      inject: (draft) => withSteps(inject(draft), stall),
    },
  ];
}

/** A Secret exists if another object that once failed for want of it has since become Ready. */
function inUseElsewhere(cluster: ClusterEvidence, draft: Draft, key: ObjectKey): Reading | undefined {
  const { namespace, kind } = parseKey(key);
  if (kind !== 'Secret' || cluster.objects.size > MOST_SEARCHED || !draft.manifests.has(key)) return undefined;
  for (const evidence of cluster.objects.values()) {
    const last = readingsOf(evidence).at(-1);
    const missedIt = objectsNamedIn(errorsOf(evidence), namespace).includes(key);
    if (missedIt && last?.status === 'True' && parseKey(evidence.key).namespace === namespace) return last;
  }
  return undefined;
}

const MOST_SEARCHED = 500;
