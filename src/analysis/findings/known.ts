import { fluxKindOf } from '../../../model/flux/kinds.js';
import { storedObject } from '../../../model/kubernetes/cluster/stored-object.js';
import { displayKey, keyOf, type ObjectKey } from '../../../model/kubernetes/object.js';
import { buildErrorIn } from '../../../model/remotes/prebuilt.js';
import { Checker, type Counterexample } from '../../engine/checker.js';
import { withPlainCounters } from '../../engine/counters.js';
import type { Json } from '../../engine/json.js';
import type { Schedule } from '../../engine/schedule.js';
import { type Violation, violationKey } from '../../engine/violation.js';
import type { ClusterInvestigation } from '../cluster-investigation.js';
import { ClusterSystem } from '../cluster-system.js';
import { type ClusterCase, isKnown } from './findings.js';
import { Mending } from './mending.js';
import { rootCauses } from './root-cause.js';

const READY = 'eventually-ready';
/** The others are violated only by a change, so no base can have their findings. */
const HAD_BY_A_BASE = [READY, 'settles'];

/** Takes `known` back from a finding that is more than was accepted, and adds the failures that a known one hides. */
export function limitKnown(investigation: ClusterInvestigation): void {
  const { results, system, checker } = investigation;
  for (const entry of results.cases.filter(
    ({ finding }) => finding.known && HAD_BY_A_BASE.includes(finding.property),
  )) {
    const base = runBase(system, checker, entry.counterexample.schedule);
    if (!base) break;
    const { root, affects } = entry.cause;
    const before = rootCauses(base.run, base.violations).flatMap((cause) => [cause.root.subject, ...cause.affects]);
    const added = affects.filter((key) => !before.includes(key)).map(displayKey);
    if (!has(base, root)) revoke(investigation, entry, 'The base does not have this failure.');
    else if (added.length > 0) revoke(investigation, entry, `The change leaves ${added.join(', ')} stuck as well.`);
  }
  lookBehind(investigation);
}

function revoke({ results }: ClusterInvestigation, entry: ClusterCase, why: string): void {
  results.amend(entry, {
    known: false,
    explanation: `${entry.finding.explanation} ${why} So "known" does not excuse it.`,
  });
}

/** The run without the change, if the scenario is one of a change. */
function runBase(system: ClusterSystem, checker: Checker, schedule?: Schedule): Counterexample | undefined {
  const { timeline, change } = system.scenario;
  if (!change) return undefined;
  return checker.run(system.boot({ timeline: timeline.filter(({ at = 0 }) => at < change.at) }), schedule);
}

/** Whether the run has the same failure. An object that keeps trying may go through several messages. */
function has({ run, violations }: Counterexample, failure: Violation): boolean {
  const isSame = (other: Violation): boolean => violationKey(other) === violationKey(failure);
  if (failure.property.name !== READY || !violations.some(isSame)) return violations.some(isSame);
  const states = [run.last, ...run.instants.slice(run.loopFrom).map(({ from }) => from)];
  const verdicts = states.flatMap((state) => run.space.judge(state, true));
  return verdicts.some((verdict) => isSame(verdict) && gist(verdict.detail) === gist(failure.detail));
}

/** A message without its revisions, line numbers and durations, which any commit can change. */
function gist(detail: Json | undefined): string {
  return withPlainCounters(String(detail)).replace(/\b[0-9a-f]{7,}\b|(?<=\.\w+):\d+|\b(\d+(\.\d+)?[hms]+)+\b/g, '');
}

/**
 * A controller stops at its first error, and dependents stop at their dependency, so one failure can hide others. This
 * runs the default order again and again, each time with the accepted failures out of the way, to see what fails next.
 */
function lookBehind(investigation: ClusterInvestigation): void {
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
  if (!hasHidden && !system.scenario.change && buildErrors.length === 0) return;
  const isBuildError = ({ detail }: Violation): boolean => buildErrors.some((error) => String(detail).includes(error));
  // Without a base, an entry is taken to be for the failure that shows, and not for a broken build behind it.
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
    const isAnyListed = roots.some(({ root }) => isKnown(system.scenario, READY, root.subject));
    const base = isAnyListed ? runBase(mended, checker) : undefined;
    causes = roots.filter(({ root }) => {
      const isListed = isKnown(system.scenario, READY, root.subject);
      if (mending.isToBlame(counterexample, root)) return true;
      if (!isListed && !isHidden(root.subject)) return false;
      const known = isListed && (base ? has(base, root) : !isBuildBehind(root));
      if (!known || system.scenario.known.some(({ object }) => object === root.subject)) report(root, known);
      return known;
    });
    last = counterexample;
  }
  for (const key of system.scenario.change?.alters.filter((altered) => mending.passedOver.has(altered)) ?? []) {
    results.inconclusiveReasons.add(
      `the change to ${displayKey(key)} was not checked: its known failure would hide another`,
    );
  }
}

const readinessIn = ({ violations }: Counterexample): Violation[] =>
  violations.filter(({ property }) => property.name === READY);
