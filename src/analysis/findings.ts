import { displayKey, type ObjectKey } from '../../model/kubernetes/object.js';
import type { Scenario, TimelineStep } from '../../model/world/scenario.js';
import { withPlainCounters } from '../engine/counters.js';
import { valueAt } from '../engine/json.js';
import type { Witness } from '../engine/prove.js';
import type { Violation } from '../engine/violation.js';
import type { Finding, TraceStep } from '../report/report.js';
import { explain } from './explain.js';
import { narrate } from './narrate.js';
import { type Cause, rootCauses } from './root-cause.js';
import { factsIn, instantsUpTo } from './run-facts.js';
import { traceOf } from './trace.js';

/** A confirmed run, and the timeline that it ran. */
export interface Evidence {
  readonly witness: Witness;
  readonly timeline: readonly TimelineStep[];
  /** The user actions that `fuzz` added to the scenario's own. */
  readonly added?: readonly TraceStep[];
}

export interface Case extends Evidence {
  readonly cause: Cause;
  readonly finding: Finding;
}

/** With more objects than this, a trace leaves out those that have nothing to do with the finding. */
const MANY_OBJECTS = 12;

/** A loop within an instant is put down to a component, whose address ends in the key of its object. */
function onObject(violation: Violation): Violation {
  return valueAt(violation.detail, 'hot')
    ? { ...violation, subject: violation.subject.split(' ').at(-1) ?? '' }
    : violation;
}

export function isKnown({ known }: Scenario, property: string, key: ObjectKey): boolean {
  return known.some((entry) => entry.property === property && (entry.object ?? key) === key);
}

/** What a run shows: one case for each property and root cause, but for those that `isOld`. */
export function casesIn(
  scenario: Scenario,
  evidence: Evidence,
  isOld: (cause: Cause) => boolean = () => false,
): Case[] {
  const { run, violations } = evidence.witness;
  return rootCauses(run, violations.map(onObject))
    .filter((cause) => !isOld(cause))
    .map((cause): Case => {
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
      const assumed = factsIn(shown, 'assumed').filter(
        ({ object }) => object === root.subject || affects.includes(object),
      );
      const finding: Finding = {
        property: root.property.name,
        object: displayKey(root.subject),
        affects: affects.map(displayKey),
        explanation: withPlainCounters(explain(run, cause)),
        assumes: [...new Set(assumed.map(({ name }) => name))],
        known: isKnown(scenario, root.property.name, root.subject),
        location: [root.subject, ...affects, ...managers].map((key) => scenario.locations?.get(key)).find(Boolean),
        occurs: evidence.witness.schedule && 'in-some-orders',
        remedies: [],
        trace: traceOf(run, root, (move) => narrate(move, involved, keys.size > MANY_OBJECTS), evidence.added),
      };
      return { ...evidence, cause, finding };
    });
}
