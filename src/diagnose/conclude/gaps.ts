import { displayKey, type ObjectKey } from '../../../model/kubernetes/object.js';
import { valueAt } from '../../engine/json.js';
import { coOwnerOf } from '../flux/symptoms/leftovers.js';
import {
  type ClusterEvidence,
  isFluxKey,
  isShownInGit,
  isSuspended,
  liveOf,
  managersOf,
} from '../read/cluster-evidence.js';
import { getCommand, IN_FULL } from '../rebuild/commands.js';
import { applierOf } from '../rebuild/members.js';

const MOST_NAMED = 5;

const listed = (keys: readonly ObjectKey[]): string =>
  keys.slice(0, MOST_NAMED).map(displayKey).join(', ') +
  (keys.length > MOST_NAMED ? ` and ${keys.length - MOST_NAMED} more` : '');

/** What the evidence leaves out, so that a fault there would not have been seen. */
export function gapsIn(cluster: ClusterEvidence, explained: ReadonlySet<ObjectKey>): string[] {
  const suspended = [...cluster.objects.values()].filter(isSuspended);
  const note = `${listed(suspended.map(({ key }) => key))}: suspended, so nothing changes there until "flux resume".`;
  return [...(suspended.length > 0 ? [note] : []), ...ownershipGaps(cluster, explained)];
}

function ownershipGaps(cluster: ClusterEvidence, explained: ReadonlySet<ObjectKey>): string[] {
  const objects = [...cluster.objects.values()];
  const applied = objects.flatMap((evidence) => {
    const live = liveOf(evidence);
    return live && applierOf(evidence) ? [{ key: evidence.key, live, tracked: managersOf(live).length > 0 }] : [];
  });
  const anyTracked = applied.some(({ tracked }) => tracked);
  const emptied = applied.filter(
    ({ live, tracked }) => !tracked && live.whole && (anyTracked || live.askedForManagedFields),
  );
  const unowned = `${listed(emptied.map(({ key }) => key))}: no managedFields at all, so who owns which field cannot be judged.`;
  const notes = emptied.length > 0 ? [unowned] : [];
  const shared = objects.find(
    (evidence) => coOwnerOf(evidence) && !explained.has(evidence.key) && !isShownInGit(evidence),
  );
  if (shared)
    notes.push(
      `${coOwnerOf(shared)} co-owns fields that Flux applies to ${displayKey(shared.key)}, so one that Git has dropped may still be there. To see, add its manifest under a line "In Git:".`,
    );
  if (anyTracked || emptied.length > 0 || !objects.some(({ key }) => isFluxKey(key))) return notes;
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
