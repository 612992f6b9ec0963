import { isFact } from '../model/runtime/facts.js';
import type { BuiltInProperty } from './built-in.js';

/** Each `kubectlGet` reaches the resource that it means. */
export const namesResolve: BuiltInProperty = {
  name: 'names-resolve',
  judging: () => ({
    mode: 'always',
    judgeFact: (fact) =>
      isFact(fact, 'lookup') ? [{ subject: fact.object, status: fact.resolved ? 'ok' : 'bad', detail: fact.text }] : [],
  }),
};
