import { valueAt } from '../../src/engine/json.js';
import { objectAddress } from '../kubernetes/cluster/stored-object.js';
import { groupKindOf, type KubeObject, keyOf, type ObjectKey, parseKey } from '../kubernetes/object.js';
import type { ControllerDefinition, EventPredicate, Watch } from '../runtime/definition.js';
import { leads } from '../runtime/lease.js';
import type { ListOptions } from './api.js';
import { callers } from './api-call.js';
import { setAlarm } from './clock/clock-model.js';
import type { Cache, Controller, Watch as UsersWatch } from './controller.js';
import { askedTwice, type Showing } from './counter-stand-ins.js';
import type { KindName } from './kind.js';
import { recordResult, workerOf } from './outcome.js';
import { hasTimers, isMachine, pureMachine } from './pure-machine.js';
import { mappersOf } from './reach.js';
import { callOnce, routineMachine, workResultOf } from './reconciler.js';
import type { ReconcilerSetting } from './request.js';
import type { Routine } from './rerun.js';
import { select, selectionOf } from './selection.js';
import { offend, pure, truthOf } from './user-code.js';

export function kindsOf({ for: own, owns = [], watches = [] }: Controller): KindName[] {
  return [own, ...owns, ...watches.map(({ kind }) => kind)];
}

function predicateOf(who: string, predicate: UsersWatch['predicate']): EventPredicate {
  if (!predicate) return () => true;
  return (before, after) => {
    const ask = (show: Showing): boolean =>
      truthOf(predicate, predicate(show(before ?? undefined) as never, show(after ?? undefined) as never));
    return pure(`a predicate of ${who}`, () => askedTwice(ask), { code: [predicate] });
  };
}

/** Source: controller-runtime v0.24.1, pkg/handler/enqueue_owner.go, with OnlyControllerOwner. */
function owning(controller: Controller, owned: KindName, { kinds, reach }: ReconcilerSetting): Watch {
  const own = kinds.groupKind(controller.for);
  return {
    kind: kinds.groupKind(owned),
    passes: () => true,
    map: (object) => {
      const { ownerReferences = [], namespace } = object.metadata;
      const owners = ownerReferences
        .filter((owner) => owner.controller && groupKindOf(owner) === own)
        .map(({ name }) => kinds.key(controller.for, { name, namespace }));
      for (const key of owners) reach.wake(key, objectAddress(keyOf(object)));
      return owners;
    },
  };
}

/** A read of the cache can refuse the step. That is no error of the mapper's, and the mapper must not catch it. */
class CallsBack {
  private readonly thrown: unknown[] = [];

  call<Value>(read: () => Value): Value {
    try {
      return read();
    } catch (error) {
      this.thrown.push(error);
      throw error;
    }
  }

  around<Value>(run: () => Value): Value {
    try {
      const value = run();
      if (this.thrown.length === 0) return value;
    } catch (error) {
      this.thrown.push(error);
    }
    throw this.thrown[0];
  }
}

function watching(controller: Controller, { kind, map, predicate }: UsersWatch, setting: ReconcilerSetting): Watch {
  const { kinds, indexes, reach } = setting;
  const informed = kindsOf(controller).map((each) => kinds.groupKind(each));
  return {
    kind: kinds.groupKind(kind),
    passes: predicateOf(controller.name, predicate),
    map: (watched, cached) => {
      const mappers = mappersOf(keyOf(watched));
      reach.read(mappers, keyOf(watched));
      // A read of the cache is a choice, so it is made once.
      const read = new Map<KindName, readonly KubeObject[]>();
      const guard = new CallsBack();
      const keys = (show: Showing): ObjectKey[] => {
        const list = (listed: KindName, options?: ListOptions): KubeObject[] => {
          if (!informed.includes(kinds.groupKind(listed))) offend('lists a kind that is not in for, owns or watches');
          const objects = read.get(listed) ?? guard.call(() => cached(kinds.groupKind(listed)));
          read.set(listed, objects);
          const selection = selectionOf(options);
          const refusal = indexes.refusal(kinds.groupKind(listed), selection);
          if (refusal) offend(`lists by a field that has no index: ${refusal}`);
          const valuesOf = indexes.valuesOf(kinds.groupKind(listed));
          reach.list(mappers, kinds.groupKind(listed), selection, valuesOf, controller.name);
          return select(objects.map(show), selection, valuesOf);
        };
        return map(show(watched) as never, { list } as Cache).map((key) => kinds.key(controller.for, key));
      };
      const woken = guard.around(() => pure(`a mapper of ${controller.name}`, () => askedTwice(keys), { code: [map] }));
      for (const key of woken) reach.wake(key, mappers);
      return woken;
    },
  };
}

export function definitionOf(controller: Controller, name: string, setting: ReconcilerSetting): ControllerDefinition {
  const { reconcile, owns = [], watches = [], workers = 1 } = controller;
  const { who, kinds, modelled } = setting;
  const takesTime = isMachine(reconcile) && hasTimers(reconcile.root);
  const definition: ControllerDefinition = {
    name,
    kind: kinds.groupKind(controller.for),
    runs: controller.leaderElection && controller.needLeaderElection !== false ? leads : undefined,
    machine: isMachine(reconcile) ? pureMachine(reconcile) : routineMachine(reconcile as unknown as Routine, setting),
    input: (key) => ({ name: parseKey(key).name, namespace: parseKey(key).namespace || undefined }),
    result: (output, reconcile) => {
      const result = workResultOf(who, output);
      recordResult(reconcile, result, takesTime);
      const alarm = valueAt(output, 'alarm') as Parameters<typeof setAlarm>[3] | undefined;
      if (alarm && result.error === undefined) setAlarm(reconcile.tx, modelled, workerOf(reconcile), alarm);
      return result;
    },
    workers,
    passes: predicateOf(controller.name, controller.predicate),
    watches: [
      ...owns.map((owned) => owning(controller, owned, setting)),
      ...watches.map((each) => watching(controller, each, setting)),
    ],
  };
  callers.set(definition, (make, input, client) => callOnce(make, setting, input, client));
  return definition;
}
