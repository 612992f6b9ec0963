import type { KubeObject, ObjectKey } from '../../../model/kubernetes/object.js';
import { SECOND } from '../../engine/duration.js';
import type { Quote } from '../../report/report.js';
import { conditionOf } from '../observations.js';
import { liveOf, type Picture } from '../picture.js';
import { textAt } from '../read/objects.js';
import { type Draft, withAction, withManifest } from '../rebuild/draft.js';
import { manifestInGit, manifestOf } from '../rebuild/manifests.js';
import { sourceKeyOf } from '../rebuild/references.js';
import { shippedBy, withoutMember } from '../rebuild/revise.js';
import { commitOf } from '../rebuild/to-scenario.js';
import { buildCommand, type Cause, type Context, named } from './cause.js';

/**
 * Adds to the cluster as shown a commit that its Kustomization has been too busy to apply. Unless the evidence has
 * that commit's manifests, it may repair what is wrong, or change nothing.
 */
export function withPendingCommit({ picture, suspect, draft }: Context, asShown: readonly Cause[]): Cause[] {
  const applier = draft.shippedBy.get(suspect.key) ?? suspect.key;
  const manifest = draft.manifests.get(applier);
  const source = manifest?.kind === 'Kustomization' ? sourceKeyOf(manifest) : undefined;
  const quotes = source && signsOfPendingCommit(picture, applier, source);
  const members = shippedBy(draft, applier);
  if (!manifest || !source || !quotes || members.length === 0) return [...asShown];
  const committing = (text: string, change: (draft: Draft, member: ObjectKey) => Draft): Cause => ({
    text: `A newer commit ${text}, and ${named(applier)} is still busy with the one before.`,
    idea: 'pending',
    check: buildCommand(manifest),
    quotes,
    since: suspect.failedAt,
    plant: (draft) =>
      withAction(draft, SECOND, ...commitOf(members.reduce(change, draft), applier), {
        type: 'reconcile',
        object: source,
      }),
  });
  const inGit = (member: ObjectKey): boolean =>
    picture.dossiers.get(member)?.sightings.some(({ fromGit }) => fromGit) === true;
  const listed = members.map(named).join(', ');
  if (members.every(inGit)) {
    const asInGit = (draft: Draft, member: ObjectKey): Draft =>
      withManifest(draft, member, manifestInGit(picture, member) as KubeObject);
    return [committing(`has ${listed} as in Git`, asInGit)];
  }
  const unseen: Picture = { ...picture, dossiers: new Map() };
  return [
    ...asShown,
    committing(`repairs ${listed}`, (draft, member) => withManifest(draft, member, manifestOf(unseen, member, []))),
    committing(`removes ${listed}`, withoutMember),
  ];
}

function signsOfPendingCommit(picture: Picture, applier: ObjectKey, source: ObjectKey): Quote[] | undefined {
  const [own, from] = [applier, source].map((key) => liveOf(picture.dossiers.get(key)));
  const attempted = textAt(own?.object, 'status', 'lastAttemptedRevision');
  const offered = textAt(from?.object, 'status', 'artifact', 'revision');
  const isBusy = conditionOf(own?.object as KubeObject | undefined, 'Ready')?.status === 'Unknown';
  if (!own || !from || !isBusy || !attempted || !offered || attempted === offered) return undefined;
  return [own.quoteAt('status', 'lastAttemptedRevision'), from.quoteAt('status', 'artifact', 'revision')];
}
