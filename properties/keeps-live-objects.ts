import { isStrangerTo } from '../model/flux/helm/render.js';
import { fluxKindOf } from '../model/flux/kinds.js';
import { displayKey } from '../model/kubernetes/object.js';
import { isFact } from '../model/runtime/facts.js';
import type { BuiltInProperty } from './built-in.js';

/**
 * An object that a change only moves to another Kustomization is never pruned. It would come back, but empty.
 * Nor does Helm delete an object that is not its release's.
 */
export const keepsLiveObjects: BuiltInProperty = {
  name: 'keeps-live-objects',
  judging: ({ scenario }) => ({
    mode: 'always',
    judgeFact: (fact) => {
      if (!isFact(fact, 'write')) return [];
      const { object: subject, by, before, after } = fact;
      const isDeleted = before && !before.metadata.deletionTimestamp && (!after || after.metadata.deletionTimestamp);
      if (isDeleted && by && isStrangerTo(by, before)) {
        const detail =
          `${displayKey(subject)} does not belong to ${displayKey(by)}, but Helm deletes it as the namesake of an ` +
          'object in the chart, and what it held is lost. To move a release to another namespace, delete it first.';
        return [{ subject, status: 'bad', detail }];
      }
      const heir = scenario.moved?.[subject];
      if (!heir) return [];
      // The new owner deletes only to replace what can't be changed, and only if it is told to.
      if (!isDeleted || !by || !fluxKindOf(by)?.installs || by === heir) return [{ subject, status: 'ok' }];
      const detail =
        `${displayKey(subject)} is still in Git, but ${displayKey(by)} prunes it before ${displayKey(heir)} has taken ` +
        'it over. It is created anew, and what it held is lost. Turn pruning off in one commit, and move it in the next.';
      return [{ subject, status: 'bad', detail }];
    },
  }),
};
