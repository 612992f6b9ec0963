import { displayKey, type ObjectKey } from '../../../model/kubernetes/object.js';
import type { Scenario, TimelineStep } from '../../../model/world/scenario.js';
import type { Counterexample } from '../../engine/checker.js';
import { withPlainCounters } from '../../engine/counters.js';
import type { Finding, TraceStep } from '../../report/report.js';
import type { Case, RootCause } from '../result-builder.js';
import { ClusterState } from './cluster-state.js';
import { explainCause } from './explain.js';
import { narrate } from './narrate.js';
import { factsIn, instantsUpTo } from './run-facts.js';
import { traceOf } from './trace.js';

export interface ClusterCase extends Case {
  /** The timeline that the run had. */
  readonly timeline: readonly TimelineStep[];
}

/** With more objects than this, a trace leaves out those that have nothing to do with the finding. */
const MANY_OBJECTS = 12;

export function isKnown({ known }: Scenario, property: string, key: ObjectKey): boolean {
  return known.some((entry) => entry.property === property && (entry.object ?? key) === key);
}

/** `added` are the user actions that `fuzz` added to the scenario's own. */
export function findingOf(
  scenario: Scenario,
  { run, schedule }: Counterexample,
  cause: RootCause,
  added?: readonly TraceStep[],
): Finding {
  const { root, affects } = cause;
  const shown = instantsUpTo(run, root);
  const touches = [...factsIn(shown, 'read'), ...factsIn(shown, 'write')];
  const keys = new Set(touches.flatMap(({ by }) => by ?? []));
  const managers = touches.flatMap(({ by, object, ...fact }) =>
    by && object === root.subject && (fact.kind === 'write' || fact.managed) ? [by] : [],
  );
  const tokens = factsIn(shown, 'token').flatMap(({ name, object }) => (object === root.subject ? [name] : []));
  // A property of users' own may be about no object in particular.
  const involved = root.subject.includes('/') ? new Set([root.subject, ...affects, ...managers, ...tokens]) : keys;
  const assumed = factsIn(shown, 'assumed').filter(({ object }) => object === root.subject || affects.includes(object));
  const tellsEdits = factsIn(shown, 'location').length > 0;
  return {
    property: root.property.name,
    object: displayKey(root.subject),
    affects: affects.map(displayKey),
    explanation: withPlainCounters(explainCause(run, cause)),
    assumes: [...new Set(assumed.map(({ name }) => name))],
    known: isKnown(scenario, root.property.name, root.subject),
    location: [root.subject, ...affects, ...managers].map((key) => scenario.locations?.get(key)).find(Boolean),
    occurs: schedule && 'in-some-orders',
    remedies: [],
    trace: traceOf(run, root, (move) => narrate(move, { involved, terse: keys.size > MANY_OBJECTS, tellsEdits }), {
      added,
      cluster: new ClusterState(run.space),
    }),
  };
}
