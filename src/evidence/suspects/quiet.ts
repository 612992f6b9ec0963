import { selectTag } from '../../../model/flux/image/select-tag.js';
import { type KubeObject, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import { MINUTE } from '../../engine/duration.js';
import { type Json, valueAt } from '../../engine/json.js';
import { ATTEMPT } from '../causes/cause.js';
import { isDefault, MOST_FIELDS } from '../defaults.js';
import { UNNAMED } from '../facts.js';
import { displayField, fieldAt, withoutField } from '../fields.js';
import { applierOf, leftoverIn, orphanedIn, quoteField } from '../leftovers.js';
import { isWell, type Observation, observation } from '../observations.js';
import { type Dossier, isFluxKey, keyFor, liveOf, type Picture, writtenOf } from '../picture.js';
import { textAt } from '../read/objects.js';
import { type Draft, draftAround, withAction, withManifest, withRemote } from '../rebuild/draft.js';
import { manifestInGit, manifestOf } from '../rebuild/manifests.js';
import { sourceKeyOf } from '../rebuild/references.js';
import { withoutMember } from '../rebuild/revise.js';
import { commitOf } from '../rebuild/to-scenario.js';
import type { Suspect } from './suspect.js';

/** What is wrong although every condition says Ready. */
export function quietTroubles(picture: Picture): Suspect[] {
  const dossiers = [...picture.dossiers.values()];
  const each = dossiers.flatMap((dossier) =>
    [leftoverField, orphan, stalePolicy].flatMap((find) => find(picture, dossier)),
  );
  return [...each, ...sharedReleases(picture, dossiers)];
}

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
const othersReady = (key: ObjectKey): Observation =>
  observation([], (moment) =>
    [...moment.objects.keys()].every((other) => other === key || !isFluxKey(other) || isWell(other, moment)),
  );

function leftoverField(picture: Picture, dossier: Dossier): Suspect[] {
  const { key } = dossier;
  const found = leftoverIn(dossier);
  const manifest = found && manifestOf(picture, key, []);
  const inGit = manifestInGit(picture, key);
  const fields =
    found?.fields
      .slice(0, MOST_FIELDS)
      .filter((path) => manifest && fieldAt(manifest, path) !== undefined && !isDefault(manifest, path)) ?? [];
  if (!found || fields.length === 0) return [];
  const leftover = { ...found, fields };
  const quotes = [...fields.map((path) => quoteField(dossier, path)), ...leftover.quotes].flatMap(
    (quote) => quote ?? [],
  );
  const stays = ({ objects }: { objects: ReadonlyMap<ObjectKey, KubeObject> }): boolean =>
    leftover.fields.every((path) => fieldAt(objects.get(key), path) !== undefined);
  const without = (before: KubeObject): KubeObject => leftover.fields.reduce<Json>(withoutField, before) as KubeObject;
  return [
    {
      key,
      symptom: `has ${leftover.fields.map(displayField).join(', ')}, which its source does not`,
      victims: [],
      afterSync: true,
      leftover,
      doubt: leftover.doubtful ? 'That matters only if the manifest is the whole of what Git has.' : undefined,
      tentative: leftover.tracked && !leftover.owner,
      observations: [observation(quotes, stays), othersReady(key)],
      draft: () => committed(picture, key, without, inGit?.stringData !== undefined),
      isOver: (moment) => !stays(moment),
    },
  ];
}

function orphan(picture: Picture, dossier: Dossier): Suspect[] {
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
