import { storedObject } from '../model/kubernetes/cluster/stored-object.js';
import { displayKey } from '../model/kubernetes/object.js';
import { cells, writeCell } from '../model/runtime/cell.js';
import { isFact } from '../model/runtime/facts.js';
import { isSlicedAway } from '../model/runtime/scope.js';
import type { BuiltInProperty } from './built-in.js';

const DELETING = 'deleting ';

/** Each object with a deletionTimestamp goes. If it is created and deleted again, each deletion is judged alone. */
export const deletionCompletes: BuiltInProperty = {
  name: 'deletion-completes',
  monitor: {
    families: { deleting: cells() },
    onFact: (fact, { tx }) => {
      if (!isFact(fact, 'write')) return;
      if (!fact.before?.metadata.deletionTimestamp && !fact.after?.metadata.deletionTimestamp) return;
      writeCell(tx, DELETING + fact.object, fact.after ? true : undefined);
    },
  },
  judging: () => ({
    mode: 'eventually-always',
    judge: (view) =>
      view
        .list(DELETING)
        .map((at) => at.slice(DELETING.length))
        .filter((key) => !isSlicedAway({ tx: view }, key))
        .map((key) => {
          const finalizers = storedObject(view, key)?.metadata.finalizers ?? [];
          const holder =
            finalizers.length > 0 ? `finalizer ${finalizers.join(', ')} is never removed` : 'its contents never go';
          return { subject: key, status: 'busy', detail: `${displayKey(key)} is being deleted, but ${holder}.` };
        }),
    judgeFact: (fact) => (isFact(fact, 'write') && !fact.after ? [{ subject: fact.object, status: 'ok' }] : []),
  }),
};
