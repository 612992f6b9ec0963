import { wouldCreate } from '../../../model/flux/makers.js';
import { storedObject } from '../../../model/kubernetes/cluster/stored-object.js';
import type { ObjectKey } from '../../../model/kubernetes/object.js';
import { isFact } from '../../../model/runtime/facts.js';
import type { Run } from '../../engine/run/simulation.js';
import type { Violation } from '../../engine/violation.js';
import type { RootCause } from '../result-builder.js';
import { factsIn, latestReconciles } from './run-facts.js';

type Graph = ReadonlyMap<ObjectKey, ReadonlySet<ObjectKey>>;

function reachable(graph: Graph, start: ObjectKey): Set<ObjectKey> {
  const reached = new Set([start]);
  for (const key of reached) for (const next of graph.get(key) ?? []) reached.add(next);
  return reached;
}

/** The sinks of the reads among the violating objects. To wait for an absent object is to wait for its maker. */
function byWaiting(run: Run, violations: readonly Violation[]): RootCause[] {
  const subjects = new Set(violations.map(({ subject }) => subject));
  const view = run.space.view(run.last.state);
  const waits: Graph = new Map(
    violations.map((violation) => {
      const { subject } = violation;
      const reads = factsIn(latestReconciles(run, violation, subject), 'read');
      const awaited = reads.flatMap(({ by, object, managed }) => (by === subject && !managed ? [object] : []));
      const makers = (object: ObjectKey): ObjectKey[] =>
        storedObject(view, object) ? [] : [...subjects].filter((maker) => wouldCreate(view, maker, object));
      return [
        subject,
        new Set([...new Set(awaited)].flatMap((object) => (subjects.has(object) ? [object] : makers(object)))),
      ];
    }),
  );
  const closure = new Map([...subjects].map((subject) => [subject, reachable(waits, subject)]));
  return violations.flatMap((root): RootCause[] => {
    const circle = [...(closure.get(root.subject) ?? [])].sort();
    if (circle[0] !== root.subject || !circle.every((key) => closure.get(key)?.has(root.subject))) return [];
    const affects = [...subjects].filter((key) => key !== root.subject && closure.get(key)?.has(root.subject));
    return [{ root, affects: affects.sort(), circle }];
  });
}

/** Reconcilers that change the same things in the loop are in one fight. */
function byFighting(run: Run, violations: readonly Violation[]): RootCause[] {
  const links = new Map<string, Set<string>>();
  const writers = new Map<string, Set<ObjectKey>>();
  const join = (one: string, other: string): void => {
    links.set(one, (links.get(one) ?? new Set()).add(other));
    links.set(other, (links.get(other) ?? new Set()).add(one));
  };
  const link = (by: ObjectKey, changed: string): void => {
    join(by, changed);
    writers.set(changed, (writers.get(changed) ?? new Set()).add(by));
  };
  const subjects = new Map(violations.map((violation) => [violation.subject, violation]));
  for (const { move } of run.instants.slice(run.loopFrom).flatMap(({ steps }) => steps)) {
    for (const fact of move.facts) {
      if (isFact(fact, 'write') && fact.by && !fact.subresource && subjects.has(fact.object))
        link(fact.by, fact.object);
      if (!isFact(fact, 'change')) continue;
      const slots = [...move.writes.keys()].map((index) => run.space.slots.at(index));
      for (const slot of slots)
        if (slot.kind === 'component' && slot.component.shared) link(fact.object, ` ${slot.address}`);
    }
  }
  // In a livelock status counts too, and whoever writes nothing is only woken by those who do.
  const lap = run.instants.slice(run.loopFrom).filter(({ idle }) => idle?.every === 0);
  const spinning = factsIn(lap, 'write').flatMap(({ by, object }) => (by ? [{ by, object }] : []));
  for (const { by, object } of spinning) if (subjects.has(by) && subjects.has(object)) link(by, object);
  const woken = violations.filter(
    ({ subject, isLivelock }) => isLivelock && !spinning.some(({ by }) => by === subject),
  );
  for (const { subject } of woken) {
    const read = factsIn(lap, 'read').find(
      ({ by, object }) => by === subject && spinning.some((each) => each.object === object),
    );
    const waker = (spinning.find(({ object }) => object === read?.object) ?? spinning[0])?.by;
    if (waker) join(subject, waker);
  }
  const changers = new Set(factsIn(run.instants.slice(run.loopFrom), 'change').map(({ object }) => object));
  const weight = (key: ObjectKey): number =>
    changers.has(key) ? Number.MAX_SAFE_INTEGER : (writers.get(key)?.size ?? 0);
  return violations.flatMap((root): RootCause[] => {
    const fight = [...reachable(links, root.subject)].filter((key) => !key.startsWith(' ')).sort();
    const [first] = fight.filter((key) => subjects.has(key)).sort((a, b) => weight(b) - weight(a));
    const circle = fight.filter((key) => [...writers.values()].some((each) => each.has(key)));
    return first === root.subject ? [{ root, affects: fight.filter((key) => key !== first), circle }] : [];
  });
}

/** One cause for each property and root. What a single fact shows, such as a stale token, is nobody else's doing. */
export function rootCauses(run: Run, violations: readonly Violation[]): RootCause[] {
  return run.space.runtime.system.properties.flatMap((property) => {
    const own = violations.filter((violation) => violation.property.name === property.name);
    own.sort((a, b) => (a.subject < b.subject ? -1 : 1));
    if (property.judgeLivelock) return byFighting(run, own);
    return property.judge ? byWaiting(run, own) : own.map((root) => ({ root, affects: [], circle: [] }));
  });
}
