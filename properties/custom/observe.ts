import type { ListOptions } from '../../model/custom/api.js';
import { asItIs, askedTwice, type Showing } from '../../model/custom/counter-stand-ins.js';
import type { Key, KindName } from '../../model/custom/kind.js';
import type { KindNames } from '../../model/custom/kind-names.js';
import { REPLICA_SUFFIX } from '../../model/custom/model.js';
import { checkNoMore } from '../../model/custom/options.js';
import { machineSnapshotOf } from '../../model/custom/pure-machine.js';
import { byPath, select, selectionOf } from '../../model/custom/selection.js';
import type { Service } from '../../model/custom/service.js';
import { SERVICE_MOVED, serviceAddress } from '../../model/custom/service-model.js';
import { pure, truthOf } from '../../model/custom/user-code.js';
import { storedKeys, storedObject } from '../../model/kubernetes/cluster/stored-object.js';
import { type KubeObject, type ObjectKey, parseKey } from '../../model/kubernetes/object.js';
import { type FactOf, isFact, plainVerb } from '../../model/runtime/facts.js';
import { isSlicedAway, storedKeysInSlice } from '../../model/runtime/scope.js';
import type { Json } from '../../src/engine/json.js';
import type { Fact, View } from '../../src/engine/system.js';
import type { ClusterState, WriteRequest } from './conditions.js';
import type { Condition } from './property.js';
import { CLUSTER, type Reader, type Readers } from './reads.js';

export interface Evaluation {
  readonly subject: ObjectKey;
  readonly isTrue: boolean;
}

function stateOf(view: View, kinds: KindNames, show: Showing, reader?: Reader): ClusterState {
  return {
    get: (kind: KindName, key: Key, ...extra: never[]) => {
      checkNoMore('calls get, which', extra);
      reader?.gets(kinds.key(kind, key));
      return show(storedObject(view, kinds.key(kind, key))) ?? undefined;
    },
    list: (kind: KindName, options?: ListOptions) => {
      const selection = selectionOf(options);
      reader?.lists(kinds.groupKind(kind), selection);
      const all = storedKeys(view, kinds.groupKind(kind)).flatMap((key) => show(storedObject(view, key)) ?? []);
      return select(all, selection, byPath);
    },
    service: ({ name }: Service) => {
      reader?.peeks(serviceAddress(name));
      const snapshot = machineSnapshotOf(view.peek(serviceAddress(name)));
      return { ...snapshot, context: show(snapshot.context) };
    },
  } as ClusterState;
}

function requestOf(view: View, fact: FactOf<'request'>): WriteRequest<KubeObject> {
  const { name, namespace } = parseKey(fact.object);
  return {
    verb: plainVerb(fact) as WriteRequest<KubeObject>['verb'],
    subresource: fact.subresource,
    key: namespace ? { name, namespace } : { name },
    actor: fact.actor.replace(REPLICA_SUFFIX, ''),
    code: fact.code,
    before: fact.before ?? undefined,
    after: storedObject(view, fact.object) ?? undefined,
  };
}

export const changesState = (fact: Fact): boolean => fact.kind === 'write' || fact.kind === SERVICE_MOVED;

export const isOverRequests = (condition: Condition<ClusterState> | undefined): boolean =>
  typeof condition === 'object' && condition.over === 'requests';

/** Evaluates the conditions of one property. */
export class Observer {
  constructor(
    private readonly name: string,
    private readonly kinds: KindNames,
    private readonly readers: Readers,
  ) {}

  /** As `observe`, for what a change can have touched. A test that takes no state sees nothing but its own object. */
  afterChange(condition: Condition<ClusterState>, view: View, fact: Fact): Evaluation[] {
    if (typeof condition === 'function' || condition.test.length !== 1) return this.observe(condition, view);
    const changed =
      isFact(fact, 'write') && fact.after && parseKey(fact.object).groupKind === this.kinds.groupKind(condition.kind);
    return changed ? this.observe(condition, view, undefined, [fact.object]) : [];
  }

  /** Call it only after `observe`, which notes the reads. */
  names(culprits: (cluster: ClusterState) => string[], view: View): string[] {
    return pure(`property ${this.name}`, () => culprits(stateOf(view, this.kinds, asItIs)), { code: [] });
  }

  /** What the condition says of the present state or, if it is over requests, of this fact. */
  observe(condition: Condition<ClusterState>, view: View, fact?: Fact, keys?: readonly ObjectKey[]): Evaluation[] {
    const evaluate = (): Evaluation[] => {
      const state = (show: Showing, reader: Reader): ClusterState => stateOf(view, this.kinds, show, reader);
      if (typeof condition === 'function') {
        const reader = this.readers.of(CLUSTER);
        return [{ subject: CLUSTER, isTrue: askedTwice((show) => truthOf(condition, condition(state(show, reader)))) }];
      }
      const kind = this.kinds.groupKind(condition.kind);
      const { test } = condition;
      const of = (subject: ObjectKey, value: unknown, judge = ''): Evaluation => {
        const reader = this.readers.of(subject, judge);
        reader.gets(subject);
        return {
          subject,
          isTrue: askedTwice((show) => truthOf(test, test(show(value as Json) as never, state(show, reader)))),
        };
      };
      if (condition.over === 'objects') {
        const { isSeparable } = this.readers;
        const judged = keys
          ? keys.filter((key) => !isSeparable || !isSlicedAway({ tx: view }, key))
          : (isSeparable ? storedKeysInSlice : storedKeys)(view, kind);
        return judged.map((key) => of(key, storedObject(view, key), key));
      }
      const isRequest = fact && isFact(fact, 'request') && !fact.dryRun && parseKey(fact.object).groupKind === kind;
      return isRequest ? [of(fact.object, requestOf(view, fact), fact.by)] : [];
    };
    return pure(`property ${this.name}`, evaluate, { code: [condition] });
  }
}
