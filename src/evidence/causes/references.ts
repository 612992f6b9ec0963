import { type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import { valueAt } from '../../engine/json.js';
import type { Quote } from '../../report/report.js';
import { existenceOf, isFluxKey, liveOf, type Picture, readingsOf } from '../picture.js';
import { textAt } from '../read/objects.js';
import { timeOf } from '../read/page.js';
import { cluesOf, objectsNamedIn } from '../rebuild/clues.js';
import { type Draft, namespacesNeeded, withAction, withMissing, withSteps } from '../rebuild/draft.js';
import { referencesOf } from '../rebuild/references.js';
import { creationOf } from '../rebuild/to-scenario.js';
import { type Cause, type CauseFamily, type Context, getCommand, MENDED, named, STRIKES } from './cause.js';

/** The cluster just as the evidence shows it. What is known to be absent either went or never came. */
export function asShown({ picture, suspect, draft }: Context): Cause[] {
  const shared = { since: suspect.failedAt, takes: suspect.takes ?? 0, idea: '', doomsWork: true };
  const absent = [...draft.missing];
  if (absent.length === 0) return [{ ...shared, text: '', plant: (draft) => draft }];
  const quotes = absent.flatMap((key) => existenceOf(picture, key)?.quote ?? []);
  const status = liveOf(picture.dossiers.get(suspect.key))?.object.status;
  const onceWorked = ['lastAppliedRevision', 'artifact', 'history'].some((field) => valueAt(status, field));
  const variants = neverOrNoLonger(absent).map((cause) => ({ ...cause, ...shared, quotes }));
  return onceWorked ? variants.reverse() : variants;
}

/** Something that an object refers to never came, went, came late, or was gone for a while. */
export const absentReferences: CauseFamily = (context) => {
  const { draft, picture, suspect } = context;
  const referred = [...new Set([...draft.manifests.values()].flatMap(referencesOf)), ...namespacesNeeded(draft)];
  return referred
    .filter((key) => !draft.shippedBy.has(key) && !draft.missing.has(key) && key !== suspect.key)
    .filter((key) => draft.manifests.has(key) || key.startsWith('Namespace/'))
    .flatMap((key) => {
      const known = existenceOf(picture, key) ?? inUseElsewhere(picture, draft, key);
      const absent = known
        ? []
        : neverOrNoLonger([key]).map((cause) => ({ ...cause, check: getCommand(key), idea: `absent ${key}` }));
      return [...absent, ...late(context, key, known?.quote)];
    });
};

function neverOrNoLonger(keys: readonly ObjectKey[]): Cause[] {
  const each = (what: string): string => keys.map((key) => `${named(key)} ${what}.`).join(' ');
  const deleted = (draft: Draft, key: ObjectKey): Draft =>
    withAction(withMissing(draft, key, false), STRIKES, { type: 'delete', object: key });
  const command = `kubectl apply -f <the manifest of ${keys.map(named).join(', ')}>`;
  const undo = {
    action: 'create-missing',
    command,
    steps: (draft: Draft) => keys.flatMap((key) => creationOf(draft, key)),
  };
  return [
    {
      undo,
      text: each('does not exist'),
      plant: (draft) => keys.reduce((changed, key) => withMissing(changed, key), draft),
    },
    { undo, text: each('was deleted while it was still needed'), plant: (draft) => keys.reduce(deleted, draft) },
  ];
}

function late({ picture, suspect }: Context, key: ObjectKey, quote: Quote | undefined): Cause[] {
  const live = liveOf(picture.dossiers.get(key));
  const created = timeOf(textAt(live?.object, 'metadata', 'creationTimestamp'));
  const own = timeOf(textAt(liveOf(picture.dossiers.get(suspect.key))?.object, 'metadata', 'creationTimestamp'));
  if (created !== undefined && own !== undefined && created < own) return [];
  const stamp = created === undefined ? undefined : live?.quoteAt('metadata', 'creationTimestamp');
  const quotes = [quote ?? [], stamp ?? []].flat();
  const idea = `late ${key}`;
  const shared = { check: getCommand(key), quotes, since: quote ? created : suspect.failedAt, idea };
  const arrives = (draft: Draft): Draft => withAction(draft, MENDED, ...creationOf(draft, key));
  const plant = (draft: Draft): Draft => arrives(withMissing(draft, key));
  const causes: Cause[] = [{ ...shared, text: `${named(key)} was created after it was first needed.`, plant }];
  if (isFluxKey(key) || !quote) return causes;
  const stall = { at: STRIKES, action: { type: 'stall', kind: parseKey(key).groupKind } } as const;
  const frozen = `${named(key)} was created after the API server's watch cache for its kind had frozen.`;
  return [
    ...causes,
    {
      ...shared,
      text: `${named(key)} was gone for a while, and is back.`,
      plant: (draft) => arrives(withAction(draft, STRIKES, { type: 'delete', object: key })),
    },
    {
      ...shared,
      text: frozen,
      idea: `frozen ${key}`,
      beyond: [idea],
      rare: true,
      plant: (draft) => withSteps(plant(draft), stall),
    },
  ];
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
