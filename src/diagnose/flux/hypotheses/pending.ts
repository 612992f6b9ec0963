import { conditionOf } from '../../../../model/flux/common/conditions.js';
import { displayKey, type KubeObject, type ObjectKey } from '../../../../model/kubernetes/object.js';
import type { Action } from '../../../../model/world/action.js';
import { SECOND } from '../../../engine/duration.js';
import type { Quote } from '../../../report/report.js';
import type { Hypothesis, HypothesisContext } from '../../hypotheses/hypothesis.js';
import { type ClusterEvidence, isShownInGit, liveAt } from '../../read/cluster-evidence.js';
import { stringAt } from '../../read/values.js';
import { buildCommand } from '../../rebuild/commands.js';
import { type Draft, withAction, withManifest } from '../../rebuild/draft.js';
import { manifestInGit, manifestOf } from '../../rebuild/manifests.js';
import { sourceNamedBy } from '../../rebuild/references.js';
import { shippedBy, withoutMember } from '../../rebuild/revise.js';
import { commitOf } from '../../rebuild/to-scenario.js';

/**
 * A Kustomization that is still busy with one commit has not applied the next. If the evidence lacks the manifests
 * of that next commit, it may repair the fault or change nothing, so both are tried.
 */
export function withPendingCommit(
  { cluster, symptom, draft }: HypothesisContext,
  asShown: readonly Hypothesis[],
): Hypothesis[] {
  const applier = draft.shippedBy.get(symptom.key) ?? symptom.key;
  const manifest = draft.manifests.get(applier);
  const source = manifest?.kind === 'Kustomization' ? sourceNamedBy(manifest) : undefined;
  const quotes = source && signsOfPendingCommit(cluster, applier, source);
  const members = shippedBy(draft, applier);
  if (!manifest || !source || !quotes || members.length === 0) return [...asShown];
  const fetching: Action = { type: 'reconcile', object: source };
  const committing = (text: string, change: (draft: Draft, member: ObjectKey) => Draft): Hypothesis => ({
    text: `A newer commit ${text}, and ${displayKey(applier)} is still busy with the one before.`,
    idea: 'pending',
    check: buildCommand(manifest),
    quotes,
    since: symptom.failedAt,
    inject: (draft) => withAction(draft, SECOND, ...commitOf(members.reduce(change, draft), applier), fetching),
  });

  const listed = members.map(displayKey).join(', ');
  if (members.every((member) => isShownInGit(cluster.objects.get(member)))) {
    const asInGit = (draft: Draft, member: ObjectKey): Draft =>
      withManifest(draft, member, manifestInGit(cluster, member) as KubeObject);
    return [committing(`has ${listed} as in Git`, asInGit)];
  }
  const unseen: ClusterEvidence = { ...cluster, objects: new Map() };
  return [
    ...asShown,
    committing(`repairs ${listed}`, (draft, member) => withManifest(draft, member, manifestOf(unseen, member))),
    committing(`removes ${listed}`, withoutMember),
  ];
}

function signsOfPendingCommit(cluster: ClusterEvidence, applier: ObjectKey, source: ObjectKey): Quote[] | undefined {
  const [own, from] = [applier, source].map((key) => liveAt(cluster, key));
  const attempted = stringAt(own?.object, 'status', 'lastAttemptedRevision');
  const offered = stringAt(from?.object, 'status', 'artifact', 'revision');
  const isBusy = conditionOf(own?.object as KubeObject | undefined, 'Ready')?.status === 'Unknown';
  if (!own || !from || !isBusy || !attempted || !offered || attempted === offered) return undefined;
  return [own.quoteAt('status', 'lastAttemptedRevision'), from.quoteAt('status', 'artifact', 'revision')];
}
