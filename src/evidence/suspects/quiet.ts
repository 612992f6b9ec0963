import { selectTag } from '../../../model/flux/image/select-tag.js';
import { parseKey } from '../../../model/kubernetes/object.js';
import { MINUTE } from '../../engine/duration.js';
import { type Json, valueAt } from '../../engine/json.js';
import { ATTEMPT } from '../causes/cause.js';
import { observation } from '../observations.js';
import { type Dossier, liveOf, type Picture, writtenOf } from '../picture.js';
import { textAt } from '../read/objects.js';
import { type Draft, draftAround, withAction, withRemote } from '../rebuild/draft.js';
import { manifestOf } from '../rebuild/manifests.js';
import { sourceKeyOf } from '../rebuild/references.js';
import { leftoverField, orphan } from './left-behind.js';
import type { Suspect } from './suspect.js';

/** What is wrong although every condition says Ready. */
export function quietTroubles(picture: Picture): Suspect[] {
  const dossiers = [...picture.dossiers.values()];
  const each = dossiers.flatMap((dossier) =>
    [leftoverField, orphan, stalePolicy].flatMap((find) => find(picture, dossier)),
  );
  return [...each, ...sharedReleases(picture, dossiers)];
}

const chosenTag = (policy: Json | undefined): string | undefined =>
  textAt(policy, 'status', 'latestRef', 'tag') ?? textAt(policy, 'status', 'latestImage')?.split(':').at(-1);

function stalePolicy(picture: Picture, dossier: Dossier): Suspect[] {
  const { key } = dossier;
  const live = key.startsWith('ImagePolicy.') ? liveOf(dossier) : undefined;
  const chosen = chosenTag(live?.object);
  if (!live || chosen === undefined) return [];
  const manifest = manifestOf(picture, key, []);
  const source = sourceKeyOf(manifest) ?? '';
  const repository = liveOf(picture.dossiers.get(source));
  const scanned = valueAt(repository?.object, 'status', 'lastScanResult');
  const listed = valueAt(scanned, 'latestTags');
  const tags = Array.isArray(listed) ? listed.map(String) : [];
  const best = valueAt(manifest.spec, 'filterTags') ? undefined : selectTag(manifest.spec ?? {}, [chosen, ...tags]);
  if (!repository || !best || !('tag' in best) || best.tag === chosen) return [];
  const quotes = [live.quoteAt('status', 'latestImage'), repository.quoteAt('status', 'lastScanResult', 'latestTags')];
  const draft = (): Draft => {
    const around = draftAround(picture, [key]);
    const remote = around.remotes.get(source);
    if (!remote) return around;
    const scanned = withRemote(
      { ...around, manifests: new Map([...around.manifests].filter(([other]) => other !== key)) },
      remote,
      { tags: [chosen] },
    );
    return withAction(withAction(scanned, MINUTE, { type: 'apply', manifests: [manifest] }), ATTEMPT, {
      type: 'publish',
      remote: remote.name,
      tag: best.tag,
    });
  };
  return [
    {
      key,
      symptom: `has chosen ${chosen}, although its repository has ${best.tag}`,
      victims: [],
      afterSync: true,
      observations: [
        observation(
          quotes,
          ({ objects }) =>
            chosenTag(objects.get(key)) === chosen &&
            JSON.stringify(objects.get(source)?.status).includes('"tagCount":2'),
        ),
      ],
      draft,
      isOver: ({ objects }) => chosenTag(objects.get(key)) !== chosen,
    },
  ];
}

/** Helm knows a release by its name and storage namespace, so two objects that agree on both are about one. */
function sharedReleases(picture: Picture, dossiers: readonly Dossier[]): Suspect[] {
  const groups = new Map<string, Dossier[]>();
  for (const dossier of dossiers.filter(({ key }) => key.startsWith('HelmRelease.'))) {
    const spec = liveOf(dossier) && writtenOf(dossier)?.object.spec;
    if (!spec || valueAt(spec, 'kubeConfig') || valueAt(spec, 'suspend') === true) continue;
    const { namespace, name } = parseKey(dossier.key);
    const release = textAt(spec, 'releaseName') ?? [textAt(spec, 'targetNamespace') ?? [], name].flat().join('-');
    const id = `${textAt(spec, 'storageNamespace') ?? namespace}/${release}`;
    groups.set(id, [...(groups.get(id) ?? []).slice(0, 2), dossier]);
  }
  return [...groups].flatMap(([id, [first, ...others]]): Suspect[] => {
    if (!first || others.length === 0) return [];
    const quotes = [first, ...others].flatMap((dossier) => liveOf(dossier)?.quoteAt('spec', 'releaseName') ?? []);
    const victims = others.map(({ key }) => key);
    const draft = (): Draft => draftAround(picture, [first.key, ...victims]);
    const observations = [observation(quotes, () => true)];
    return [
      {
        key: first.key,
        symptom: `shares the Helm release ${id} with another`,
        victims,
        observations,
        selfEvident: true,
        tentative: true,
        draft,
        isOver: () => false,
      },
    ];
  });
}
