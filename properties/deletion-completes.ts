import { storedObject } from '../model/kubernetes/cluster/stored-object.js';
import { displayKey } from '../model/kubernetes/object.js';
import { cells, writeCell } from '../model/runtime/cell.js';
import { isFact } from '../model/runtime/facts.js';
import { isSlicedAway } from '../model/runtime/scope.js';
import type { BuiltInProperty } from './built-in.js';

const DELETING = 'deleting ';

/** Each object with a deletionTimestamp goes. One that is deleted again and again is busy only until it has gone. */
export const deletionCompletes: BuiltInProperty = {
  name: 'deletion-completes',
  monitor: {
    families: { deleting: cells() },
    onFact: (fact, { tx }) => {
      if (
        !isFact(fact, 'write') ||
        !(fact.before?.metadata.deletionTimestamp ?? fact.after?.metadata.deletionTimestamp)
      )
        return;
      writeCell(tx, DELETING + fact.object, fact.after ? true : undefined);
    },
  },
  judging: (world) => ({
    mode: 'eventually-always',
    judge: (view) =>
      view
        .list(DELETING)
        .filter((at) => !isSlicedAway({ tx: view, world }, at.slice(DELETING.length)))
        .map((at) => {
          const key = at.slice(DELETING.length);
          const finalizers = storedObject(view, key)?.metadata.finalizers ?? [];
          const holder =
            finalizers.length > 0 ? `finalizer ${finalizers.join(', ')} is never removed` : 'its contents never go';
          return { subject: key, status: 'busy', detail: `${displayKey(key)} is being deleted, but ${holder}.` };
        }),
    judgeFact: (fact) => (isFact(fact, 'write') && !fact.after ? [{ subject: fact.object, status: 'ok' }] : []),
  }),
};
