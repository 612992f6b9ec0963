import type { Api } from './api.js';
import { checkNoMore, checkOptions, LIST_OPTIONS, type Rules } from './options.js';
import { offend } from './user-code.js';

/** For each call: how many arguments come before its options, and the options if it has any. */
const SIGNATURES: Record<Exclude<keyof Api, 'live' | 'status'>, readonly [number, Rules?]> = {
  get: [2],
  list: [1, LIST_OPTIONS],
  create: [1, { owner: 'any' }],
  update: [1],
  patch: [2],
  apply: [1, { force: 'true or false', manager: 'a text', owner: 'any' }],
  delete: [
    1,
    {
      preconditions: { uid: 'a text', resourceVersion: 'a text' },
      propagationPolicy: ['Background', 'Foreground', 'Orphan'],
      gracePeriodSeconds: 'a whole number',
    },
  ],
  addFinalizer: [2],
  removeFinalizer: [2],
  recall: [0],
  remember: [1],
  call: [2],
  now: [0],
  isLeader: [0],
};

/** A call that makes no sense is a mistake, which the reconciler's own `catch` must not take for a failure. */
export function asMistake<Value>(run: () => Value): Value {
  try {
    return run();
  } catch (error) {
    const { name, message } = error as Error;
    return offend(name === 'ModelMistake' ? message : `makes a call with the wrong arguments: ${message}`);
  }
}

/** The same calls, which first check their arguments. `onCall` is told of each, and of the function that users called. */
export function checking<Calls extends object>(calls: Calls, onCall: (called: object) => void): Calls {
  const checked = Object.entries(calls).map(([name, call]) => {
    if (typeof call !== 'function') return [name, checking(call, onCall)];
    const [count, rules] = SIGNATURES[name as keyof typeof SIGNATURES];
    const checkAndCall = (...given: unknown[]): unknown => {
      onCall(checkAndCall);
      return asMistake(() => {
        if (rules) checkOptions(`calls ${name}, which`, given[count], rules);
        checkNoMore(`calls ${name}, which`, given.slice(rules ? count + 1 : count));
        return call(...given);
      });
    };
    return [name, checkAndCall];
  });
  return Object.fromEntries(checked);
}
