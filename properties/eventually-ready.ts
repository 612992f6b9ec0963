import {
  RECONCILED,
  type UsersController,
  unfinishedKeys,
  usersControllers,
  whyUnfinished,
} from '../model/custom/outcome.js';
import { storedKeys, storedObject } from '../model/kubernetes/cluster/stored-object.js';
import { type ObjectKey, parseKey } from '../model/kubernetes/object.js';
import type { ClusterView } from '../model/runtime/definition.js';
import { inScope } from '../model/runtime/scope.js';
import type { Judgement } from '../src/engine/system.js';
import type { BuiltInProperty } from './built-in.js';
import { isUnready, judgeReadiness } from './readiness.js';

/** Noted when a reconcile ends well. If the next one starts at once, no state would show that it did. */
const IN_ORDER = 'in-order';

/** What keeps users' controllers from being done with a key. */
function unfinishedWork({ tx, world }: ClusterView, controllers: readonly UsersController[], key: ObjectKey): string[] {
  const object = storedObject(tx, key);
  // It is a finding of deletion-completes already.
  if (object?.metadata.deletionTimestamp && world.scenario.properties['deletion-completes'] !== false) return [];
  return controllers
    .filter(({ kind }) => kind === parseKey(key).groupKind)
    .flatMap((controller) => whyUnfinished(tx, controller, key) ?? [])
    .flatMap(({ text, terminal }) => (terminal && !object ? [] : text));
}

/** A reconcile that failed or still runs is only busy, so it is a finding only if no later one ends well. */
function judge(cluster: ClusterView, controllers: readonly UsersController[]): Judgement[] {
  const { tx } = cluster;
  const judgements = new Map(judgeReadiness(cluster).map((judgement) => [judgement.subject, judgement]));
  const keys = controllers.flatMap((each) => [...storedKeys(tx, each.kind), ...unfinishedKeys(tx, each)]);
  for (const subject of new Set(keys.filter((key) => inScope(cluster, key)))) {
    const { status = 'ok', detail = [] } = judgements.get(subject) ?? {};
    if (status === 'bad') continue;
    const reasons = [detail, unfinishedWork(cluster, controllers, subject)].flat();
    const isDone = reasons.length === 0;
    judgements.set(subject, isDone ? { subject, status } : { subject, status: 'busy', detail: reasons.join(' ') });
  }
  return [...judgements.values()];
}

/** Each object becomes Ready at its current generation and stays so, and users' reconcilers come to end well. */
export const eventuallyReady: BuiltInProperty = {
  name: 'eventually-ready',
  monitor: {
    onFact: (fact, cluster) => {
      if (fact.kind !== RECONCILED) return;
      const subject = String(fact.object);
      if (isUnready(cluster, subject)) return;
      if (unfinishedWork(cluster, usersControllers(cluster.world), subject).length > 0) return;
      cluster.tx.note({ kind: IN_ORDER, subject });
    },
  },
  judging: (world) => {
    const controllers = usersControllers(world);
    return {
      mode: 'eventually-always',
      judge: (tx) => judge({ tx, world }, controllers),
      judgeFact: (fact) => (fact.kind === IN_ORDER ? [{ subject: String(fact.subject), status: 'ok' }] : []),
    };
  },
};
