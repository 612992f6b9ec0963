import { type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import { valueAt } from '../../engine/json.js';
import type { Quote } from '../../report/report.js';
import { existenceOf, isFluxKey, liveOf, type Picture, readingsOf } from '../picture.js';
import { timeOf } from '../read/page.js';
import { cluesOf, objectsNamedIn } from '../rebuild/clues.js';
import { type Draft, namespacesNeeded, withAction, withMissing, withSteps } from '../rebuild/draft.js';
import { referencesOf } from '../rebuild/references.js';
import { creationOf } from '../rebuild/to-scenario.js';
import { type Cause, type CauseFamily, type Context, getCommand, MENDED, named, STRIKES } from './cause.js';

/** Something that an object refers to never came, went, or came late. */
export const absentReferences: CauseFamily = (context) => {
  const { draft, picture, suspect } = context;
  const referred = [...new Set([...draft.manifests.values()].flatMap(referencesOf)), ...namespacesNeeded(draft)];
  const separate = referred.filter((key) => !draft.shippedBy.has(key) && key !== suspect.key);
  return separate
    .filter((key) => draft.manifests.has(key) || key.startsWith('Namespace/'))
    .flatMap((key) => {
      const known = existenceOf(picture, key) ?? inUseElsewhere(picture, draft, key);
      const absent = known?.exists ? [] : neverOrNoLonger(key, known?.quote);
      return [...absent, ...(known?.exists === false ? [] : late(context, key, known?.quote))];
    });
};

function neverOrNoLonger(key: ObjectKey, quote: Quote | undefined): Cause[] {
  const shared = { check: quote ? undefined : getCommand(key), quotes: quote ? [quote] : [], idea: `absent ${key}` };
  return [
    { ...shared, text: `${named(key)} does not exist.`, plant: (draft) => withMissing(draft, key) },
    {
      ...shared,
      text: `${named(key)} was deleted while it was still needed.`,
      plant: (draft) => withAction(withMissing(draft, key, false), STRIKES, { type: 'delete', object: key }),
    },
  ];
}

function late({ picture, suspect }: Context, key: ObjectKey, quote: Quote | undefined): Cause[] {
  const created = valueAt(liveOf(picture.dossiers.get(key))?.object, 'metadata', 'creationTimestamp');
  const stamp = liveOf(picture.dossiers.get(key))?.quoteAt('metadata', 'creationTimestamp');
  const shared = {
    check: getCommand(key),
    quotes: [quote ?? [], (created && stamp) || []].flat(),
    since: quote ? timeOf(created) : suspect.failedAt,
  };
  const plant = (draft: Draft): Draft => withAction(withMissing(draft, key), MENDED, ...creationOf(draft, key));
  const causes: Cause[] = [{ ...shared, text: `${named(key)} was created after it was first needed.`, plant }];
  if (isFluxKey(key) || !quote) return causes;
  const stall = { at: STRIKES, action: { type: 'stall', kind: parseKey(key).groupKind } } as const;
  const text = `${named(key)} was created after the API server's watch cache for its kind had frozen.`;
  return [...causes, { ...shared, text, rare: true, plant: (draft) => withSteps(plant(draft), stall) }];
}

/** A Secret exists if another object that once failed for want of it has since become Ready. */
function inUseElsewhere(picture: Picture, draft: Draft, key: ObjectKey): { exists: true; quote: Quote } | undefined {
  const { namespace, kind } = parseKey(key);
  if (kind !== 'Secret' || picture.dossiers.size > MOST_SEARCHED || !draft.manifests.has(key)) return undefined;
  for (const dossier of picture.dossiers.values()) {
    const last = readingsOf(dossier).at(-1);
    const missedIt = objectsNamedIn(cluesOf(dossier), namespace).includes(key);
    if (missedIt && last?.status === 'True' && parseKey(dossier.key).namespace === namespace)
      return { exists: true, quote: last.quote };
  }
  return undefined;
}

const MOST_SEARCHED = 500;
