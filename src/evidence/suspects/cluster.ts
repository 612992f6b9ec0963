import { FLUX_KINDS, isFluxKind, type Kind } from '../../../model/flux/kinds.js';
import { keyOf, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import { HOUR } from '../../engine/duration.js';
import { ATTEMPT } from '../causes/cause.js';
import type { Listing } from '../facts.js';
import { UNNAMED } from '../facts.js';
import { resourceName } from '../kinds.js';
import { ALIKE, likeness } from '../messages.js';
import { observation } from '../observations.js';
import { isFluxKey, keyFor, type Picture } from '../picture.js';
import { draftAround, withAction } from '../rebuild/draft.js';
import { definitionOf } from '../rebuild/manifests.js';
import type { Suspect } from './suspect.js';

const KINDS = Object.keys(FLUX_KINDS).filter(isFluxKind);

/** What is wrong with the cluster around the objects: a name that two kinds answer to, a token that has gone stale. */
export function clusterTroubles(picture: Picture): Suspect[] {
  return [...KINDS.flatMap((kind) => hiddenKind(picture, kind)), ...staleTokens(picture)];
}

const objectsOf = (picture: Picture, kind: string): ObjectKey[] =>
  [...picture.dossiers.keys()].filter((key) => key.startsWith(`${kind}.`) && isFluxKey(key));

function hiddenKind(picture: Picture, kind: Kind): Suspect[] {
  const { plural, group } = FLUX_KINDS[kind];
  const served = picture.facts.resources.filter((resource) => resource.plural === plural);
  const rival = served.find((resource) => resource.group !== group && /^[a-z0-9.-]+\.[a-z]+$/.test(resource.group));
  const atWork = objectsOf(picture, kind).filter(
    (key) =>
      picture.dossiers.get(key)?.logs.length ||
      picture.dossiers.get(key)?.sightings.some(({ form }) => form !== 'manifest'),
  );
  const covers = ({ namespace }: Listing, key: ObjectKey): boolean =>
    namespace === '*' || namespace === parseKey(key).namespace;
  const empty = picture.facts.listings.filter(
    (listing) => listing.kind === kind && listing.empty && !listing.resource.includes('.'),
  );
  const missed = empty.find((listing) => atWork.some((key) => covers(listing, key)));
  if (!rival && !missed) return [];
  const hidden = atWork
    .filter((key) => !missed || covers(missed, key))
    .sort((a, b) => mentions(picture, b) - mentions(picture, a));
  const name = missed?.resource ?? plural;
  const crd = rival && definitionOf({ kind, group: rival.group, plural });
  const proof = picture.dossiers.get(hidden[0] ?? '');
  const quotes = [missed, proof?.logs[0] ?? proof?.sightings[0], rival].flatMap((fact) => fact?.quote ?? []);
  return [
    {
      key: crd ? keyOf(crd) : (hidden[0] ?? ''),
      symptom: crd ? `also answers to the name ${name}` : `exists, but kubectl get ${name} shows nothing`,
      victims: crd ? hidden.slice(0, 1) : [],
      observations: [observation(quotes, (_, run) => run.strayLookups > 0)],
      tentative: true,
      blamesCluster: true,
      property: 'names-resolve',
      selfEvident: crd !== undefined,
      draft: () => {
        const around = draftAround(picture, hidden.slice(0, 1));
        const draft = crd
          ? withAction({ ...around, profile: 'upstream' }, 0, { type: 'apply', manifests: [crd] })
          : around;
        return withAction(draft, ATTEMPT, { type: 'kubectlGet', name, means: resourceName(kind) });
      },
      isOver: () => false,
    },
  ];
}

const mentions = (picture: Picture, key: ObjectKey): number => picture.dossiers.get(key)?.logs.length ?? 0;

/** An audit note names a controller and no object, so any object of that controller stands for them all. */
function staleTokens(picture: Picture): Suspect[] {
  const audits = new Map(picture.facts.audits.map((audit) => [audit.account, audit]));
  return [...audits.values()].flatMap(({ account, message, quote }): Suspect[] => {
    const kind = KINDS.find((candidate) => FLUX_KINDS[candidate].controller === account);
    if (!kind) return [];
    const key = objectsOf(picture, kind)[0] ?? keyFor(kind, 'flux-system', UNNAMED);
    const audited = (text: string): boolean =>
      text.includes(`:${account},`) && likeness(message, text.replace(/^.*(?=subject:)/, '')) >= ALIKE;
    return [
      {
        key,
        symptom: `is reconciled by ${account}, whose requests the API server audits as made with a stale token`,
        victims: [],
        observations: [observation([quote], (_, run) => run.audits.some(audited))],
        selfEvident: true,
        property: 'fresh-credentials',
        takes: 3 * HOUR,
        draft: () => draftAround(picture, [key]),
        isOver: () => false,
      },
    ];
  });
}
