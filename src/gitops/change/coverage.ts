import { posix } from 'node:path';
import { fluxKindOf } from '../../../model/flux/kinds.js';
import { displayKey, keyOf, type ObjectKey } from '../../../model/kubernetes/object.js';
import { isIgnoreFile } from '../../../model/remotes/ignore-file.js';
import type { RepositoryFacts } from '../../../model/world/repository.js';
import { SETTINGS_FILE } from '../../scenario/find-scenarios.js';
import { filesReadFor, type Survey } from '../assume/survey.js';
import { gapsOf, MAX_ROUNDS } from '../build/walk.js';
import { appliedFolderOf } from '../read/fields.js';
import { isYamlFile } from '../read/manifests.js';
import { artifactTreeOf } from '../read/source-ignore.js';
import { isInside } from '../read/tree.js';
import { type Difference, withoutLines } from './difference.js';

/** A part of the repository that was not looked into. */
interface Gap {
  readonly key: ObjectKey;
  readonly sentence: string;
  /** Nothing was seen of it, so an edit to these files, or below this folder, is not seen either. */
  readonly hides?: { readonly files: readonly string[]; readonly folder?: string };
}

function gapsIn({ walk, manifests, looks }: Survey): Gap[] {
  const patterns = manifests
    .filter((manifest) => fluxKindOf(manifest)?.creates && manifest.spec?.pathPattern)
    .map(keyOf);
  const notBuilt = (key: ObjectKey, why: string, hides?: Gap['hides']): Gap => ({
    key,
    sentence: `${displayKey(key)} was not built${hides ? '' : ' in full'}: ${why}.`,
    hides,
  });
  return [
    ...walk.builds.flatMap(({ kustomization: { manifest }, outcome }) => {
      const hides = { files: filesReadFor(outcome), folder: appliedFolderOf(manifest) };
      return gapsOf(outcome).map((gap) => notBuilt(keyOf(manifest), gap, outcome.type === 'built' ? undefined : hides));
    }),
    ...(walk.isCutShort
      ? [
          {
            key: '',
            sentence: `The Kustomizations still built something new after ${MAX_ROUNDS} rounds.`,
            hides: { files: [], folder: '.' },
          },
        ]
      : []),
    ...patterns.map((key) => notBuilt(key, 'spec.pathPattern is not modelled', { files: [], folder: '.' })),
    ...looks.flatMap(({ into, gaps = [], files = [] }) =>
      gaps.map((sentence) => ({ key: into, sentence, hides: { files } })),
    ),
  ];
}

/** What was not looked into, and why. With a change, only what that could be hidden in. */
export function uncheckedIn(head: Survey, difference?: Difference): string[] {
  if (!difference) return [...new Set(gapsIn(head).map(({ sentence }) => sentence))];
  const { base, files } = difference;
  const unread = unreadIn(difference).filter(isYamlFile);
  const isEdited = (folder: string | undefined): boolean => unread.some((path) => folder && isInside(path, folder));
  const isAffected = ({ key, hides }: Gap): boolean =>
    hides !== undefined &&
    (difference.changed.has(key) || hides.files.some((file) => files.origins.has(file)) || isEdited(hides.folder));
  const old = new Set(gapsIn(base).map(({ sentence }) => withoutLines(sentence)));
  const gaps = gapsIn(head).filter((gap) => !old.has(withoutLines(gap.sentence)) || isAffected(gap));
  const sourceless = head.walk.builds.flatMap(({ kustomization: { manifest }, outcome }) => {
    const folder = appliedFolderOf(manifest);
    const isOld = !difference.rebuilt.has(keyOf(manifest)) && outcome.type === 'absent';
    return isOld && folder !== '.' && isEdited(folder) ? [displayKey(keyOf(manifest))] : [];
  });
  const submodules = files.submodules.filter((folder) => [...head.filesRead].some((file) => isInside(file, folder)));
  return [
    ...new Set(gaps.map(({ sentence }) => sentence)),
    ...sourceless.map((name) => `${name} was not built: its folder has changed, but no manifest creates its source.`),
    ...suspendedAbove(difference).map(
      (key) => `The change below ${displayKey(key)} was not checked: that is suspended.`,
    ),
    ...submodules.map(
      (folder) => `The change to the submodule ${folder} was not checked: its earlier files are not at hand.`,
    ),
  ];
}

/** The suspended objects that would have to apply a new or changed one. */
function suspendedAbove({ head: { walk }, created, updated, after }: Difference): ObjectKey[] {
  const owners = [...created, ...updated].flatMap((key) => after.get(key) ?? []).flatMap(({ by }) => by ?? []);
  const isRead = (key: ObjectKey): boolean => walk.builds.some((one) => keyOf(one.kustomization.manifest) === key);
  return [...new Set(owners)].filter((key) => walk.inventory.get(key)?.manifest.spec?.suspend === true && isRead(key));
}

/** The changed files that neither commit's builds read, by their paths from the root. */
function unreadIn({ base, head, files: { added, modified, removed, before, after } }: Difference): string[] {
  return [...added, ...modified, ...removed].sort().filter((path) => {
    const origin = (after.files.get(path) ?? before.files.get(path))?.origin ?? '';
    const isSetting = isIgnoreFile(path) || posix.basename(path) === SETTINGS_FILE;
    return !isSetting && !head.filesRead.has(origin) && !base.filesRead.has(origin);
  });
}

/** The edited files that only builds read whose objects are as they were, such as a patch that matches nothing. */
function idleIn(difference: Difference): string[] {
  const { base, head, files, changed, rebuilt } = difference;
  const owners = new Set([...changed].flatMap((key) => difference.versionsOf(key)).map(({ by }) => by));
  const effective = new Set([
    ...[...base.walk.builds, ...head.walk.builds].flatMap(({ kustomization, outcome }) => {
      const key = keyOf(kustomization.manifest);
      const isIdle = outcome.type === 'built' && outcome.gaps.length === 0 && !owners.has(key) && !rebuilt.has(key);
      return isIdle ? [] : filesReadFor(outcome);
    }),
    ...head.looks.flatMap((look) => look.files ?? []),
  ]);
  const origins = files.modified.flatMap((path) => files.after.files.get(path)?.origin ?? []);
  return origins.filter((origin) => head.filesRead.has(origin) && !effective.has(origin));
}

export function checkedIn(head: Survey, difference?: Difference): RepositoryFacts['checked'] {
  const counts = { objects: new Set(head.all.map(({ manifest }) => keyOf(manifest))).size, files: head.filesRead.size };
  return { ...counts, unreached: difference ? unreachedIn(difference) : [] };
}

function unreachedIn(difference: Difference): RepositoryFacts['checked']['unreached'] {
  const { before, after } = difference.files;
  const delivered = artifactTreeOf(after, difference.head.walk.bootstrap.source.manifest);
  const isCutOff = difference.held.size > 0;
  const reasonFor = (path: string): string => {
    if (!after.files.has(path)) return 'it is removed, and this cluster did not read it';
    if (!isYamlFile(path)) return 'it is not YAML, and no overlay of this cluster reads it';
    if (!delivered.files.has(path)) return "it is left out of the source's artifact";
    return `no kustomization of this cluster ${isCutOff ? 'that builds ' : ''}lists it`;
  };
  const originOf = (path: string): string => (after.files.get(path) ?? before.files.get(path))?.origin ?? path;
  return [
    ...idleIn(difference).map((file) => ({ file, because: 'it is read, but the edit changes no object' })),
    ...unreadIn(difference).map((path) => ({ file: originOf(path), because: reasonFor(path) })),
  ];
}
