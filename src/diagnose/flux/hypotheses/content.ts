import { displayKey, type KubeObject } from '../../../../model/kubernetes/object.js';
import type { Action } from '../../../../model/world/action.js';
import type { Hypothesis, HypothesisFamily } from '../../hypotheses/hypothesis.js';
import { installs } from '../../read/cluster-evidence.js';
import { getCommand, IN_FULL } from '../../rebuild/commands.js';
import { ATTEMPT, INJECTED, longestInterval, withAction, withManifest, withSteps } from '../../rebuild/draft.js';
import { manifestInGit } from '../../rebuild/manifests.js';
import { revised, shippedBy } from '../../rebuild/revise.js';
import { fileInGitOf, remoteOf } from '../../rebuild/to-scenario.js';

/** What a Kustomization or a release installs is changed, or is there already. */
export const changedContent: HypothesisFamily = ({ cluster, symptom: { key }, draft }) => {
  if (!installs(key)) return [];
  const changed: Hypothesis = {
    text: `${displayKey(key)} was changed after it had been installed.`,
    idea: 'changed',
    isGeneral: true,
    inject: (draft) => revised(draft, key, INJECTED),
  };
  const madeByHand = shippedBy(draft, key).map(
    (member): Hypothesis => ({
      text: `${displayKey(member)} was made by hand before ${displayKey(key)} came to install it.`,
      check: getCommand(member, IN_FULL),
      beyond: ['changed'],
      inject: (next) => {
        const live = draft.manifests.get(member) as KubeObject;
        const inGit = withManifest(next, member, manifestInGit(cluster, member) ?? live);
        return withAction(inGit, 0, { type: 'apply', manifests: [live], clientSide: true });
      },
    }),
  );
  return [changed, ...madeByHand];
};

export const emptiedFolder: HypothesisFamily = ({ symptom: { key }, draft }) => {
  const [manifest, remote] = [draft.manifests.get(key), remoteOf(draft, key)];
  if (!manifest || !remote) return [];
  const commit: Action = { type: 'commit', remote: remote.name, files: { [fileInGitOf(manifest)]: [] } };
  return [
    {
      text: 'Its folder has no manifests left.',
      isGeneral: true,
      inject: (draft) => withAction(draft, INJECTED, commit),
    },
  ];
};

/** The API server refused a deletion for a while. */
export const refusedDeletions: HypothesisFamily = ({ symptom: { key }, draft }) => {
  const text = `The API server refused to delete ${displayKey(key)} at the time when it was taken out of Git.`;
  const action = { type: 'reject', rule: { verb: 'delete', object: key, code: 403 } } as const;
  return [
    { text, inject: (next) => withSteps(next, { at: INJECTED, until: ATTEMPT + longestInterval(draft), action }) },
  ];
};
