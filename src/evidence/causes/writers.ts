import { FLUX_KINDS, isFluxKind } from '../../../model/flux/kinds.js';
import { ASSUMPTIONS } from '../../../model/flux/releases.js';
import { type KubeObject, parseKey } from '../../../model/kubernetes/object.js';
import type { Action } from '../../../model/world/action.js';
import { MINUTE, SECOND } from '../../engine/duration.js';
import { displayField } from '../fields.js';
import { managersOf } from '../leftovers.js';
import { liveOf } from '../picture.js';
import { textAt } from '../read/objects.js';
import { type Draft, longestInterval, withAction, withSteps } from '../rebuild/draft.js';
import { ATTEMPT, type Cause, type CauseFamily, getCommand, IN_FULL, named, STRIKES } from './cause.js';

/** Another writer replaces the object again and again, as a forced Helm upgrade or `kubectl replace` does. */
export const periodicReplacer: CauseFamily = ({ picture, suspect: { key }, draft }) => {
  const manifest = draft.manifests.get(key);
  const { kind } = parseKey(key);
  if (!manifest || !isFluxKind(kind)) return [];
  const seen = liveOf(picture.dossiers.get(key));
  const writers = (seen ? managersOf(seen) : []).map((entry) =>
    entry.subresource ? undefined : textAt(entry, 'manager'),
  );
  const index = writers.findIndex((manager) => manager !== undefined && manager !== FLUX_KINDS[kind].controller);
  const manager = writers[index];
  const action: Action = { type: 'replace', manifests: [manifest], manager: manager ?? 'kubectl-replace' };
  return [
    {
      text: `Another writer${manager ? `, probably ${manager},` : ''} keeps replacing ${named(key)}, which strips its finalizer.`,
      check: getCommand(key, `--watch ${IN_FULL}`),
      quotes: seen && manager ? [seen.quoteAt('metadata', 'managedFields', String(index), 'manager')] : [],
      rare: true,
      plant: (draft) => withSteps(draft, { at: STRIKES, every: 5 * MINUTE, action }),
    },
  ];
};

/** Somebody else came to own a field before it was taken out of Git. */
export const coOwners: CauseFamily = ({ suspect: { key, leftover }, draft }) => {
  const manifest = draft.manifests.get(key);
  if (!leftover || !manifest) return [];
  const fields = leftover.fields.map(displayField).join(', ');
  const check = getCommand(key, IN_FULL);
  const held = (owner: string): string => `${fields} was taken out of Git, but stays because ${owner}.`;
  const assumed = Object.entries(ASSUMPTIONS).map(
    ([name, about]): Cause => ({
      text: held(`${about} (assumption ${name})`),
      check,
      rare: true,
      plant: (draft) => ({ ...draft, assume: [...draft.assume, name] }),
    }),
  );
  if (leftover.owner) {
    const { manager, operation, wroteLast } = leftover.owner;
    const text = held(`the field manager ${manager} also owns it`);
    const own = writtenBy(manifest, manager, operation === 'Update');
    const edit: Action = { type: 'apply', manifests: [manifest], manager, clientSide: operation === 'Update' };
    const edited: Cause = {
      text: `${fields} is not in Git: the field manager ${manager} added it.`,
      idea: 'owner',
      plant: (draft) => withAction(draft, ATTEMPT + longestInterval(draft) + 2 * MINUTE, edit),
    };
    return [...(wroteLast ? [edited] : []), { text, idea: 'owner', plant: own }, ...assumed];
  }
  const wipe: Action = {
    type: 'patch',
    object: key,
    json: [{ op: 'replace', path: '/metadata/managedFields', value: [{}] }],
  };
  const untracked: Cause = {
    text: held("the object's managedFields were emptied, so the field manager before-first-apply owns it"),
    check,
    plant: (draft) => withAction(draft, STRIKES, wipe),
  };
  if (leftover.untracked) return [untracked];
  const edit: Action = {
    type: 'patch',
    object: key,
    manager: 'kubectl-edit',
    merge: { metadata: { labels: { edited: 'true' } } },
  };
  const disowned = held('its ownership was lost when the object was edited by hand');
  if (leftover.tracked) return [{ text: disowned, plant: (draft) => withAction(draft, ATTEMPT - SECOND, edit) }];
  const byKubectl = held('another field manager, such as kubectl-client-side-apply, also owns it');
  return [
    { text: byKubectl, idea: 'owner', check, plant: writtenBy(manifest, 'kubectl-client-side-apply', true) },
    {
      text: held('another field manager also owns it'),
      idea: 'owner',
      check,
      plant: writtenBy(manifest, 'another-tool', false),
    },
    untracked,
    ...assumed,
  ];
};

/** It wrote the object first, since a later update of equal values would own nothing. */
function writtenBy(manifest: KubeObject, manager: string, clientSide: boolean): (draft: Draft) => Draft {
  return (draft) => withAction(draft, 0, { type: 'apply', manifests: [manifest], manager, clientSide });
}
