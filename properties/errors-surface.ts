import { conditionOf, conditionsOf } from '../model/flux/common/conditions.js';
import { storedKeys, storedObject } from '../model/kubernetes/cluster/stored-object.js';
import { displayKey, keyOf, type ObjectKey } from '../model/kubernetes/object.js';
import { cells, readCell, writeCell } from '../model/runtime/cell.js';
import { isFact } from '../model/runtime/facts.js';
import { inScope } from '../model/runtime/scope.js';
import type { Judgement, View } from '../src/engine/system.js';
import { type BuiltInProperty, bad } from './built-in.js';

function lastingError(view: View, key: ObjectKey): string | undefined {
  const ready = conditionOf(storedObject(view, key), 'Ready');
  return ready?.status === 'False' ? ready.message : readCell<string>(view, `last-error ${key}`);
}

function judge(view: View, key: ObjectKey): Judgement[] {
  const error = lastingError(view, key);
  const subject = readCell<ObjectKey>(view, `creator ${key}`) ?? key;
  if (error === undefined) return [];
  const conditions = conditionsOf(storedObject(view, subject));
  if (conditions.some(({ message }) => message?.includes(error))) return [{ subject, status: 'ok' }];
  const where = subject === key ? "only in the controller's log" : `only on ${displayKey(key)}`;
  return [bad(subject, `does not show its error, which is ${where}: ${error}.`)];
}

/** A lasting error shows on the object that the user created. */
export const errorsSurface: BuiltInProperty = {
  name: 'errors-surface',
  monitor: {
    families: { 'last-error': cells(), creator: cells() },
    onFact: (fact, { tx, world }) => {
      if (isFact(fact, 'result') && fact.by) writeCell(tx, `last-error ${fact.by}`, fact.error);
      if (!isFact(fact, 'write') || fact.before || world.manifests.some((manifest) => keyOf(manifest) === fact.object))
        return;
      writeCell(tx, `creator ${fact.object}`, fact.by);
    },
  },
  judging: (world) => ({
    mode: 'eventually-always',
    judge: (tx) =>
      world.reconciledKinds
        .flatMap((kind) => storedKeys(tx, kind))
        .flatMap((key) => (inScope({ tx, world }, key) ? judge(tx, key) : [])),
  }),
};
