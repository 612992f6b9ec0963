import { isFact } from '../model/runtime/facts.js';
import type { BuiltInProperty } from './built-in.js';

/** No call uses an expired or stale token while a valid one is available. The server that gets one notes the fact. */
export const freshCredentials: BuiltInProperty = {
  name: 'fresh-credentials',
  judging: () => ({
    mode: 'always',
    judgeFact: (fact) => {
      if (!isFact(fact, 'token')) return [];
      if (fact.object && fact.text) return [{ subject: fact.object, status: 'bad', detail: fact.text }];
      return fact.event === 'used' || fact.event === 'refused' ? [{ subject: fact.name, status: 'ok' }] : [];
    },
  }),
};
