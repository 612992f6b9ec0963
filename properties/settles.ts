import { displayKey, type KubeObject } from '../model/kubernetes/object.js';
import { isFact } from '../model/runtime/facts.js';
import { keyReconciledAt } from '../model/runtime/worker.js';
import { type Json, jsonEqual } from '../src/engine/json.js';
import type { BuiltInProperty } from './built-in.js';

function substance(object: KubeObject | null): Json {
  if (!object) return null;
  return {
    ...object,
    status: undefined,
    metadata: { ...object.metadata, resourceVersion: undefined, managedFields: undefined },
  };
}

/** Controllers stop changing objects and Helm revisions. Status does not count. */
export const settles: BuiltInProperty = {
  name: 'settles',
  judging: () => ({
    mode: 'eventually-always',
    judgeLivelock: (actors) => {
      const reconciled = actors.flatMap((at) => keyReconciledAt(at) ?? []);
      return [...new Set(reconciled.length > 0 ? reconciled : actors.slice(-1))].map((subject) => ({
        subject,
        status: 'bad',
        detail: `${displayKey(subject)} is reconciled over and over, without pause.`,
      }));
    },
    judgeFact: (fact) => {
      if (isFact(fact, 'change')) {
        return [
          {
            subject: fact.object,
            status: 'bad',
            detail: `${displayKey(fact.object)} never settles: ${fact.text.replace(/\.$/, '')}, and so on.`,
          },
        ];
      }
      if (!isFact(fact, 'write') || !fact.by || jsonEqual(substance(fact.before), substance(fact.after))) return [];
      return [
        { subject: fact.object, status: 'bad', detail: `${displayKey(fact.object)} is changed again and again.` },
      ];
    },
  }),
};
