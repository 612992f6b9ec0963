import { EPOCH, withTimes } from '../model/custom/clock/stamps.js';
import type { KubeObject } from '../model/kubernetes/object.js';
import { isFact } from '../model/runtime/facts.js';
import { keyReconciledAt } from '../model/runtime/worker.js';
import { memoize } from '../src/engine/collections.js';
import { type Json, jsonEqual } from '../src/engine/json.js';
import { type BuiltInProperty, bad } from './built-in.js';

const substance = memoize((object: KubeObject): Json => {
  const metadata = { ...object.metadata, resourceVersion: undefined, managedFields: undefined };
  // To renew a time is no change, unless it is in a spec, where it sets off a rollout or another controller.
  const untimed = withTimes({ ...object, status: undefined, metadata }, () => EPOCH);
  return object.kind === 'Lease' ? untimed : { ...untimed, spec: object.spec };
});

/** Controllers stop changing objects and Helm revisions. Status does not count. */
export const settles: BuiltInProperty = {
  name: 'settles',
  judging: () => ({
    mode: 'eventually-always',
    judgeLivelock: (actors) => {
      const reconciled = actors.flatMap((at) => keyReconciledAt(at) ?? []);
      const subjects = new Set(reconciled.length > 0 ? reconciled : actors.slice(-1));
      return [...subjects].map((subject) => bad(subject, 'is reconciled over and over, without pause.'));
    },
    judgeFact: (fact) => {
      if (isFact(fact, 'change'))
        return [bad(fact.object, `never settles: ${fact.text.replace(/\.$/, '')}, and so on.`)];
      if (!isFact(fact, 'write') || !fact.by) return [];
      if (jsonEqual(fact.before && substance(fact.before), fact.after && substance(fact.after))) return [];
      return [bad(fact.object, 'is changed again and again.')];
    },
  }),
};
