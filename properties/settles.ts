import { displayKey, type KubeObject } from '../model/kubernetes/object.js';
import { isFact } from '../model/runtime/facts.js';
import { type Json, jsonEqual } from '../src/engine/json.js';
import { HOT_LOOP_PROPERTY } from '../src/engine/system.js';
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
  name: HOT_LOOP_PROPERTY,
  judging: () => ({
    mode: 'eventually-always',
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
