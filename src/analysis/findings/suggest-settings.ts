import { createdBy } from '../../../model/flux/kinds.js';
import { displayKey, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import { Checker, type Counterexample } from '../../engine/checker.js';
import type { Violation } from '../../engine/violation.js';
import type { SuggestedSettings } from '../../report/report.js';
import type { ClusterInvestigation } from '../cluster-investigation.js';
import { ClusterSystem } from '../cluster-system.js';
import { isKnown } from './findings.js';
import { Mending } from './mending.js';
import { rootCauses } from './root-cause.js';

const READY = 'eventually-ready';

/**
 * What stuckcheck.yaml would need for the check to pass. One failure can hide another, so the default order is run
 * again and again with what is suggested so far.
 */
export function suggestSettings({ system, results, checker }: ClusterInvestigation): SuggestedSettings {
  const { scenario, world } = system;
  const written = new Set([...(scenario.locations?.keys() ?? []), ...world.manifests.flatMap(createdBy)]);
  const provides = new Set<string>();
  const known = new Map<string, { property: string; object: string }>();
  const mending = new Mending(system);
  const suggest = (counterexample: Counterexample, root: Violation): void => {
    const { subject, detail, property } = root;
    if (isKnown(scenario, property.name, subject)) return;
    const isNamed = (key: ObjectKey): boolean => String(detail).includes(parseKey(key).name);
    const lacks = property.name === READY ? mending.lackedBy(counterexample, root) : { objects: [], kinds: [] };
    const objects = lacks.objects.filter((key) => !written.has(key) && (key.startsWith('Namespace/') || isNamed(key)));
    const kinds = lacks.kinds.filter((kind) => !written.has(world.awaitedCrd(kind) ?? ''));
    for (const name of [...objects.map(displayKey), ...kinds]) provides.add(name);
    if (objects.length + kinds.length > 0) return;
    known.set(`${property.name} ${subject}`, { property: property.name, object: displayKey(subject) });
  };
  for (const { counterexample, cause } of results.cases) suggest(counterexample, cause.root);
  const plain = results.cases.filter(({ counterexample }) => !counterexample.schedule);
  let causes = plain.map(({ cause }) => cause).filter(({ root }) => root.property.name === READY);
  for (let last = plain[0]?.counterexample; last && mending.mend(last, causes); ) {
    const mended = new ClusterSystem(mending.scenario, system.extension);
    const next = new Checker(mended, checker.limits).run(mended.boot());
    const all = rootCauses(next.run, next.violations);
    for (const { root } of all) if (!mending.isToBlame(next, root)) suggest(next, root);
    causes = all.filter(({ root }) => root.property.name === READY);
    last = next;
  }
  return { provides: [...provides].sort(), known: [...known.values()] };
}
