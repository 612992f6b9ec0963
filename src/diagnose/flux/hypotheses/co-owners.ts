import { ASSUMPTIONS } from '../../../../model/flux/releases.js';
import type { KubeObject } from '../../../../model/kubernetes/object.js';
import type { Action } from '../../../../model/world/action.js';
import { MINUTE, SECOND } from '../../../engine/duration.js';
import type { Hypothesis, HypothesisFamily } from '../../hypotheses/hypothesis.js';
import { getCommand, IN_FULL } from '../../rebuild/commands.js';
import { ATTEMPT, type Draft, INJECTED, longestInterval, withAction } from '../../rebuild/draft.js';
import { displayField } from '../../rebuild/fields.js';

/** Somebody else came to own a field before it was taken out of Git. */
export const coOwners: HypothesisFamily = ({ symptom: { key, leftover }, draft }) => {
  const manifest = draft.manifests.get(key);
  if (!leftover || !manifest) return [];
  const fields = leftover.fields.map(displayField).join(', ');
  const check = getCommand(key, IN_FULL);
  const held = (owner: string): string => `${fields} was taken out of Git, but stays because ${owner}.`;
  const name = 'finalizer-update-owns-spec';
  const assumed: Hypothesis = {
    text: held(`${ASSUMPTIONS[name]} (assumption ${name})`),
    check,
    rare: true,
    inject: (draft) => ({ ...draft, assume: [...draft.assume, name] }),
  };
  if (leftover.owner) {
    const { manager, operation, wroteLast } = leftover.owner;
    const text = held(`the field manager ${manager} also owns it`);
    const own = writtenBy(manifest, manager, operation === 'Update');
    const edit: Action = { type: 'apply', manifests: [manifest], manager, clientSide: operation === 'Update' };
    const edited: Hypothesis = {
      text: `${fields} is not in Git: the field manager ${manager} added it.`,
      idea: 'owner',
      inject: (draft) => withAction(draft, ATTEMPT + longestInterval(draft) + 2 * MINUTE, edit),
    };
    return [...(wroteLast ? [edited] : []), { text, idea: 'owner', isShown: !leftover.doubtful, inject: own }, assumed];
  }
  const json = [{ op: 'replace', path: '/metadata/managedFields', value: [{}] }];
  const untracked: Hypothesis = {
    text: held("the object's managedFields were emptied, so the field manager before-first-apply owns it"),
    check,
    inject: (draft) => withAction(draft, INJECTED, { type: 'patch', object: key, json }),
  };
  if (leftover.untracked) return [untracked];
  const merge = { metadata: { labels: { edited: 'true' } } };
  const edit: Action = { type: 'patch', object: key, manager: 'kubectl-edit', merge };
  const disowned = held('its ownership was lost when the object was edited by hand');
  if (leftover.tracked) return [{ text: disowned, inject: (draft) => withAction(draft, ATTEMPT - SECOND, edit) }];
  const byKubectl = held('the field manager kubectl-client-side-apply also owns it, from an earlier kubectl apply');
  const byAnother = held('another field manager also owns it');
  return [
    { text: byKubectl, idea: 'owner', check, inject: writtenBy(manifest, 'kubectl-client-side-apply', true) },
    { text: byAnother, idea: 'owner', check, inject: writtenBy(manifest, 'another-tool', false) },
    // That takes a deliberate step, and nothing here shows one.
    { ...untracked, rare: true },
    assumed,
  ];
};

/** The manager writes the object first, because a later update with the same values would own no field. */
function writtenBy(manifest: KubeObject, manager: string, clientSide: boolean): (draft: Draft) => Draft {
  return (draft) => withAction(draft, 0, { type: 'apply', manifests: [manifest], manager, clientSide });
}
