import type { KindNames } from '../../model/custom/kind-names.js';
import type { Reach } from '../../model/custom/reach.js';
import { storedObject } from '../../model/kubernetes/cluster/stored-object.js';
import { displayKey, type ObjectKey } from '../../model/kubernetes/object.js';
import type { Model } from '../../model/runtime/definition.js';
import { isFact, plainVerb } from '../../model/runtime/facts.js';
import { isSlicedAway } from '../../model/runtime/scope.js';
import type { Fact, Judgement, Property, Transaction, View } from '../../src/engine/system.js';
import type { ClusterState } from './conditions.js';
import {
  JUDGED,
  judgementsOn,
  judgingObligations,
  OBLIGATION,
  obligationComponent,
  oblige,
  release,
  waitingSubjects,
} from './monitors.js';
import { changesState, type Evaluation, isOverRequests, Observer } from './observe.js';
import type { Condition, Property as UsersProperty } from './property.js';
import { CLUSTER, nameIn, PropertyReads, Readers } from './reads.js';

interface Monitored {
  readonly property: Property;
  onFact(fact: Fact, tx: Transaction): void;
}

const concerns = (condition: Condition<ClusterState> | undefined, fact: Fact): boolean =>
  isOverRequests(condition) ? fact.kind === 'request' : changesState(fact);

function complaint({ name, form, complaint: own }: UsersProperty, subject: ObjectKey, fact?: Fact): string {
  if (own) return subject === CLUSTER ? own : `${displayKey(subject)} ${own}`;
  const request =
    fact && isFact(fact, 'request') && `the ${plainVerb(fact)} of ${displayKey(subject)} by ${fact.actor}`;
  const of = request || (subject === CLUSTER ? 'the cluster' : displayKey(subject));
  if (form === 'eventually-always') {
    return `The condition of ${name} should come true and stay so, but is false of ${of} for ever, or again and again.`;
  }
  const is = form === 'never' ? 'never be true, but is true' : 'always be true, but is false';
  return `The condition of ${name} should ${is} of ${of} at the last step below.`;
}

function naming({ culprits }: UsersProperty, observer: Observer, view: View, detail: string): string {
  return culprits ? `${detail.replace(/\.$/, '')}: ${observer.names(culprits, view).join(', ')}.` : detail;
}

/** Judged within the steps that could change it, so that a state which lasts only one step is seen even if the search skips orders. */
function byMonitor(own: UsersProperty, observer: Observer): Monitored {
  const { name, form, condition } = own;
  const mode = form === 'sometimes' || form === 'eventually-always' ? form : 'always';
  return {
    property: { name, mode, judgeFact: judgementsOn(name) },
    onFact: (fact, tx) => {
      for (const { subject, isTrue } of concerns(condition, fact) ? observer.observe(condition, tx, fact) : []) {
        if (form === 'sometimes' && !isTrue) continue;
        const isBad = isTrue === (form === 'never');
        const detail = isBad ? naming(own, observer, tx, complaint(own, subject, fact)) : undefined;
        tx.note({ kind: JUDGED, property: name, subject, status: isBad ? 'bad' : 'ok', detail });
      }
    },
  };
}

/** Judged at rest, and also within each step, as a condition can turn false and true again before time passes. */
function byStates(own: UsersProperty, observer: Observer): Monitored {
  const { name, condition } = own;
  const judgementOf = ({ subject, isTrue }: Evaluation, atRest?: View): Judgement => ({
    subject,
    status: isTrue ? 'ok' : 'bad',
    detail: atRest && !isTrue ? naming(own, observer, atRest, complaint(own, subject)) : complaint(own, subject),
  });
  return {
    property: {
      name,
      mode: 'eventually-always',
      judge: (view) => observer.observe(condition, view).map((seen) => judgementOf(seen, view)),
      judgeFact: judgementsOn(name),
    },
    onFact: (fact, tx) => {
      for (const seen of changesState(fact) ? observer.afterChange(condition, tx, fact) : []) {
        if (!seen.isTrue) tx.note({ kind: JUDGED, property: name, ...judgementOf(seen) });
      }
    },
  };
}

function byFacts({ name, forbids }: UsersProperty): Monitored {
  return {
    property: { name, mode: 'always', judgeFact: judgementsOn(name) },
    onFact: ({ kind, object, by, text }, tx) => {
      if (kind === forbids) tx.note({ kind: JUDGED, property: name, subject: object, status: 'bad', detail: text });
      if (kind === 'result') tx.note({ kind: JUDGED, property: name, subject: by, status: 'ok' });
    },
  };
}

/** An object's obligation is met by an object of the same name, and lapses if the object goes. */
function byObligations(own: UsersProperty, observer: Observer): Monitored {
  const { name, condition, consequence = condition } = own;
  const lapses = typeof condition === 'object' && condition.over === 'objects';
  const describe = (subject: string): string =>
    `The condition of ${name} comes true${subject === CLUSTER ? '' : ` for ${displayKey(subject)}`}, but what should follow`;
  const onFact = (fact: Fact, tx: Transaction): void => {
    const trueOf = (each: Condition<ClusterState>): Evaluation[] =>
      concerns(each, fact) || !isOverRequests(each)
        ? observer.observe(each, tx, fact).filter(({ isTrue }) => isTrue)
        : [];
    if (!concerns(condition, fact) && !concerns(consequence, fact)) return;
    const raised = concerns(condition, fact) ? trueOf(condition).map(({ subject }) => subject) : [];
    const subjects = new Set([...waitingSubjects(tx, own), ...raised]);
    const met = subjects.size > 0 ? trueOf(consequence).map(({ subject }) => subject) : [];
    for (const subject of subjects) {
      const isMet = met.some((other) => subject === CLUSTER || other === CLUSTER || nameIn(other) === nameIn(subject));
      if (isMet || (lapses && !storedObject(tx, subject))) release(tx, own, subject);
      else oblige(tx, own, subject);
    }
  };
  return { property: judgingObligations(own, describe), onFact };
}

/** What happens to an object outside a slice changes nothing that the slice judges, so it need not be put in order. */
function withinItsSlice({ property, onFact }: Monitored): Monitored {
  const isOutside = (fact: Fact, tx: Transaction): boolean =>
    (isFact(fact, 'write') || isFact(fact, 'request')) && isSlicedAway({ tx }, fact.object);
  return { property, onFact: (fact, tx) => void (isOutside(fact, tx) || onFact(fact, tx)) };
}

/** Users' properties of a cluster, and the model that holds their monitors. */
export function monitored(
  properties: readonly UsersProperty[],
  kinds: KindNames,
  reach?: Reach,
): { readonly model: Model; readonly properties: readonly Property[]; readonly reads: PropertyReads } {
  const reads = new PropertyReads();
  const all = properties.map((own) => {
    if (own.forbids) return byFacts(own);
    const readers = new Readers(own, kinds, reads, reach);
    const isOfStates = own.form === 'eventually-always' && !isOverRequests(own.condition);
    const judging = own.form === 'leads-to' ? byObligations : isOfStates ? byStates : byMonitor;
    const made = judging(own, new Observer(own.name, kinds, readers));
    return reach && readers.isSeparable && typeof own.condition === 'object' ? withinItsSlice(made) : made;
  });
  return {
    reads,
    properties: all.map(({ property }) => property),
    model: {
      families: { [OBLIGATION]: { component: () => obligationComponent } },
      onFact: (fact, { tx }) => {
        tx.aside(() => {
          for (const { onFact } of all) onFact(fact, tx);
        });
      },
    },
  };
}
