import { displayKey, type ObjectKey } from '../../model/kubernetes/object.js';
import { valueAt } from '../engine/json.js';
import { getCommand, IN_FULL } from './causes/cause.js';
import { applierOf, coOwnerOf, managersOf } from './leftovers.js';
import { isFluxKey, liveOf, type Picture } from './picture.js';

const MOST_NAMED = 5;

const listed = (keys: readonly ObjectKey[]): string =>
  keys.slice(0, MOST_NAMED).map(displayKey).join(', ') +
  (keys.length > MOST_NAMED ? ` and ${keys.length - MOST_NAMED} more` : '');

/** What the evidence leaves out, so that a fault there would not have been seen. */
export function gapsIn(picture: Picture, explained: ReadonlySet<ObjectKey>): string[] {
  const suspended = [...picture.dossiers.values()].filter(
    ({ key, sightings }) => isFluxKey(key) && valueAt(sightings.at(-1)?.object, 'spec', 'suspend') === true,
  );
  const note = `${listed(suspended.map(({ key }) => key))}: suspended, so nothing changes there until "flux resume".`;
  return [...(suspended.length > 0 ? [note] : []), ...ownershipGaps(picture, explained)];
}

function ownershipGaps(picture: Picture, explained: ReadonlySet<ObjectKey>): string[] {
  const dossiers = [...picture.dossiers.values()];
  const applied = dossiers.flatMap((dossier) => {
    const live = liveOf(dossier);
    return live && applierOf(dossier) ? [{ key: dossier.key, live, tracked: managersOf(live).length > 0 }] : [];
  });
  const anyTracked = applied.some(({ tracked }) => tracked);
  const emptied = applied.filter(
    ({ live, tracked }) => !tracked && live.whole && (anyTracked || live.askedForManagedFields),
  );
  const notes =
    emptied.length > 0
      ? [`${listed(emptied.map(({ key }) => key))}: no managedFields at all, so who owns which field cannot be judged.`]
      : [];
  const shared = dossiers.find(
    (dossier) => coOwnerOf(dossier) && !explained.has(dossier.key) && !dossier.sightings.some(({ fromGit }) => fromGit),
  );
  if (shared)
    notes.push(
      `${coOwnerOf(shared)} co-owns fields that Flux applies to ${displayKey(shared.key)}, so one that Git has dropped may still be there. To see, add its manifest under a line "In Git:".`,
    );
  if (anyTracked || emptied.length > 0 || !dossiers.some(({ key }) => isFluxKey(key))) return notes;
  const byKubectl = applied.find(({ live }) =>
    valueAt(live.object, 'metadata', 'annotations', 'kubectl.kubernetes.io/last-applied-configuration'),
  );
  if (!byKubectl && explained.size > 0) return [];
  if (!byKubectl)
    return [
      `The evidence has no managedFields, so a field that will not go would not show. For that, add the output of: kubectl get KIND NAME ${IN_FULL}`,
    ];
  return [
    `Both Flux and kubectl have applied ${displayKey(byKubectl.key)}, so it may keep fields that Git has dropped. To see, add the output of: ${getCommand(byKubectl.key, IN_FULL)}`,
  ];
}
