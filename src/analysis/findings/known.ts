import { fluxKindOf } from '../../../model/flux/kinds.js';
import { storedObject } from '../../../model/kubernetes/cluster/stored-object.js';
import { displayKey, keyOf, type ObjectKey } from '../../../model/kubernetes/object.js';
import { buildErrorIn } from '../../../model/remotes/prebuilt.js';
import { Checker, type Counterexample } from '../../engine/checker.js';
import { withPlainCounters } from '../../engine/counters.js';
import type { Violation } from '../../engine/violation.js';
import type { ClusterInvestigation } from '../cluster-investigation.js';
import { ClusterSystem } from '../cluster-system.js';
import { type ClusterCase, isKnown } from './findings.js';
import { Mending } from './mending.js';
import { rootCauses } from './root-cause.js';

const READY = 'eventually-ready';
function revoke({ results }: ClusterInvestigation, entry: ClusterCase, why: string): void {
  results.amend(entry, {
    known: false,
    explanation: `${entry.finding.explanation} ${why} So "known" does not excuse it.`,
  });
}

/**
 * A controller stops at its first error, and dependents stop at their dependency, so one failure can hide others. This
 * runs the default order again and again, each time with the accepted failures out of the way, to see what fails next.
 */
export function lookBehindKnown(investigation: ClusterInvestigation): void {
  const { results, system } = investigation;
  const accepted = (): ClusterCase[] =>
    results.cases.filter(
      ({ finding, cause }) => finding.known && finding.property === READY && fluxKindOf(cause.root.subject),
    );
  const first = accepted().find(({ counterexample }) => !counterexample.schedule);
  if (!first) return;
  const real = first.counterexample;
  const view = real.run.space.view(real.run.last.state);
  const stuck = new Map(readinessIn(real).map((violation) => [violation.subject, violation]));
  const waiting = accepted().flatMap(({ cause }) => cause.affects);
  const isHidden = (key: ObjectKey): boolean => waiting.includes(key) || !storedObject(view, key);
  const hasHidden = waiting.length > 0 || system.world.manifests.some((one) => fluxKindOf(one) && isHidden(keyOf(one)));
  const buildErrors = system.world.manifests.flatMap((manifest) => buildErrorIn(manifest)?.replace(/\.$/, '') ?? []);
  if (!hasHidden && buildErrors.length === 0) return;
  const isBuildError = ({ detail }: Violation): boolean => buildErrors.some((error) => String(detail).includes(error));
  // An entry is taken to be for the failure that shows, and not for a broken build behind it.
  const shown = accepted().map(({ cause }) => cause.root);
  const isBuildBehind = (failure: Violation): boolean =>
    isBuildError(failure) && shown.some((root) => root.subject === failure.subject && !isBuildError(root));

  const report = ({ subject, detail }: Violation, known: boolean): void => {
    const explanation = withPlainCounters(`With the known failure out of the way, ${detail}`);
    const own = results.cases.find(({ cause: { root } }) => root.property.name === READY && root.subject === subject);
    const holder = own ?? accepted().find(({ cause }) => cause.affects.includes(subject)) ?? accepted()[0] ?? first;
    const root = stuck.get(subject);
    if (root && !own) {
      const location = system.scenario.locations?.get(subject);
      const finding = { ...holder.finding, object: displayKey(subject), affects: [], explanation, known, location };
      results.cases.push({ ...holder, cause: { root, affects: [], circle: [] }, finding });
    } else if (!known && holder.finding.known) revoke(investigation, holder, explanation);
  };

  const mending = new Mending(system);
  for (let causes = accepted().map(({ cause }) => cause), last = real; mending.mend(last, causes); ) {
    const mended = new ClusterSystem(mending.scenario, system.extension);
    const checker = new Checker(mended, investigation.checker.limits);
    const counterexample = checker.run(mended.boot());
    const roots = rootCauses(counterexample.run, readinessIn(counterexample));
    causes = roots.filter(({ root }) => {
      const isListed = isKnown(system.scenario, READY, root.subject);
      if (mending.isToBlame(counterexample, root)) return true;
      if (!isListed && !isHidden(root.subject)) return false;
      const known = isListed && !isBuildBehind(root);
      if (!known || system.scenario.known.some(({ object }) => object === root.subject)) report(root, known);
      return known;
    });
    last = counterexample;
  }
}

const readinessIn = ({ violations }: Counterexample): Violation[] =>
  violations.filter(({ property }) => property.name === READY);
