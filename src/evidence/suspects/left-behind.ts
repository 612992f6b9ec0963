import { type KubeObject, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import { type Json, valueAt } from '../../engine/json.js';
import { ATTEMPT } from '../causes/cause.js';
import { isDefault, MOST_FIELDS } from '../defaults.js';
import { UNNAMED } from '../facts.js';
import { displayField, fieldAt, withoutField } from '../fields.js';
import { applierOf, type Leftover, leftoverIn, orphanedIn, quoteField } from '../leftovers.js';
import { isWell, type Observation, observation } from '../observations.js';
import { type Dossier, isFluxKey, keyFor, type Picture } from '../picture.js';
import { type Draft, draftAround, withAction, withManifest } from '../rebuild/draft.js';
import { manifestInGit, manifestOf } from '../rebuild/manifests.js';
import { withoutMember } from '../rebuild/revise.js';
import { commitOf } from '../rebuild/to-scenario.js';
import type { Suspect } from './suspect.js';

/** The object as a Kustomization brings it, and a commit that changes it to `after` or takes it out. */
function committed(
  picture: Picture,
  key: ObjectKey,
  after: (before: KubeObject) => KubeObject | undefined,
  inClear = false,
): Draft {
  const applier = applierOf(picture.dossiers.get(key)) ?? keyFor('Kustomization', 'flux-system', UNNAMED);
  const around = draftAround(picture, [key, applier]);
  const before = around.manifests.get(key);
  const spelt = (manifest: KubeObject): KubeObject =>
    inClear ? { ...manifest, data: undefined, stringData: manifest.data } : manifest;
  const draft = before ? withManifest(around, key, spelt(before), applier) : around;
  const changed = before && after(before);
  const later = changed ? withManifest(draft, key, spelt(changed)) : withoutMember(draft, key);
  return withAction(draft, ATTEMPT, ...commitOf(later, applier));
}

/** With its source or its Kustomization failing, an object would differ from Git for a reason that shows. */
export const othersReady = (key: ObjectKey): Observation =>
  observation([], (moment) =>
    [...moment.objects.keys()].every((other) => other === key || !isFluxKey(other) || isWell(other, moment)),
  );

export function leftoverField(picture: Picture, dossier: Dossier): Suspect[] {
  const found = leftoverIn(dossier);
  const manifest = found && manifestOf(picture, dossier.key, []);
  const fields =
    found?.fields
      .slice(0, MOST_FIELDS)
      .filter((path) => manifest && fieldAt(manifest, path) !== undefined && !isDefault(manifest, path)) ?? [];
  if (!found || fields.length === 0) return [];
  const inClear = manifestInGit(picture, dossier.key)?.stringData !== undefined;
  return [keeping(picture, dossier, { ...found, fields }, inClear)];
}

/** An object that keeps fields after a commit has taken them out. `inClear`: Git has its data as `stringData`. */
export function keeping(picture: Picture, dossier: Dossier, leftover: Leftover, inClear: boolean): Suspect {
  const { key } = dossier;
  const quotes = [...leftover.fields.map((path) => quoteField(dossier, path)), ...leftover.quotes].flatMap(
    (quote) => quote ?? [],
  );
  const stays = ({ objects }: { objects: ReadonlyMap<ObjectKey, KubeObject> }): boolean =>
    leftover.fields.every((path) => fieldAt(objects.get(key), path) !== undefined);
  const without = (before: KubeObject): KubeObject => leftover.fields.reduce<Json>(withoutField, before) as KubeObject;
  return {
    key,
    symptom: `has ${leftover.fields.map(displayField).join(', ')}, which its source does not`,
    victims: [],
    afterSync: true,
    leftover,
    doubt: leftover.doubtful ? 'That matters only if the manifest is the whole of what Git has.' : undefined,
    tentative: leftover.tracked && !leftover.owner,
    observations: [observation(quotes, stays), othersReady(key)],
    draft: () => committed(picture, key, without, inClear),
    isOver: (moment) => !stays(moment),
  };
}

export function orphan(picture: Picture, dossier: Dossier): Suspect[] {
  const { key } = dossier;
  const quotes = orphanedIn(picture, dossier);
  const applier = applierOf(dossier);
  if (!quotes || !applier) return [];
  const dropped = observation(quotes, ({ objects }) => {
    const inventory = JSON.stringify(valueAt(objects.get(applier), 'status', 'inventory') ?? '');
    return (
      objects.has(key) && !inventory.includes(`_${parseKey(key).name}_${parseKey(key).group}_${parseKey(key).kind}"`)
    );
  });
  return [
    {
      key,
      symptom: 'still exists, although its Kustomization prunes and no longer lists it',
      victims: [],
      afterSync: true,
      observations: [dropped, othersReady(key)],
      draft: () => committed(picture, key, () => undefined),
      isOver: ({ objects }) => !objects.has(key),
    },
  ];
}
