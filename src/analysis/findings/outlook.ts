import { conditionOf } from '../../../model/flux/common/conditions.js';
import type { KubeObject } from '../../../model/kubernetes/object.js';
import { isFact } from '../../../model/runtime/facts.js';
import { formatDuration } from '../../engine/duration.js';
import type { Run } from '../../engine/run/simulation.js';
import type { Fact } from '../../engine/system.js';
import type { Violation } from '../../engine/violation.js';
import { paceOf } from '../../report/text-fold.js';
import type { RootCause } from '../result-builder.js';
import { factsIn, latestReconciles } from './run-facts.js';
import { traceOf } from './trace.js';

const isReady = (object: KubeObject | null): boolean =>
  object !== null && conditionOf(object, 'Ready')?.status === 'True';

/** How often the loop has such a fact, as in `every 15m`. Undefined if it has none. */
function paceInLoop(run: Run, violation: Violation, matters: (fact: Fact) => boolean): string | undefined {
  const { loop } = traceOf(run, violation, ({ label, facts }) =>
    facts.some(matters) ? [{ label, actor: 'it', kind: 'event', text: 'happens' }] : [],
  );
  const step = loop.find(({ actor }) => actor === 'it');
  return step && paceOf(step.repeats);
}

/** What the controller does about it, as the loop shows. */
export function outlook(run: Run, { root }: RootCause): string[] {
  const { subject, property, instant } = root;
  if (!property.judge || property.name === 'converges-to-source') return [];
  const results = factsIn(latestReconciles(run, root, subject), 'result').filter(({ by }) => by === subject);
  const last = results.at(-1);
  if (!last) return [];
  if (instant !== undefined) {
    const backoff = last.failures > 0 ? ': after failures the delay is the backoff, whatever the interval' : '';
    return last.next === undefined
      ? []
      : [`Its last reconcile set the next for ${formatDuration(last.next)} later${backoff}.`];
  }
  const retries = paceInLoop(run, root, (fact) => isFact(fact, 'result') && fact.by === subject);
  if (!retries) return [`${last.actor} has no further reconcile planned for it.`];
  const relapses = paceInLoop(
    run,
    root,
    (fact) => isFact(fact, 'write') && fact.object === subject && isReady(fact.before) && !isReady(fact.after),
  );
  if (relapses) return [`It becomes Ready, but loses that ${relapses}.`];
  const errors = new Set(results.flatMap(({ error }) => error ?? []));
  if (errors.size > 1) return [`${last.actor} tries again ${retries}, and fails in ${errors.size} ways by turns.`];
  const error = [...errors].filter((one) => !String(root.detail).includes(one)).map((one) => `: ${one}`);
  return [`${last.actor} tries again ${retries}, with the same result${error.join('')}.`];
}
